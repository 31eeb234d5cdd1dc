//! Robust on-policy sampling (Zhong 2021, chapter 3).
//!
//! After i steps, S = Σ ∇θ log π_θ(a|s) over all of them points towards the actions that the data has too much
//! of. ROS samples from the policy with parameters θ − (α/i)·S. S is always taken at θ.
//!
//! The thesis proposes an α that grows with the data, and leaves its form open. Here it is α·nᵖ in episode n.

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::env::Transition;
use crate::policy::{Actor, Diverged, Gradient};
use crate::setting::{Kind, Setting, Values};

const ALPHA: Setting = Setting::new(
    "ros.alpha",
    "Step size α",
    Kind::Real(0.0, 1e12),
    "How hard to tilt away from over-sampled actions. 0 is on-policy sampling.",
)
.sweep()
.default("0.1")
.by_domain(&[
    ("bandit", "1000"),
    ("gridworld", "1000"),
    ("singlepath", "1000"),
    ("lds", "1e-6"),
    ("arm", "0.01"),
    ("cartpole/later", "1"),
    ("cartpole", "10"),
]);

const GROWTH: Setting = Setting::new(
    "ros.growth",
    "Growth p of α",
    Kind::Real(0.0, 1.0),
    "Episode n uses α·nᵖ. 0 keeps α fixed, as in the thesis.",
)
.sweep()
.default("0");
const EARLIER: Setting = super::heeds_earlier("ros.earlier");

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "ros",
    title: "Robust on-policy sampling",
    help: "Tilts the policy towards the actions that the data so far lacks.",
    in_thesis: true,
    needs_table: false,
    data: Data { on_policy: true, ratios: false, independent: false },
    estimator: "mc",
    settings: &[ALPHA, GROWTH, EARLIER],
    build: |context, values| Box::new(RobustSampling::new(context, values)),
};

#[derive(Clone)]
struct RobustSampling {
    first_alpha: f64,
    growth: f64,
    heeds_earlier: bool,
    alpha: f64,
    target: Actor,
    behaviour: Actor,
    sum: Gradient,
    steps: u64,
    episodes: u64,
}

impl RobustSampling {
    fn new(context: &Context, values: &Values) -> Self {
        Self {
            first_alpha: values.real(&ALPHA),
            growth: values.real(&GROWTH),
            heeds_earlier: values.whole(&EARLIER) == 1,
            alpha: values.real(&ALPHA),
            target: Actor::along_episodes(&context.policy),
            behaviour: Actor::new(&context.policy),
            sum: Gradient::zeros(&context.policy),
            steps: 0,
            episodes: 0,
        }
    }
}

impl Collector for RobustSampling {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let scale = -self.alpha / self.steps.max(1) as f64;
        // The score needs this anyway, and here its softmax overlaps the tilted pass.
        self.target.at(observation)?;
        self.behaviour.sample(observation, Some((&self.sum, scale)), &mut noise.action, action)?;
        Ok(None)
    }

    fn observe(&mut self, step: &Transition) -> Result<(), Diverged> {
        self.steps += 1;
        self.target.add_score(&step.observation, &step.action, 1.0, &mut self.sum)
    }

    fn end_episode(&mut self, _: f64) -> Result<(), Diverged> {
        self.episodes += 1;
        self.alpha = self.first_alpha * libm::pow((self.episodes + 1) as f64, self.growth);
        Ok(())
    }

    fn observe_earlier(&mut self, step: &Transition) -> Result<(), Diverged> {
        if self.heeds_earlier { self.observe(step) } else { Ok(()) }
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.behaviour.sampled())
    }
}
