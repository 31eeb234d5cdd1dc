//! A set behaviour policy b, made from π: b ∝ πᵏ over discrete actions, or a Gaussian with another deviation.

use super::{Collector, CollectorEntry, Data, Explanation, Noise};
use crate::policy::{Actor, Distribution, Diverged};
use crate::setting::{Applies, Kind, Setting};

const POWER: Setting = Setting::new(
    "fixed.power",
    "Power k",
    Kind::Real(-100.0, 100.0),
    "Actions are drawn in proportion to πᵏ. 1 is π, and 0 is uniform over the actions that π can take.",
)
.sweep()
.applies(Applies::ToDiscreteActions)
.default("0.5")
.by_domain(&[("singlepath", "-1"), ("mountaincar-discrete", "0")]);
const WIDTH: Setting = Setting::new(
    "fixed.width",
    "Width",
    Kind::Real(0.01, 100.0),
    "Actions have π's mean, and this many times its deviation.",
)
.sweep()
.applies(Applies::ToContinuousActions)
.default("1.2");

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "fixed",
    title: "A set behaviour policy",
    help: "Runs a flatter, sharper or wider copy of the policy.",
    in_thesis: false,
    needs_table: false,
    data: Data { on_policy: false, ratios: true, independent: true },
    estimator: "ois",
    settings: &[POWER, WIDTH],
    build: |context, values| {
        let target = Actor::new(&context.policy);
        let behaviour = target.distribution().clone();
        let factor = values.real(if let Distribution::Categorical(_) = behaviour { &POWER } else { &WIDTH });
        Box::new(Fixed { target, behaviour, factor })
    },
};

#[derive(Clone)]
struct Fixed {
    target: Actor,
    behaviour: Distribution,
    factor: f64,
}

impl Collector for Fixed {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let target = self.target.at(observation)?;
        self.behaviour.scale(target, self.factor)?;
        self.behaviour.sample(&mut noise.action, action);
        Ok(Some(target.log_probability(action) - self.behaviour.log_probability(action)))
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.behaviour.clone())
    }
}
