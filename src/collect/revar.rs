//! Reduced-variance sampling, after ReVar (Mukherjee, Hanna and Nowak, 2022).
//!
//! If π takes a pair d times an episode, and r + γ·V(s′) has the variance σ² there, then n visits leave d²σ²/n in the
//! variance of the count model's estimate. One more visit gains d²σ²/(n·(n + 1)). The collector takes the action
//! with the largest gain, now and in the steps that it leads to. It gets d, σ and the way there from its own counts.
//! An untried action goes first, and elsewhere counts as being as noisy as a whole return. With nothing to gain, it
//! follows π, which suits RIS.

use std::sync::Arc;

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::env::{Counts, Sensitivity, Table, Transition};

use crate::policy::{Categorical, Distribution, Diverged, Policy};

/// A gain below this share of a squared return is rounding.
const NO_GAIN: f64 = 1e-26;
/// A pair's variance starts as its state's, with the weight of so many visits: for rewards, and for next states. A few
/// visits can miss a rare next state altogether.
const PAIR_PRIORS: [f64; 2] = [1.0, 30.0];
/// A state's variance starts as that of all states, with the weight of this many visits.
const STATE_PRIOR: f64 = 10.0;
/// A gain counts this much less for each step on the way to it, and the way is followed for so many steps.
const LOOKAHEAD: (f64, usize) = (0.8, 40);
/// The plan is made again once the data has grown by this share.
const GROWTH: f64 = 0.05;

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "revar",
    title: "Reduced-variance sampling",
    help: "Tries every move once, and then the noisy ones that matter most.",
    in_thesis: false,
    needs_table: true,
    data: Data { on_policy: false, ratios: false, independent: false },
    estimator: "mb",
    settings: &[],
    build: |context, _| Box::new(Allocation::new(context)),
};

/// One action in one state.
#[derive(Clone, Copy, Default)]
struct Pair {
    visits: f64,
    /// d²σ².
    stake: f64,
    /// The discounted gains of the steps that follow it.
    ahead: f64,
}

impl Pair {
    fn worth(&self) -> f64 {
        self.stake / (self.visits * (self.visits + 1.0)).max(1.0) + self.ahead
    }
}

#[derive(Clone)]
struct Allocation {
    context: Context,
    counts: Counts,
    /// State by state.
    pairs: Vec<Pair>,
    steps: f64,
    /// The number of steps at which the plan is out of date.
    plan_until: f64,
    /// For each action of the last choice, its worth negated.
    scores: Vec<f64>,
    /// The state of the last choice, if that was left to π.
    followed: Option<usize>,
}

impl Allocation {
    fn new(context: &Context) -> Self {
        let Policy::Tabular(rows) = &*context.policy else { unreachable!("the entry needs a table") };
        Self {
            context: context.clone(),
            counts: Counts::new(rows.len()),
            pairs: vec![Pair::default(); context.policy.parameter_count()],
            steps: 0.0,
            plan_until: 0.0,
            scores: vec![0.0; rows[0].probabilities().len()],
            followed: None,
        }
    }

    fn policy_in(&self, state: usize) -> &Categorical {
        let Policy::Tabular(rows) = &*self.context.policy else { unreachable!("the entry needs a table") };
        &rows[state]
    }

    fn plan(&mut self, chance: impl Fn(usize, usize) -> f64) {
        let (table, actions) = (self.counts.table(), self.scores.len());
        let Sensitivity { visits, noise, start_variance } =
            table.sensitivity(&chance, self.context.gamma, self.context.horizon);
        let places: Vec<_> = table.pairs().map(|pair| pair[0].state * actions + pair[0].action).collect();
        let variances = self.shrunk_variances(&places, &noise);
        for (place, (pair, variance)) in self.pairs.iter_mut().zip(variances).enumerate() {
            let taken = visits[place / actions] * chance(place / actions, place % actions);
            (pair.stake, pair.ahead) = (taken * taken * variance, 0.0);
        }
        // Every step of a bandit leads to the same state.
        if self.context.horizon > 1 {
            let episodes = self.counts.episodes();
            self.look_ahead(&table, &places, start_variance / (episodes * (episodes + 1.0)));
        }
        self.plan_until = self.steps * (1.0 + GROWTH);
    }

