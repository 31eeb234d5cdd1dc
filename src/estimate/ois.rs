//! Ordinary importance sampling: (1/m)·Σᵢ ρᵢ·Gᵢ over the finished episodes, where ρ = Πₜ π(aₜ|sₜ)/b(aₜ|sₜ).

use super::{Estimate, Estimator, EstimatorEntry, Evidence, Needs, Outcome, WeightedSum};
use crate::env::Transition;
use crate::math::Tally;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ois",
    title: "Ordinary importance sampling",
    help: "Averages the returns, each times its importance ratio.",
    in_thesis: true,
    needs: Needs::Ratios,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |_, _| Box::new(Ordinary::default()),
};

#[derive(Clone, Default)]
struct Ordinary {
    terms: Tally,
    weights: WeightedSum,
}

impl Estimator for Ordinary {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        if step.ends_episode() {
            self.terms.push(libm::exp(log_weight) * step.return_so_far);
            self.weights.push(log_weight, step.return_so_far);
        }
    }

    fn estimate(&self, evidence: &Evidence) -> Outcome {
        let estimate = Estimate::mean_of(&self.terms, evidence.context.data.independent)?;
        Ok(estimate.weighted(self.weights.effective_count()))
    }
}
