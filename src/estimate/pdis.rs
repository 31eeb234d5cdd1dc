//! Per-decision importance sampling: (1/m)·Σᵢ Σₜ γᵗ·ρᵢₜ·rᵢₜ over the finished episodes, where ρₜ is the product of
//! the ratios up to step t.

use super::{Estimate, Estimator, EstimatorEntry, Evidence, Needs, Outcome, WeightedSum};
use crate::env::Transition;
use crate::math::Tally;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "pdis",
    title: "Per-decision importance sampling",
    help: "Weights each reward by the ratios of the actions before it, and no later ones.",
    needs: Needs::Ratios,
    reads: None,
    build: |_| Box::new(PerDecision::default()),
};

#[derive(Clone, Default)]
struct PerDecision {
    episode: f64,
    terms: Tally,
    weights: WeightedSum,
}

impl Estimator for PerDecision {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        self.episode += step.discount * libm::exp(log_weight) * step.reward;
        if step.ends_episode() {
            self.terms.push(std::mem::take(&mut self.episode));
            self.weights.push(log_weight, 0.0);
        }
    }

    fn estimate(&self, evidence: &Evidence) -> Outcome {
        let estimate = Estimate::mean_of(&self.terms, evidence.context.data.independent)?;
        Ok(Estimate { effective_episodes: Some(self.weights.effective_count()), ..estimate })
    }
}
