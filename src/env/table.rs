//! Tabular dynamics, and what follows exactly from them for a policy.

/// A share of the episodes this small changes no result.
const NEGLIGIBLE: f64 = 1e-18;

/// One thing that can follow an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    /// The state acted in.
    pub state: usize,
    /// The action taken.
    pub action: usize,
    /// The chance of this branch, given both.
    pub probability: f64,
    /// Its mean reward.
    pub reward: f64,
    /// The variance of its reward.
    pub variance: f64,
    /// The next state, unless the episode ends.
    pub next: Option<usize>,
}

impl Branch {
    /// r + γ·V(s′), given the values one step later.
    pub fn target(&self, gamma: f64, later: &[f64]) -> f64 {
        self.reward + gamma * self.next.map_or(0.0, |next| later[next])
    }
}

/// A finite Markov decision process. A pair with no branch is worth 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The chance of starting in each state.
    pub starts: Vec<f64>,
    /// Every branch, in order of state and then of action.
    pub branches: Vec<Branch>,
}

/// A policy's value in each state, for each number of steps left.
#[derive(Clone, Debug)]
pub struct StateValues(Vec<Vec<f64>>);

impl StateValues {
    /// The values with so many steps left.
    pub fn with(&self, steps_left: usize) -> &[f64] {
        &self.0[steps_left.min(self.0.len() - 1)]
    }
}

/// How the noise of each state and action reaches an estimate of a policy's value.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    /// The discounted number of times that an episode acts in each state.
    pub visits: Vec<f64>,
    /// For each of [`Table::pairs`], the two parts of the variance of r + γ·V(s′): within its branches, and between
    /// them. V is averaged over the times of the visits.
    pub noise: Vec<[f64; 2]>,
    /// The variance of the first state's value.
    pub start_variance: f64,
}

impl Table {
    /// The branches of each state and action that has any.
    pub fn pairs(&self) -> impl Iterator<Item = &[Branch]> {
        self.branches.chunk_by(|left, right| (left.state, left.action) == (right.state, right.action))
    }

    /// The branches of one state and action.
    pub fn pair(&self, state: usize, action: usize) -> &[Branch] {
        let before = |pair| self.branches.partition_point(|branch| (branch.state, branch.action) < pair);
        &self.branches[before((state, action))..before((state, action + 1))]
    }

    /// Σ p·(r + γ·V(s′)) over one pair's branches, given the values one step later.
    pub fn action_value(&self, state: usize, action: usize, gamma: f64, later: &[f64]) -> f64 {
        self.pair(state, action).iter().map(|branch| branch.probability * branch.target(gamma, later)).sum()
    }

    /// The values of `policy(state, action)`, by backward induction: Vₕ(s) = Σₐ π(a|s) Σ p·(r + γ·Vₕ₋₁(s′)), V₀ = 0.
    pub fn values(&self, policy: impl Fn(usize, usize) -> f64, gamma: f64, horizon: u32) -> StateValues {
        let chances = self.chances(policy);
        let earlier = |later: &Vec<f64>| {
            let mut values = vec![0.0; later.len()];
            for (branch, chance) in self.branches.iter().zip(&chances) {
                values[branch.state] += chance * branch.target(gamma, later);
            }
            Some(values).filter(|values| values != later)
        };
        let induction = std::iter::successors(Some(vec![0.0; self.starts.len()]), earlier);
        StateValues(induction.take(horizon as usize + 1).collect())
    }

    /// The expected return of `policy(state, action)`.
    pub fn value(&self, policy: impl Fn(usize, usize) -> f64, gamma: f64, horizon: u32) -> f64 {
        let values = self.values(policy, gamma, horizon);
        self.starts.iter().zip(values.with(horizon as usize)).map(|(start, value)| start * value).sum()
    }

    /// For each step t of an episode: the chance of acting in each state then.
    pub fn presence(
        &self,
        policy: impl Fn(usize, usize) -> f64,
        horizon: u32,
    ) -> impl Iterator<Item = Vec<f64>> {
        let chances = self.chances(policy);
        let later = move |present: &Vec<f64>| {
            let mut arriving = vec![0.0; present.len()];
            for (branch, chance) in self.branches.iter().zip(&chances) {
                branch.next.inspect(|&next| arriving[next] += present[branch.state] * chance);
            }
            Some(arriving).filter(|arriving| arriving.iter().sum::<f64>() >= NEGLIGIBLE)
        };
        std::iter::successors(Some(self.starts.clone()), later).take(horizon as usize)
    }

    /// n visits to a pair add (visits·π)²·noise/n to the variance of the count model's estimate.
    pub fn sensitivity(&self, policy: impl Fn(usize, usize) -> f64, gamma: f64, horizon: u32) -> Sensitivity {
        let values = self.values(&policy, gamma, horizon);
        let (mut visits, mut targets, mut discount) =
            (vec![0.0; self.starts.len()], vec![0.0; self.branches.len()], 1.0);
        for (present, left) in self.presence(&policy, horizon).zip((0..horizon as usize).rev()) {
            for (branch, target) in self.branches.iter().zip(&mut targets) {
                *target += discount * present[branch.state] * branch.target(gamma, values.with(left));
            }
            visits.iter_mut().zip(&present).for_each(|(visits, present)| *visits += discount * present);
            discount *= gamma;
        }

        let mut targets = targets.into_iter();
        let noise = self.pairs().map(|pair| {
            let visits = visits[pair[0].state].max(f64::MIN_POSITIVE);
            let outcomes: Vec<_> = pair
                .iter()
                .zip(&mut targets)
                .map(|(branch, target)| (branch.probability, target / visits))
                .collect();
            [pair.iter().map(|branch| branch.probability * branch.variance).sum(), variance(&outcomes)]
        });
        let first: Vec<_> =
            self.starts.iter().copied().zip(values.with(horizon as usize).iter().copied()).collect();
        Sensitivity { noise: noise.collect(), visits, start_variance: variance(&first) }
    }

    fn chances(&self, policy: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        self.branches.iter().map(|branch| policy(branch.state, branch.action) * branch.probability).collect()
    }
}

/// Of values that come with their probabilities.
fn variance(outcomes: &[(f64, f64)]) -> f64 {
    let mean: f64 = outcomes.iter().map(|(probability, value)| probability * value).sum();
    outcomes.iter().map(|(probability, value)| probability * (value - mean) * (value - mean)).sum()
}
