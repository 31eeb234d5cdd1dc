//! Weighted importance sampling: Σᵢ ρᵢ·Gᵢ / Σᵢ ρᵢ over the finished episodes.

use super::{Estimator, EstimatorEntry, Evidence, Needs, Outcome, WeightedSum};
use crate::env::Transition;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "wis",
    title: "Weighted importance sampling",
    help: "Averages the returns, with the importance ratios as weights.",
    in_thesis: true,
    needs: Needs::Ratios,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |_, _| Box::new(Weighted::default()),
};

#[derive(Clone, Default)]
struct Weighted(WeightedSum);

impl Estimator for Weighted {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        if step.ends_episode() {
            self.0.push(log_weight, step.return_so_far);
        }
    }

    fn estimate(&self, _: &Evidence) -> Outcome {
        self.0.estimate(self.0.mean()?)
    }
}
