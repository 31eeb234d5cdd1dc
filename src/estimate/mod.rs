//! Estimators of a policy's value: one file each. None knows a domain.

pub mod mc;
pub mod ois;
mod outcome;
mod weights;

use dyn_clone::DynClone;
pub use outcome::{Estimate, Missing, Outcome};
pub use weights::WeightedSum;

use crate::collect::Data;
use crate::env::Transition;

/// Turns a stream of steps into an estimate.
pub trait Estimator: DynClone + Send {
    /// Sees the next step. `log_weight` is log ρₜ = Σₖ≤ₜ log π(aₖ|sₖ)/b(aₖ|sₖ), where the data has ratios.
    fn observe(&mut self, step: &Transition, log_weight: f64);

    /// The estimate from the steps so far.
    fn estimate(&self) -> Outcome;
}

dyn_clone::clone_trait_object!(Estimator);

/// What an estimator needs of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// Episodes that follow π.
    OnPolicy,
    /// True importance ratios.
    Ratios,
}

impl Needs {
    /// What `data` lacks, as the end of a sentence about its collector.
    pub fn unmet_by(self, data: Data) -> Option<&'static str> {
        match self {
            Self::OnPolicy if !data.on_policy => {
                Some("runs another policy, so its returns must be reweighted")
            }
            Self::Ratios if !data.ratios => Some("gives no importance ratios to weight by"),
            _ => None,
        }
    }
}

/// An estimator as the registry lists it.
#[derive(Debug)]
pub struct EstimatorEntry {
    /// Its name in a link. Charts show it in capitals.
    pub name: &'static str,
    /// Its full name.
    pub title: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// What it needs of its data.
    pub needs: Needs,
    /// Builds it for one trial's data.
    pub build: fn(Data) -> Box<dyn Estimator>,
}
