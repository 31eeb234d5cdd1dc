//! Estimators of a policy's value, and diagnostics of its data: one file each. None knows a domain.

pub mod behaviour;
pub mod critic;
mod dataset;
pub mod diagnostics;
pub mod dr;
mod evidence;
pub mod fqe;
pub mod mb;
pub mod mc;
pub mod ois;
mod outcome;
pub mod pdis;
pub mod pdwis;
pub mod ris;
mod weights;
pub mod wis;

use std::sync::Arc;

pub use dataset::{Dataset, Episode, Step};
use dyn_clone::DynClone;
pub use evidence::{Evidence, Reader, SharedFit};
pub use outcome::{EPISODES_FOR_INTERVAL, Estimate, Missing, NoInterval, Outcome, is_small_sample};
pub use weights::WeightedSum;

use crate::collect::Data;
use crate::env::Transition;
use crate::policy::Policy;
use crate::setting::{Setting, Values};

/// Turns a stream of steps into a number. It folds the steps as they come, or else reads them all when asked.
pub trait Estimator: DynClone + Send {
    /// Sees the next step. `log_weight` is log ρₜ = Σₖ≤ₜ log π(aₖ|sₖ)/b(aₖ|sₖ), where the data has ratios.
    fn observe(&mut self, _step: &Transition, _log_weight: f64) {}

    /// The estimate from the steps so far.
    fn estimate(&self, evidence: &Evidence) -> Outcome;
}

dyn_clone::clone_trait_object!(Estimator);

/// What an estimator may know besides its data.
#[derive(Clone, Debug)]
pub struct Context {
    /// The policy π to evaluate.
    pub policy: Arc<Policy>,
    /// The discount γ.
    pub gamma: f64,
    /// The most steps of an episode.
    pub horizon: u32,
    /// What the data is good for.
    pub data: Data,
}

impl Context {
    /// For each t up to the horizon: γᵗ, and the discounted number of steps that are left.
    fn clock(&self) -> (Vec<f64>, Vec<f64>) {
        let powers = std::iter::successors(Some(1.0), |power| Some(power * self.gamma));
        let powers: Vec<_> = powers.take(self.horizon as usize + 1).collect();
        let mut time_left: Vec<_> =
            powers.iter().scan(0.0, |sum, power| Some(std::mem::replace(sum, *sum + power))).collect();
        time_left.reverse();
        (powers, time_left)
    }
}

/// What an estimator needs of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// Episodes that follow π.
    OnPolicy,
    /// True importance ratios.
    Ratios,
    /// Nothing.
    Any,
    /// Discrete states and actions.
    Tabular,
}

impl Needs {
    /// What `data` lacks, as the end of a sentence about it.
    pub fn unmet_by(self, data: Data) -> Option<&'static str> {
        match self {
            Self::OnPolicy if !data.on_policy => {
                Some("holds episodes of another policy, which must be reweighted")
            }
            Self::Ratios if !data.ratios => Some("has no importance ratios to weight by"),
            _ => None,
        }
    }
}

/// An estimator or a diagnostic as the registry lists it.
#[derive(Clone, Copy, Debug)]
pub struct EstimatorEntry {
    /// Its name in a link. Charts show it in capitals.
    pub name: &'static str,
    /// Its full name.
    pub title: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// Whether Zhong's thesis has it.
    pub in_thesis: bool,
    /// What it needs of its data.
    pub needs: Needs,
    /// Whether it models what follows a step, and so reads next states and tells a termination from a cut.
    pub fits_model: bool,
    /// Its own settings.
    pub settings: &'static [Setting],
    /// If it reads the whole dataset: the cost of doing so once on this many steps of continuous states,
    /// counted in plain steps of a policy. A trial keeps its steps only if some estimator has this.
    pub reads: Option<fn(f64) -> f64>,
    /// The fit that makes up most of that cost, if [`Evidence`] makes it once for all who ask.
    pub shares: Option<fn(&Values) -> SharedFit>,
    /// Builds it for one trial's data.
    pub build: fn(&Context, &Values) -> Box<dyn Estimator>,
}
