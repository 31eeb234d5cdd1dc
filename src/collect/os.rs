//! On-policy sampling: every action is drawn from π.

use super::{Collector, CollectorEntry, Data, Explanation, Noise};
use crate::policy::{Actor, Diverged};

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "os",
    title: "On-policy sampling",
    help: "Runs the policy as it is.",
    in_thesis: true,
    needs_table: false,
    data: Data { on_policy: true, ratios: true, independent: true },
    estimator: "mc",
    settings: &[],
    build: |context, _| Box::new(OnPolicy(Actor::new(&context.policy))),
};

#[derive(Clone)]
struct OnPolicy(Actor);

impl Collector for OnPolicy {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        self.0.sample(observation, None, &mut noise.action, action)?;
        Ok(Some(0.0))
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.0.sampled())
    }
}
