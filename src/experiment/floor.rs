//! The floor: the least error that an unbiased method can reach from much data. No trial reads it.
//!
//! From n episodes it is (Var v(S₀) + B²)/n. A method cannot choose its starts, which leaves the first term. The
//! second is the noise of the steps themselves, spread as well as it can be.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::env::{Sensitivity, Table, Task};
use crate::math::{Purpose, Stream};
use crate::policy::bundled::Record;
use crate::policy::{Diverged, Policy, Starts};

/// Starts in one numbered chunk.
pub const FLOOR_CHUNK: u64 = 4;
/// These measure the floor to about a fifth where it is 1/256 of a return's variance.
const FLOOR_CHUNKS: u32 = 64;

/// How an experiment gets n times its floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FloorPlan {
    /// It is at hand, or is not wanted.
    Known(Option<f64>),
    /// From chunks of rollouts, which run beside the trials.
    Measured,
}

impl FloorPlan {
    /// Measuring takes as long as a small experiment, so it waits for a method that could come near the floor.
    pub(super) fn new(
        experiment: &Experiment,
        policy: &Policy,
        record: Option<&Record>,
        mean_length: f64,
    ) -> Self {
        let task = &experiment.task;
        if experiment.earlier > 0 || experiment.study.is_some() {
            return Self::Known(None);
        }
        if let Some((table, chances)) = task.domain.table().zip(policy.chances()) {
            return Self::Known(Some(tabular(&table, chances, task, mean_length)));
        }
        match record {
            Some(record) => Self::Known(record.starts.value_variance()),
            None if experiment.is_in_thesis() => Self::Known(None),
            None => Self::Measured,
        }
    }

    /// How many chunks have to run.
    pub fn chunks(self) -> u32 {
        if self == Self::Measured { FLOOR_CHUNKS } else { 0 }
    }
}

/// N steps, shared among the pairs in proportion to d·σ, leave the variance (Σ d·σ)²/N.
fn tabular(table: &Table, chance: impl Fn(usize, usize) -> f64, task: &Task, mean_length: f64) -> f64 {
    let Sensitivity { visits, noise, start_variance } = table.sensitivity(&chance, task.gamma, task.horizon);
    let pairs = table.pairs().map(|pair| (pair[0].state, pair[0].action)).zip(noise);
    let spread: f64 = pairs
        .map(|((state, action), [within, between])| {
            visits[state] * chance(state, action) * (within + between).sqrt()
        })
        .sum();
    start_variance + spread * spread / mean_length
}

/// Plays one numbered chunk of starts.
pub fn floor_chunk(task: &Task, policy: &Arc<Policy>, seed: u64, chunk: u32) -> Result<Starts, Diverged> {
    Starts::play(
        task,
        policy,
        (0..FLOOR_CHUNK).map(|start| Stream::new(seed, chunk.into(), start, Purpose::Floor)),
    )
}
