//! Tabular dynamics, and the exact value of a policy under them.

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
    /// The next state, unless the episode ends.
    pub next: Option<usize>,
}

/// A finite Markov decision process. A pair with no branch is worth 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The chance of starting in each state.
    pub starts: Vec<f64>,
    /// Every branch of every state and action.
    pub branches: Vec<Branch>,
}

impl Table {
    /// The expected return of `policy(state, action)`, by backward induction:
    /// Vₕ(s) = Σₐ π(a|s) Σ p·(r + γ·Vₕ₋₁(s′)), with V₀ = 0.
    pub fn value(&self, policy: impl Fn(usize, usize) -> f64, gamma: f64, horizon: u32) -> f64 {
        let chances: Vec<f64> = self
            .branches
            .iter()
            .map(|branch| policy(branch.state, branch.action) * branch.probability)
            .collect();
        let mut values = vec![0.0; self.starts.len()];
        let mut later = values.clone();
        for _ in 0..horizon {
            std::mem::swap(&mut values, &mut later);
            values.fill(0.0);
            for (branch, chance) in self.branches.iter().zip(&chances) {
                values[branch.state] +=
                    chance * (branch.reward + gamma * branch.next.map_or(0.0, |next| later[next]));
            }
            if values == later {
                break;
            }
        }
        self.starts.iter().zip(values).map(|(start, value)| start * value).sum()
    }
}
