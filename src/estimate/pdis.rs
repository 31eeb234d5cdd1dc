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
    in_thesis: false,
    needs: Needs::Ratios,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |_, _| Box::new(PerDecision::default()),
};

#[derive(Clone, Default)]
pub(super) struct PerDecision {
    episode: f64,
    terms: Tally,
    weights: WeightedSum,
}

impl PerDecision {
    /// Adds a step whose discounted reward is `term`.
    pub fn push(&mut self, log_weight: f64, term: f64, ends_episode: bool) {
        self.episode += libm::exp(log_weight) * term;
        if ends_episode {
            self.terms.push(std::mem::take(&mut self.episode));
            self.weights.push(log_weight, 0.0);
        }
    }
}

impl Estimator for PerDecision {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        self.push(log_weight, step.discount * step.reward, step.ends_episode());
    }

    fn estimate(&self, evidence: &Evidence) -> Outcome {
        let estimate = Estimate::mean_of(&self.terms, evidence.context.data.independent)?;
        Ok(estimate.weighted(self.weights.effective_count()))
    }
}
