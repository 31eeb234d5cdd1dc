//! The true value that estimates are scored against. No trial reads it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::env::Task;
use crate::math::{Purpose, Stream};
use crate::policy::bundled::Record;
use crate::policy::{Diverged, Policy, Rollouts};

/// Episodes in one numbered chunk of rollouts.
pub const TRUTH_CHUNK: u64 = 1024;
/// The most chunks: 2²² episodes, which is also what the bundled policies' values come from.
pub const MAX_TRUTH_CHUNKS: u32 = 4096;
const MIN_TRUTH_CHUNKS: u32 = 16;
const CHUNKS_FOR_STUDY: u32 = 64;
/// Rollouts for each episode of a trial. The truth's error then stays under a tenth of the MSE of any method up
/// to 12 times better than on-policy sampling.
const ROLLOUTS_PER_EPISODE: f64 = 128.0;
/// So many times as many, beside a method that is not from the thesis and may be a hundred times better.
const FOR_BETTER_METHODS: f64 = 8.0;

/// A policy's value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Truth {
    /// The expected return.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// Where it comes from.
    pub origin: Origin,
}

/// Where a true value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// Backward induction.
    Exact,
    /// The link.
    Given,
    /// The mean of this many rollouts.
    Rollouts(u64),
}

impl From<&Rollouts> for Truth {
    fn from(Rollouts { returns, .. }: &Rollouts) -> Self {
        Self {
            value: returns.mean(),
            standard_error: returns.standard_error(),
            origin: Origin::Rollouts(returns.count()),
        }
    }
}

/// How an experiment gets its true value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TruthPlan {
    /// It is at hand.
    Known(Truth),
    /// From this many chunks of rollouts, which run beside the trials.
    Chunks(u32),
}

impl TruthPlan {
    /// `record` is what is on record of this policy on this task. A trial has about `episodes` episodes.
    pub(super) fn new(
        experiment: &Experiment,
        policy: &Arc<Policy>,
        record: Option<&Record>,
        pilot: &Rollouts,
        episodes: f64,
    ) -> Result<Self, Diverged> {
        let task = &experiment.task;
        if let Some(given) = experiment.truth {
            return Ok(Self::Known(given));
        }
        if let Some((table, chances)) = task.domain.table().zip(policy.chances()) {
            let value = table.value(chances, task.gamma, task.horizon);
            return Ok(Self::Known(Truth { value, standard_error: 0.0, origin: Origin::Exact }));
        }
        if let Some(record) = record {
            return Ok(Self::Known(Truth::from(&record.rollouts)));
        }
        if let Some(study) = &experiment.study {
            // A study's trials are scored as they run, so their truth cannot wait.
            let mut rollouts = *pilot;
            for chunk in 0..if study.entry.needs_truth() { CHUNKS_FOR_STUDY } else { 0 } {
                rollouts.merge(&truth_chunk(task, policy, experiment.seed, chunk)?);
            }
            return Ok(Self::Known(Truth::from(&rollouts)));
        }
        let more = if experiment.is_in_thesis() { 1.0 } else { FOR_BETTER_METHODS };
        let chunks = (more * ROLLOUTS_PER_EPISODE * episodes / TRUTH_CHUNK as f64).ceil() as u32;
        Ok(Self::Chunks(chunks.clamp(MIN_TRUTH_CHUNKS, MAX_TRUTH_CHUNKS)))
    }

    /// The truth, if it is at hand.
    pub fn known(&self) -> Option<Truth> {
        if let Self::Known(truth) = *self { Some(truth) } else { None }
    }

    /// How many chunks have to run.
    pub fn chunks(&self) -> u32 {
        match *self {
            Self::Known(_) => 0,
            Self::Chunks(chunks) => chunks,
        }
    }
}

/// Plays one numbered chunk of rollouts.
pub fn truth_chunk(task: &Task, policy: &Arc<Policy>, seed: u64, chunk: u32) -> Result<Rollouts, Diverged> {
    Rollouts::play_count(task, policy, TRUTH_CHUNK, |episode| {
        Stream::new(seed, chunk.into(), episode, Purpose::Truth)
    })
}
