//! The domains and methods that links can name.

use crate::collect::{self, CollectorEntry};
use crate::env::{self, DomainEntry};
use crate::estimate::{self, EstimatorEntry, diagnostics};
use crate::setting::Setting;
use crate::study::{self, StudyEntry};

/// Everything that a link can name. Another crate extends the default by pushing its own entries.
#[derive(Clone, Debug)]
pub struct Registry {
    /// The domains.
    pub domains: Vec<&'static DomainEntry>,
    /// The collectors. A collector's place here gives it its colour.
    pub collectors: Vec<&'static CollectorEntry>,
    /// The estimators.
    pub estimators: Vec<&'static EstimatorEntry>,
    /// The measures of the data itself.
    pub diagnostics: Vec<&'static EstimatorEntry>,
    /// The experiments of other kinds.
    pub studies: Vec<&'static StudyEntry>,
}

/// Our domains.
pub const DOMAINS: [&DomainEntry; 9] = [
    &env::cartpole::ENTRY,
    &env::mountaincar::ENTRY,
    &env::cartpole::CONTINUOUS_ENTRY,
    &env::gridworld::ENTRY,
    &env::bandit::ENTRY,
    &env::singlepath::ENTRY,
    &env::lds::ENTRY,
    &env::mountaincar::DISCRETE_ENTRY,
    &env::arm::ENTRY,
];
/// Our collectors.
pub const COLLECTORS: [CollectorEntry; 9] = [
    collect::os::ENTRY,
    collect::bpg::ENTRY,
    collect::ros::ENTRY,
    collect::roa::ENTRY,
    collect::balanced::ENTRY,
    collect::revar::ENTRY,
    collect::balanced::TWIN_ENTRY,
    collect::fixed::ENTRY,
    collect::drbpg::ENTRY,
];
/// Our estimators.
pub const ESTIMATORS: [EstimatorEntry; 15] = [
    estimate::mc::ENTRY,
    estimate::ois::ENTRY,
    estimate::wis::ENTRY,
    estimate::pdis::ENTRY,
    estimate::pdwis::ENTRY,
    estimate::ris::ENTRY,
    estimate::ris::WEIGHTED_ENTRY,
    estimate::ris::PER_DECISION_ENTRY,
    estimate::ris::DOUBLY_ROBUST_ENTRY,
    estimate::fqe::ENTRY,
    estimate::mb::ENTRY,
    estimate::dr::ENTRY,
    estimate::dr::WEIGHTED_ENTRY,
    estimate::dr::CROSS_FITTED_ENTRY,
    estimate::dr::SEQUENTIAL_ENTRY,
];
/// Our diagnostics.
pub const DIAGNOSTICS: [EstimatorEntry; 3] =
    [diagnostics::SAMPLING_ERROR, diagnostics::PAIRS, diagnostics::GRADIENT];

impl Default for Registry {
    fn default() -> Self {
        Self {
            domains: DOMAINS.into(),
            collectors: COLLECTORS.iter().collect(),
            estimators: ESTIMATORS.iter().collect(),
            diagnostics: DIAGNOSTICS.iter().collect(),
            studies: vec![
                &study::gat::ENTRY,
                &study::bounds::ENTRY,
                &study::gradients::SEC_ENTRY,
                &study::psec::ENTRY,
                &study::gradients::IMPROVE_ENTRY,
            ],
        }
    }
}

impl Registry {
    /// The settings of its collectors and estimators. Those that several share come more than once.
    pub fn method_settings(&self) -> impl Iterator<Item = &'static Setting> + Clone {
        self.collectors
            .iter()
            .flat_map(|entry| entry.settings)
            .chain(self.estimators.iter().flat_map(|entry| entry.settings))
    }

    /// The study of this name.
    pub fn study(&self, name: &str) -> Option<&'static StudyEntry> {
        self.studies.iter().copied().find(|entry| entry.name == name)
    }

    /// The domain of this name.
    pub fn domain(&self, name: &str) -> Option<&'static DomainEntry> {
        self.domains.iter().copied().find(|entry| entry.name == name)
    }

    /// The collector of this name.
    pub fn collector(&self, name: &str) -> Option<&'static CollectorEntry> {
        self.collectors.iter().copied().find(|entry| entry.name == name)
    }

    /// The place of the collector of this name, which gives it its colour.
    pub fn place_of(&self, name: &str) -> usize {
        self.collectors.iter().position(|entry| entry.name == name).unwrap_or(0)
    }

    /// The diagnostic of this name.
    pub fn diagnostic(&self, name: &str) -> Option<&'static EstimatorEntry> {
        self.diagnostics.iter().copied().find(|entry| entry.name == name)
    }

    /// The estimator of this name.
    pub fn estimator(&self, name: &str) -> Option<&'static EstimatorEntry> {
        self.estimators.iter().copied().find(|entry| entry.name == name)
    }
}
