//! The shape of an experiment's results, known once the pilot has run.

use serde::{Deserialize, Serialize};

use super::{TRUTH_CHUNK, TruthPlan};
use crate::policy::Rollouts;

/// A value this much smaller than a typical return counts as zero, and errors are then not divided by it.
const NEAR_ZERO: f64 = 0.1;
/// The cost of a plain rollout's step, relative to the mean step of a collector.
const TRUTH_STEP_COST: f64 = 0.4;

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

/// One collector, with its settings, scored by one estimator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Curve {
    /// The collector's name.
    pub collector: String,
    /// Its settings, as in a link.
    pub params: String,
    /// The estimator's name.
    pub estimator: String,
}

/// One piece of work that needs no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// A trial of every collector.
    Trial(u32),
    /// A chunk of rollouts for the true value.
    Truth(u32),
}

/// All that is needed to schedule an experiment and to summarise it, without its domain or its policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The curves, in the order of every report.
    pub curves: Vec<Curve>,
    /// How many streams of data a trial collects.
    pub arms: u32,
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
}

impl Outline {
    /// Every job. The truth's are spread among the trials, so that both sharpen together.
    pub fn jobs(&self) -> Vec<Job> {
        let (trials, chunks) = (u64::from(self.trials), u64::from(self.truth.chunks()));
        let chunks_before = |trial: u64| (trial * chunks).div_ceil(trials) as u32;
        let with_truth = |trial| {
            (chunks_before(trial)..chunks_before(trial + 1)).map(Job::Truth).chain([Job::Trial(trial as u32)])
        };
        (0..trials).flat_map(with_truth).collect()
    }

    /// The curve that gains are measured against: on-policy sampling with Monte Carlo.
    pub fn baseline(&self) -> Option<usize> {
        self.curves.iter().position(|curve| curve.collector == "os" && curve.estimator == "mc")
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

    /// The expected steps of one collector up to a checkpoint.
    pub fn steps_at(&self, checkpoint: usize) -> f64 {
        self.checkpoints[checkpoint] as f64
            * if self.unit == Unit::Steps { 1.0 } else { self.pilot.mean_length() }
    }

    /// The expected episodes of one collector up to a checkpoint.
    pub fn episodes_at(&self, checkpoint: usize) -> f64 {
        self.steps_at(checkpoint) / self.pilot.mean_length()
    }

    /// The work of a job, in collector steps.
    pub fn work(&self, job: Job) -> f64 {
        match job {
            Job::Trial(_) => f64::from(self.arms) * self.steps_at(self.checkpoints.len() - 1),
            Job::Truth(_) => TRUTH_STEP_COST * TRUTH_CHUNK as f64 * self.pilot.mean_length(),
        }
    }

    /// The work of every job.
    pub fn total_work(&self) -> f64 {
        f64::from(self.trials) * self.work(Job::Trial(0))
            + f64::from(self.truth.chunks()) * self.work(Job::Truth(0))
    }
}
