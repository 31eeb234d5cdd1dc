//! Behaviour policy gradient (Hanna, Thomas, Stone and Niekum, 2017).
//!
//! The behaviour policy b starts as π, and descends the variance of importance sampling. After each batch it adds
//! lr · mean((ρ·G/v)² · Σₜ ∇ log b(aₜ|sₜ)) to its parameters, where ρ is an episode's importance ratio, G its
//! return, and v the pilot's scale of a return.

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::policy::{Actor, Diverged, Gradient};
use crate::setting::{Kind, Setting, Values};

const LEARNING_RATE: Setting = Setting::new(
    "bpg.lr",
    "Learning rate",
    Kind::Real(0.0, 1e6),
    "How far each batch moves the behaviour policy. Too far, and it diverges.",
)
.sweep()
.default("1e-6")
.by_domain(&[("bandit", "0.01"), ("gridworld", "0.01"), ("cartpole/later", "1e-6"), ("cartpole", "5e-5")]);
const BATCH: Setting = Setting::new(
    "bpg.batch",
    "Batch",
    Kind::Whole(1, 1 << 20),
    "Episodes between updates of the behaviour policy.",
)
.sweep()
.default("10");

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "bpg",
    title: "Behaviour policy gradient",
    help: "Learns another policy to run, whose reweighted returns vary less.",
    in_thesis: true,
    needs_table: false,
    data: Data { on_policy: false, ratios: true, independent: false },
    estimator: "ois",
    settings: &[LEARNING_RATE, BATCH],
    build: |context, values| Box::new(BehaviourSearch::new(context, values)),
};

#[derive(Clone)]
struct BehaviourSearch {
    learning_rate: f64,
    batch: u64,
    return_scale: f64,
    target: Actor,
    behaviour: Actor,
    episodes: u64,
    episode_log_ratio: f64,
    episode_score: Gradient,
    batch_gradient: Gradient,
}

impl BehaviourSearch {
    fn new(context: &Context, values: &Values) -> Self {
        Self {
            learning_rate: values.real(&LEARNING_RATE),
            batch: values.whole(&BATCH),
            return_scale: context.return_scale,
            target: Actor::new(&context.policy),
            behaviour: Actor::new(&context.policy),
            episodes: 0,
            episode_log_ratio: 0.0,
            episode_score: Gradient::zeros(&context.policy),
            batch_gradient: Gradient::zeros(&context.policy),
        }
    }
}

impl Collector for BehaviourSearch {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let behaviour = self.behaviour.at(observation)?;
        behaviour.sample(&mut noise.action, action);
        let log_ratio =
            self.target.at(observation)?.log_probability(action) - behaviour.log_probability(action);
        self.episode_log_ratio += log_ratio;
        self.behaviour.add_score(observation, action, 1.0, &mut self.episode_score)?;
        Ok(Some(log_ratio))
    }

    fn end_episode(&mut self, discounted_return: f64) -> Result<(), Diverged> {
        let weighted = libm::exp(self.episode_log_ratio) * discounted_return / self.return_scale;
        self.batch_gradient.add_scaled(&self.episode_score, weighted * weighted);
        self.episode_score.clear();
        self.episode_log_ratio = 0.0;
        self.episodes += 1;
        if self.episodes.is_multiple_of(self.batch) {
            self.behaviour.shift(&self.batch_gradient, self.learning_rate / self.batch as f64)?;
            self.batch_gradient.clear();
        }
        Ok(())
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.behaviour.distribution().clone())
    }
}
