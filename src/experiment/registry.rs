//! The domains and methods that links can name.

use crate::collect::{self, CollectorEntry};
use crate::env::{self, DomainEntry};
use crate::estimate::{self, EstimatorEntry, diagnostics};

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
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            domains: vec![
                &env::cartpole::ENTRY,
                &env::mountaincar::ENTRY,
                &env::cartpole::CONTINUOUS_ENTRY,
                &env::gridworld::ENTRY,
                &env::bandit::ENTRY,
            ],
            collectors: vec![
                &collect::os::ENTRY,
                &collect::bpg::ENTRY,
                &collect::ros::ENTRY,
                &collect::roa::ENTRY,
                &collect::balanced::ENTRY,
                &collect::revar::ENTRY,
                &collect::balanced::TWIN_ENTRY,
            ],
            estimators: vec![
                &estimate::mc::ENTRY,
                &estimate::ois::ENTRY,
                &estimate::wis::ENTRY,
                &estimate::pdis::ENTRY,
                &estimate::pdwis::ENTRY,
                &estimate::ris::ENTRY,
                &estimate::ris::WEIGHTED_ENTRY,
                &estimate::fqe::ENTRY,
                &estimate::mb::ENTRY,
                &estimate::dr::ENTRY,
                &estimate::dr::WEIGHTED_ENTRY,
                &estimate::dr::CROSS_FITTED_ENTRY,
            ],
            diagnostics: vec![&diagnostics::SAMPLING_ERROR, &diagnostics::PAIRS, &diagnostics::GRADIENT],
        }
    }
}

impl Registry {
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
