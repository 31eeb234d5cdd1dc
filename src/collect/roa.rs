//! Robust on-policy acting (Zhong 2021, chapter 3).
//!
//! With S = Σ ∇θ log π_θ(a|s) over every step so far, ROA takes, with probability ε, the candidate that
//! minimises ‖S + ∇θ log π_θ(a|s)‖₁, the first of any that tie. Otherwise it samples from π. The candidates are
//! the actions that π can take, or a Gaussian's quantiles j/(m + 1) for j = 1…m.

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::env::Transition;
use crate::math::normal_quantile;
use crate::policy::{Distribution, Diverged, Scores};
use crate::setting::{Applies, Kind, Setting, Values};

const EPSILON: Setting = Setting::new(
    "roa.epsilon",
    "Correction rate ε",
    Kind::Real(0.0, 1.0),
    "The share of steps that take the most corrective action. 0 is on-policy sampling.",
)
.sweep()
.default("0.05")
.by_domain(&[("bandit", "1"), ("gridworld", "1"), ("singlepath", "1")]);
const CANDIDATES: Setting = Setting::new(
    "roa.m",
    "Candidates m",
    Kind::Whole(1, 1000),
    "How many quantiles of a Gaussian policy to choose among.",
)
.sweep()
.applies(Applies::ToContinuousActions)
.default("9")
.by_domain(&[("mountaincar", "15")]);

const EARLIER: Setting = super::heeds_earlier("roa.earlier");

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "roa",
    title: "Robust on-policy acting",
    help: "At times takes the one action that best repairs the data so far.",
    in_thesis: true,
    needs_table: false,
    data: Data { on_policy: true, ratios: false, independent: false },
    estimator: "mc",
    settings: &[EPSILON, CANDIDATES, EARLIER],
    build: |context, values| Box::new(RobustActing::new(context, values)),
};

#[derive(Clone)]
struct RobustActing {
    epsilon: f64,
    heeds_earlier: bool,
    /// Of the standard normal distribution.
    quantiles: Vec<f64>,
    sum: Scores,
    /// Of the last step's candidates. Empty if it was sampled.
    scores: Vec<f64>,
}

impl RobustActing {
    fn new(context: &Context, values: &Values) -> Self {
        let m = values.whole(&CANDIDATES);
        Self {
            epsilon: values.real(&EPSILON),
            heeds_earlier: values.whole(&EARLIER) == 1,
            quantiles: (1..=m).map(|j| normal_quantile(j as f64 / (m + 1) as f64)).collect(),
            sum: Scores::new(&context.policy),
            scores: Vec::new(),
        }
    }

    /// Sets one coordinate of `action` to a candidate, and says whether π could take it.
    fn propose(&self, coordinate: usize, candidate: usize, action: &mut [f64]) -> bool {
        match self.sum.actor.distribution() {
            Distribution::Categorical(categorical) => {
                action[coordinate] = candidate as f64;
                categorical.probabilities()[candidate] > 0.0
            }
            Distribution::Gaussian(coordinates) => {
                action[coordinate] = coordinates[coordinate].at(self.quantiles[candidate]);
                true
            }
        }
    }

    /// An action of several coordinates is corrected in one after another, since a grid would take mᵈ passes.
    fn correct(&mut self, observation: &[f64], action: &mut [f64]) -> Result<(), Diverged> {
        let candidates = match self.sum.actor.at(observation)? {
            Distribution::Categorical(categorical) => categorical.probabilities().len(),
            Distribution::Gaussian(_) => self.quantiles.len(),
        };
        for coordinate in 0..action.len() {
            self.scores.clear();
            let mut best = 0;
            for candidate in 0..candidates {
                let possible = self.propose(coordinate, candidate, action);
                let score = if possible { self.sum.norm_after(observation, action)? } else { f64::INFINITY };
                self.scores.push(score);
                best = if score < self.scores[best] { candidate } else { best };
            }
            self.propose(coordinate, best, action);
        }
        Ok(())
    }
}

impl Collector for RobustActing {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        self.scores.clear();
        // Sampling on every step keeps the stream in step with the other collectors'.
        self.sum.actor.sample(observation, None, &mut noise.action, action)?;
        if noise.choice.uniform() < self.epsilon {
            self.correct(observation, action)?;
        }
        Ok(None)
    }

    fn observe(&mut self, step: &Transition) -> Result<(), Diverged> {
        self.sum.add(&step.observation, &step.action)
    }

    fn observe_earlier(&mut self, step: &Transition) -> Result<(), Diverged> {
        if self.heeds_earlier { self.observe(step) } else { Ok(()) }
    }

    fn explain(&self) -> Explanation {
        if self.scores.is_empty() {
            Explanation::Sampled(self.sum.actor.sampled())
        } else {
            Explanation::Lowest(self.scores.clone())
        }
    }
}
