//! Monte Carlo: the mean return of the finished episodes, (1/m)·Σᵢ Gᵢ.

use super::{Estimate, Estimator, EstimatorEntry, Evidence, Needs, Outcome};
use crate::env::Transition;
use crate::math::Tally;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "mc",
    title: "Monte Carlo",
    help: "Averages the returns.",
    in_thesis: true,
    needs: Needs::OnPolicy,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |_, _| Box::new(MonteCarlo::default()),
};

#[derive(Clone, Default)]
struct MonteCarlo {
    returns: Tally,
}

impl Estimator for MonteCarlo {
    fn observe(&mut self, step: &Transition, _: f64) {
        if step.ends_episode() {
            self.returns.push(step.return_so_far);
        }
    }

    fn estimate(&self, evidence: &Evidence) -> Outcome {
        Estimate::mean_of(&self.returns, evidence.context.data.independent)
    }
}
