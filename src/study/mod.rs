//! Experiments that are no comparison of collectors: they learn a policy, a value function or a bound.
//!
//! A study is a few methods. Each gives a number for each of its metrics, after so many episodes of a trial. Links,
//! scheduling, summaries and charts are those of any experiment.

pub mod bounds;
mod episodes;
pub mod gat;
pub mod gradients;
pub mod psec;

use std::sync::Arc;

use crate::env::Task;
use crate::estimate::Outcome;
use crate::policy::Policy;
use crate::setting::{Setting, Values};

/// What one method is given for one trial.
#[derive(Clone)]
pub struct Context {
    /// The domain's name.
    pub domain: &'static str,
    /// The domain with its discount and horizon.
    pub task: Task,
    /// The link's policy.
    pub policy: Arc<Policy>,
    /// The method's settings.
    pub values: Values,
    /// The link's seed.
    pub seed: u64,
    /// The trial's number.
    pub trial: u64,
    /// The rough size of a return, from the pilot.
    pub return_scale: f64,
    /// The policy's value. Only scoring reads it.
    pub truth: f64,
}

/// One method's trial. Given a number of episodes, larger each time, it gives an outcome for each metric.
pub type Trial = Box<dyn FnMut(u64) -> Vec<Outcome>>;

/// One of the things that a study compares.
#[derive(Debug)]
pub struct Method {
    /// Its name in a link. Charts show it in capitals.
    pub name: &'static str,
    /// A few words on what it is.
    pub title: &'static str,
    /// Its settings, which other methods may share.
    pub settings: &'static [Setting],
    /// The names of its metrics. Those that need a table come last, and give no outcome without one.
    pub metrics: &'static [&'static str],
    /// Starts a trial.
    pub start: fn(Context) -> Trial,
}

/// Something that is measured of a method.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// Its name in the results.
    pub name: &'static str,
    /// Its name on a chart.
    pub title: &'static str,
    /// How to read it.
    pub help: &'static str,
    /// Whether it is an error, which is best small and spans many powers of ten.
    pub is_error: bool,
    /// Whether it needs the domain's exact dynamics.
    pub needs_table: bool,
    /// A level to compare it with.
    pub rule: Rule,
}

impl Metric {
    const fn new(name: &'static str, title: &'static str, help: &'static str) -> Self {
        Self { name, title, help, is_error: false, needs_table: false, rule: Rule::None }
    }

    /// An error that is measured against a table's exact dynamics.
    const fn error(title: &'static str, help: &'static str) -> Self {
        Self { is_error: true, needs_table: true, ..Self::new("error", title, help) }
    }
}

/// A level line on a metric's chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// There is none.
    None,
    /// The policy's value.
    Truth,
    /// The value of a setting, and a few words on it.
    Setting(&'static Setting, &'static str),
}

/// What a method spends on the way from one checkpoint to the next.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Time, in episodes played. Only its ratios between checkpoints matter.
    pub work: f64,
    /// The most episodes that it holds at once.
    pub kept: u64,
}

/// A study as the registry lists it.
#[derive(Debug)]
pub struct StudyEntry {
    /// Its name in a link.
    pub name: &'static str,
    /// Its full name.
    pub title: &'static str,
    /// A few sentences on what it shows.
    pub help: &'static str,
    /// What its checkpoints count.
    pub axis: &'static str,
    /// Whether they are drawn by their ratios.
    pub has_logarithmic_axis: bool,
    /// The domains that it runs on, the default first, each with its defaults as in a link.
    pub domains: &'static [(&'static str, &'static str)],
    /// Whether it starts from the link's policy.
    pub has_policy: bool,
    /// Its methods.
    pub methods: &'static [Method],
    /// Their metrics.
    pub metrics: &'static [Metric],
    /// A method's cost, given the two checkpoints.
    pub cost: fn(u64, u64) -> Cost,
}

impl StudyEntry {
    /// The metric of this name.
    pub fn metric(&self, name: &str) -> Option<&'static Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// Whether some metric is scored against the policy's value.
    pub fn needs_truth(&self) -> bool {
        self.metrics.iter().any(|metric| metric.rule == Rule::Truth)
    }
}
