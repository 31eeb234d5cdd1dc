//! Behaviour policy gradient (Hanna, Thomas, Stone and Niekum, 2017).
//!
//! The behaviour policy b starts as π, and descends the variance of importance sampling. After each batch it adds
//! lr · mean(((ρ·G/v)² − B) · Σₜ ∇ log b(aₜ|sₜ)) to its parameters, where ρ is an episode's importance ratio, G its
//! return, and v the pilot's scale of a return. The baseline B is 0, or the last batch's mean of that square.

use std::sync::Arc;

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::policy::{Actor, Diverged, Gradient, Policy};
use crate::setting::{Kind, Setting, Values};

const LEARNING_RATE: Setting = Setting::new(
    "bpg.lr",
    "Learning rate",
    Kind::Real(0.0, 1e6),
    "How far each batch moves the behaviour policy. Too far, and it diverges.",
)
.sweep()
.default("1e-6")
.by_domain(&[
    ("bandit", "0.01"),
    ("gridworld", "0.01"),
    ("singlepath", "0.01"),
    ("lds", "1e-9"),
    ("cartpole/later", "1e-6"),
    ("cartpole", "5e-5"),
]);
const BATCH: Setting = Setting::new(
    "bpg.batch",
    "Batch",
    Kind::Whole(1, 1 << 20),
    "Episodes between updates of the behaviour policy.",
)
.sweep()
.default("10");

const BASELINE: Setting = Setting::new(
    "bpg.baseline",
    "Baseline",
    Kind::Whole(0, 1),
    "1 takes the last batch's mean square from each episode's, which steadies the gradient.",
)
.sweep()
.default("0");
const NORMALISE: Setting = Setting::new(
    "bpg.normalise",
    "Normalised step",
    Kind::Whole(0, 1),
    "1 makes every step as long as the learning rate, whatever the gradient's size.",
)
.sweep()
.default("0");
/// The settings of the search, which DR-BPG has too.
pub const SETTINGS: [Setting; 4] = [LEARNING_RATE, BATCH, BASELINE, NORMALISE];

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "bpg",
    title: "Behaviour policy gradient",
    help: "Learns another policy to run, whose reweighted returns vary less.",
    in_thesis: true,
    needs_table: false,
    data: Data { on_policy: false, ratios: true, independent: false },
    estimator: "ois",
    settings: &SETTINGS,
    build: |context, values| Box::new(BehaviourSearch::new(context, values)),
};

/// The behaviour policy, and its steps down the gradients that episodes give.
#[derive(Clone)]
pub(super) struct Descent {
    learning_rate: f64,
    batch: u64,
    has_baseline: bool,
    normalises: bool,
    target: Actor,
    pub behaviour: Actor,
    /// Minus the gradient, summed over this batch.
    pub direction: Gradient,
    pub baseline: f64,
    squares: f64,
    episodes: u64,
}

impl Descent {
    pub fn new(context: &Context, values: &Values) -> Self {
        Self {
            learning_rate: values.real(&LEARNING_RATE),
            batch: values.whole(&BATCH),
            has_baseline: values.whole(&BASELINE) == 1,
            normalises: values.whole(&NORMALISE) == 1,
            target: Actor::new(&context.policy),
            behaviour: Actor::along_episodes(&context.policy),
            direction: Gradient::zeros(&context.policy),
            baseline: 0.0,
            squares: 0.0,
            episodes: 0,
        }
    }

    /// log π(action) − log b(action).
    #[inline]
    pub fn log_ratio(&mut self, observation: &[f64], action: &[f64]) -> Result<f64, Diverged> {
        Ok(self.target.at(observation)?.log_probability(action)
            - self.behaviour.at(observation)?.log_probability(action))
    }

    /// Counts an episode whose estimate has this square, and takes a step if that ends a batch.
    pub fn end_episode(&mut self, square: f64) -> Result<(), Diverged> {
        (self.episodes, self.squares) = (self.episodes + 1, self.squares + square);
        if !self.episodes.is_multiple_of(self.batch) {
            return Ok(());
        }
        let length = || self.direction.numbers().map(|number| number * number).sum::<f64>().sqrt();
        let divisor = if self.normalises { length() } else { self.batch as f64 };
        if divisor != 0.0 {
            self.behaviour.shift(&self.direction, self.learning_rate / divisor)?;
        }
        self.direction.clear();
        let mean_square = std::mem::take(&mut self.squares) / self.batch as f64;
        self.baseline = if self.has_baseline { mean_square } else { 0.0 };
        Ok(())
    }
}

/// The collector.
#[derive(Clone)]
pub struct BehaviourSearch {
    descent: Descent,
    return_scale: f64,
    episode_log_ratio: f64,
    episode_score: Gradient,
}

impl BehaviourSearch {
    /// Starts with b = π. `values` holds the [`SETTINGS`].
    pub fn new(context: &Context, values: &Values) -> Self {
        Self {
            descent: Descent::new(context, values),
            return_scale: context.return_scale,
            episode_log_ratio: 0.0,
            episode_score: Gradient::zeros(&context.policy),
        }
    }

    /// b as it stands.
    pub fn behaviour(&self) -> &Arc<Policy> {
        self.descent.behaviour.policy()
    }
}

impl Collector for BehaviourSearch {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let drawn_from = self.descent.behaviour.at(observation)?;
        // The ratio needs this anyway, and here it overlaps b's softmax.
        self.descent.target.at(observation)?;
        drawn_from.sample(&mut noise.action, action);
        self.descent.behaviour.add_score(observation, action, 1.0, &mut self.episode_score)?;
        let log_ratio = self.descent.log_ratio(observation, action)?;
        self.episode_log_ratio += log_ratio;
        Ok(Some(log_ratio))
    }

    fn end_episode(&mut self, discounted_return: f64) -> Result<(), Diverged> {
        let weighted =
            libm::exp(std::mem::take(&mut self.episode_log_ratio)) * discounted_return / self.return_scale;
        self.descent.direction.add_scaled(&self.episode_score, weighted * weighted - self.descent.baseline);
        self.episode_score.clear();
        self.descent.end_episode(weighted * weighted)
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.descent.behaviour.distribution().clone())
    }
}
