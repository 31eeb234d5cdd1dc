//! The shape of an experiment's results, known once the pilot has run.

use serde::{Deserialize, Serialize};

use super::{FLOOR_CHUNK, FloorPlan, TRUTH_CHUNK, TruthPlan};
use crate::policy::{Rollouts, Starts};

/// A value this much smaller than a typical return counts as zero, and errors are then not divided by it.
const NEAR_ZERO: f64 = 0.1;
/// The cost of a plain rollout's step, relative to the mean step of a collector.
const PLAIN_STEP_COST: f64 = 0.4;

/// What checkpoints count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    /// Steps, so that the last episode may be unfinished.
    Steps,
    /// Whole episodes.
    Episodes,
}

impl Unit {
    /// The plural noun.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Episodes => "episodes",
        }
    }
}

/// One collector, with its settings, scored by one estimator. In a study: one method, and one of its metrics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Curve {
    /// The collector's name.
    pub collector: String,
    /// Its settings, as in a link.
    pub params: String,
    /// The name of the estimator, or of the diagnostic.
    pub estimator: String,
    /// Whether it has no true value to be scored against, as a diagnostic or a metric.
    pub is_diagnostic: bool,
}

impl Curve {
    /// Whether `param`, such as `ros.alpha=10`, is among its settings.
    pub fn has(&self, param: &str) -> bool {
        self.params.split('&').any(|own| own == param)
    }

    /// Its settings that another curve of its collector has with another value.
    pub fn swept<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = &'a str> {
        let others = || {
            all.iter()
                .filter(|other| other.collector == self.collector)
                .flat_map(|other| other.params.split('&'))
        };
        self.params.split('&').filter(move |own| {
            others().any(|other| other != *own && other.split('=').next() == own.split('=').next())
        })
    }
}

/// An amount of computing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// Steps of the collectors, all told.
    pub collecting: f64,
    /// Fits and rollouts, counted in plain steps of the policy.
    pub plain: f64,
}

impl Work {
    /// Both, counted in steps of a typical collector.
    pub fn total(self) -> f64 {
        self.collecting + PLAIN_STEP_COST * self.plain
    }
}

/// One piece of work that needs no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// A trial of every collector.
    Trial(u32),
    /// A chunk of rollouts for the true value.
    Truth(u32),
    /// A chunk of repeated starts for the floor.
    Floor(u32),
}

impl Job {
    /// Its number among the jobs of its kind.
    pub fn number(self) -> u32 {
        match self {
            Self::Trial(number) | Self::Truth(number) | Self::Floor(number) => number,
        }
    }
}

/// All that is needed to schedule an experiment and to summarise it, without its domain or its policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The curves, in the order of every report.
    pub curves: Vec<Curve>,
    /// The name of the study, if it is one.
    pub study: Option<String>,
    /// The work of one trial up to each checkpoint.
    pub work: Vec<Work>,
    /// When a trial is scored, in rising order.
    pub checkpoints: Vec<u64>,
    /// What those count.
    pub unit: Unit,
    /// How many trials.
    pub trials: u32,
    /// Episodes of fixed number and seed, which give the mean length T and the size of a return.
    pub pilot: Rollouts,
    /// Where the true value comes from.
    pub truth: TruthPlan,
    /// Where the floor comes from.
    pub floor: FloorPlan,
}

impl Outline {
    /// Every job. The truth's are spread among the trials, so that both sharpen together.
    pub fn jobs(&self) -> Vec<Job> {
        let (trials, chunks) = (u64::from(self.trials), u64::from(self.truth.chunks()));
        let chunks_before = |trial: u64| (trial * chunks).div_ceil(trials) as u32;
        let with_truth = |trial| {
            (chunks_before(trial)..chunks_before(trial + 1)).map(Job::Truth).chain([Job::Trial(trial as u32)])
        };
        (0..trials).flat_map(with_truth).chain((0..self.floor.chunks()).map(Job::Floor)).collect()
    }

    /// The curve that a curve's gain is measured against: OS–MC or, where that is not run, OS with its estimator.
    pub fn baseline(&self, curve: usize) -> Option<usize> {
        let on_policy = |estimator: &str| {
            self.curves.iter().position(|other| other.collector == "os" && other.estimator == estimator)
        };
        let own = &self.curves[curve];
        on_policy("mc")
            .or_else(|| on_policy(&own.estimator))
            .filter(|&baseline| baseline != curve && !own.is_diagnostic)
    }

    /// Whether OS–MC is run, and so is every curve's baseline.
    pub fn has_monte_carlo(&self) -> bool {
        self.curves.iter().any(|curve| curve.collector == "os" && curve.estimator == "mc")
    }

    /// Whether `value` is too close to zero for errors to be measured relative to it.
    pub fn is_near_zero(&self, value: f64) -> bool {
        value.abs() <= NEAR_ZERO * self.pilot.returns.root_mean_square()
    }

    /// The rough size of a return: its mean, or its root mean square where the mean is near zero.
    pub fn return_scale(&self) -> f64 {
        let returns = &self.pilot.returns;
        let scale =
            if self.is_near_zero(returns.mean()) { returns.root_mean_square() } else { returns.mean().abs() };
        if scale.is_normal() { scale } else { 1.0 }
    }

    /// Below this many steps a long episode cannot finish, so that the finished ones are unduly short.
    pub fn unfinished_below(&self) -> Option<u64> {
        let longest = u64::from(self.pilot.longest);
        (self.unit == Unit::Steps && self.checkpoints[0] < longest).then_some(longest)
    }

    /// About how many episodes a checkpoint stands for.
    pub fn episodes_in(&self, checkpoint: u64) -> f64 {
        checkpoint as f64 / if self.unit == Unit::Steps { self.pilot.mean_length() } else { 1.0 }
    }

    /// The work of a job.
    pub fn work(&self, job: Job) -> Work {
        let rollouts = |count: u64| Work { collecting: 0.0, plain: count as f64 * self.pilot.mean_length() };
        match job {
            Job::Trial(_) => self.work[self.work.len() - 1],
            Job::Truth(_) => rollouts(TRUTH_CHUNK),
            Job::Floor(_) => rollouts(FLOOR_CHUNK * Starts::REPEATS),
        }
    }

    /// The work of every job.
    pub fn total_work(&self) -> Work {
        let (trials, trial) = (f64::from(self.trials), self.work(Job::Trial(0)));
        let truth = f64::from(self.truth.chunks()) * self.work(Job::Truth(0)).plain;
        let floor = f64::from(self.floor.chunks()) * self.work(Job::Floor(0)).plain;
        Work { collecting: trials * trial.collecting, plain: trials * trial.plain + truth + floor }
    }
}
