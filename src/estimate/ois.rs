//! Ordinary importance sampling: (1/m)·Σᵢ ρᵢ·Gᵢ over the finished episodes, where ρ = Πₜ π(aₜ|sₜ)/b(aₜ|sₜ).

use super::{Estimate, Estimator, EstimatorEntry, Needs, Outcome, WeightedSum};
use crate::env::Transition;
use crate::math::Tally;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ois",
    title: "Ordinary importance sampling",
    help: "Averages the returns, each times its importance ratio.",
    needs: Needs::Ratios,
    build: |data| Box::new(Ordinary { independent: data.independent, ..Ordinary::default() }),
};

#[derive(Clone, Default)]
struct Ordinary {
    terms: Tally,
    weights: WeightedSum,
    independent: bool,
}

impl Estimator for Ordinary {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        if step.ends_episode() {
            self.terms.push(libm::exp(log_weight) * step.return_so_far);
            self.weights.push(log_weight, step.return_so_far);
        }
    }

    fn estimate(&self) -> Outcome {
        let estimate = Estimate::mean_of(&self.terms, self.independent)?;
        Ok(Estimate { effective_episodes: Some(self.weights.effective_count()), ..estimate })
    }
}
