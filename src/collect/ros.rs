//! Robust on-policy sampling (Zhong 2021, chapter 3).
//!
//! After i steps, S = Σ ∇θ log π_θ(a|s) over all of them points towards the actions that the data has too much
//! of. ROS samples from the policy with parameters θ − (α/i)·S. S is always taken at θ.

use super::{Collector, CollectorEntry, Data, Explanation, Noise};
use crate::env::Transition;
use crate::policy::{Actor, Diverged, Gradient};
use crate::setting::{Kind, Setting};

const ALPHA: Setting = Setting::new(
    "ros.alpha",
    "Step size α",
    Kind::Real(0.0, 1e12),
    "How hard to tilt away from over-sampled actions. 0 is on-policy sampling.",
)
.sweep()
.default("0.1")
.by_domain(&[("bandit", "1000"), ("gridworld", "1000"), ("cartpole", "10")]);

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "ros",
    title: "Robust on-policy sampling",
    help: "Tilts the policy towards the actions that the data so far lacks.",
    data: Data { on_policy: true, ratios: false, independent: false },
    estimator: "mc",
    settings: &[ALPHA],
    build: |context, values| {
        let actor = Actor::new(&context.policy);
        let sum = Gradient::zeros(&context.policy);
        Box::new(RobustSampling {
            alpha: values.real(&ALPHA),
            target: actor.clone(),
            behaviour: actor,
            sum,
            steps: 0,
        })
    },
};

#[derive(Clone)]
struct RobustSampling {
    alpha: f64,
    target: Actor,
    behaviour: Actor,
    sum: Gradient,
    steps: u64,
}

impl Collector for RobustSampling {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let scale = -self.alpha / self.steps.max(1) as f64;
        self.behaviour.tilted(observation, &self.sum, scale)?.sample(&mut noise.action, action);
        Ok(None)
    }

    fn observe(&mut self, step: &Transition) -> Result<(), Diverged> {
        self.steps += 1;
        self.target.add_score(&step.observation, &step.action, 1.0, &mut self.sum)
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.behaviour.distribution().clone())
    }
}