    /// σ² of every pair, from the `noise` that was seen at the tried `places`.
    fn shrunk_variances(&self, places: &[usize], noise: &[[f64; 2]]) -> Vec<f64> {
        let (scale, actions) = (self.context.return_scale * self.context.return_scale, self.scores.len());
        let mut variances = vec![scale; self.pairs.len()];
        places.iter().for_each(|&place| variances[place] = 0.0);
        for (part, prior) in PAIR_PRIORS.into_iter().enumerate() {
            // Each pair's sum of squares, and its degrees of freedom.
            let scatters = places.iter().zip(noise).map(|(&place, noise)| {
                let visits = self.pairs[place].visits;
                (place, [visits * noise[part], visits - 1.0])
            });
            let (mut all, mut states) = ([0.0; 2], vec![[0.0; 2]; self.pairs.len() / actions]);
            for (place, [squares, freedom]) in scatters.clone() {
                for sum in [&mut all, &mut states[place / actions]] {
                    *sum = [sum[0] + squares, sum[1] + freedom];
                }
            }
            let shrunk = |[squares, freedom]: [f64; 2], towards: f64, weight: f64| {
                (squares + weight * towards) / (freedom + weight)
            };
            for (place, own) in scatters {
                let of_state = shrunk(states[place / actions], all[0] / all[1].max(1.0), STATE_PRIOR);
                variances[place] += shrunk(own, of_state, prior);
            }
        }
        variances
    }

    /// Value iteration on the gains. An episode's end leads to a new start, which itself gains `start_gain`.
    fn look_ahead(&mut self, table: &Table, places: &[usize], start_gain: f64) {
        for _ in 0..LOOKAHEAD.1 {
            let rows = self.pairs.chunks(self.scores.len());
            let best: Vec<f64> = rows.map(|row| row.iter().map(Pair::worth).fold(0.0, f64::max)).collect();
            let restart =
                start_gain + table.starts.iter().zip(&best).map(|(start, best)| start * best).sum::<f64>();
            for (&place, pair) in places.iter().zip(table.pairs()) {
                let ahead = pair
                    .iter()
                    .map(|branch| branch.probability * branch.next.map_or(restart, |next| best[next]));
                self.pairs[place].ahead = LOOKAHEAD.0 * ahead.sum::<f64>();
            }
        }
    }
}

impl Collector for Allocation {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let policy = Arc::clone(&self.context.policy);
        let chance = policy.chances().expect("the entry needs a table");
        let (state, actions) = (observation[0] as usize, self.scores.len());
        let is_untried = |pairs: &[Pair], action: usize| {
            pairs[state * actions + action].visits == 0.0 && chance(state, action) > 0.0
        };
        let explores = (0..actions).any(|action| is_untried(&self.pairs, action));
        if !explores && self.steps >= self.plan_until {
            self.plan(chance);
        }
        for (action, score) in self.scores.iter_mut().enumerate() {
            let untried = f64::from(is_untried(&self.pairs, action));
            *score = -if explores {
                untried * chance(state, action)
            } else {
                self.pairs[state * actions + action].worth()
            };
        }
        let lowest = (0..actions).min_by(|&left, &right| self.scores[left].total_cmp(&self.scores[right]));
        let least_gain = NO_GAIN * self.context.return_scale * self.context.return_scale;
        let best = lowest.filter(|&lowest| explores || -self.scores[lowest] > least_gain);
        self.followed = best.is_none().then_some(state);
        action[0] = best.unwrap_or_else(|| self.policy_in(state).sample(noise.action.uniform())) as f64;
        Ok(None)
    }

    fn observe(&mut self, step: &Transition) -> Result<(), Diverged> {
        let (state, action) = (step.observation[0] as usize, step.action[0] as usize);
        let next = (!step.terminated).then_some(step.next_observation[0] as usize);
        self.counts.add(step.t as usize, state, action, step.reward, next);
        let pair = &mut self.pairs[state * self.scores.len() + action];
        if pair.visits == 0.0 {
            self.plan_until = 0.0;
        }
        (pair.visits, self.steps) = (pair.visits + 1.0, self.steps + 1.0);
        Ok(())
    }

    fn observe_earlier(&mut self, step: &Transition) -> Result<(), Diverged> {
        self.observe(step)
    }

    fn explain(&self) -> Explanation {
        let sampled = |state| Explanation::Sampled(Distribution::Categorical(self.policy_in(state).clone()));
        self.followed.map_or_else(|| Explanation::Lowest(self.scores.clone()), sampled)
    }
}
