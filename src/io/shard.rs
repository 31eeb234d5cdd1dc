//! A shard's file: JSON lines, a header and then one report a line.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::experiment::settings::{MAX_CHECKPOINTS, MAX_CURVES, MAX_TRIALS};
use crate::experiment::{Job, MAX_TRUTH_CHUNKS, Outline, TruthPlan};
use crate::policy::MAX_FILE_BYTES;

const FORMAT: &str = "rollout-lab-shard";
const VERSION: u32 = 1;
/// More than the JSON of one outcome, or of the rest of its line.
const OUTCOME_BYTES: u64 = 160;

/// The jobs whose number leaves `index` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 0 to `count` − 1.
    pub index: usize,
    /// How many shards share the work.
    pub count: usize,
}

impl Shard {
    /// Whether a job is one of its own.
    pub fn holds(self, job: Job) -> bool {
        job.number() as usize % self.count == self.index
    }

    /// Says how many shards a run needs, if one of these could be too large to merge.
    pub fn check_size(self, outline: &Outline) -> Result<(), String> {
        let trial_bytes = (outline.checkpoints.len() * (outline.curves.len() + 1)) as u64 * OUTCOME_BYTES;
        let needed = u64::from(outline.trials).div_ceil(MAX_FILE_BYTES / trial_bytes);
        if (self.count as u64) < needed {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(format!(
                "a shard could be larger than the limit of {limit} MiB. Use {needed} shards or more"
            ));
        }
        Ok(())
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard =
            numbers.filter(|(index, count)| index < count).map(|(index, count)| Self { index, count });
        shard.ok_or("a shard is I/N, with I from 0 to N − 1")
    }
}

/// What all shards of one run have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The full link.
    pub link: String,
    /// A hash of the policy.
    pub policy: u64,
    /// The shape of the results.
    pub outline: Outline,
    /// Whether the run asked for a row for each trial.
    pub per_trial: bool,
}

/// A shard's first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    /// Which shard this is.
    pub shard: Shard,
    /// Which run it is of.
    pub run: Identity,
}

impl Header {
    /// The header of one shard of a run.
    pub fn new(shard: Shard, run: Identity) -> Self {
        Self { format: FORMAT.into(), version: VERSION, shard, run }
    }

    /// Reads a first line, or says why it is none.
    pub fn parse(line: &str) -> Result<Self, String> {
        let header: Self = serde_json::from_str(line)
            .map_err(|error| format!("not the output of `run --shard`: {error}"))?;
        if (header.format.as_str(), header.version) != (FORMAT, VERSION) {
            return Err(format!(
                "it is {} version {}, and not {FORMAT} version {VERSION}",
                header.format, header.version
            ));
        }
        if header.is_possible() { Ok(header) } else { Err("its header is damaged".into()) }
    }

    fn is_possible(&self) -> bool {
        let Outline { curves, checkpoints, work, trials, truth, .. } = &self.run.outline;
        self.shard.index < self.shard.count
            && (1..=MAX_CURVES).contains(&curves.len())
            && (1..=MAX_CHECKPOINTS).contains(&checkpoints.len())
            && work.len() == checkpoints.len()
            && (1..=MAX_TRIALS).contains(&u64::from(*trials))
            && matches!(truth, TruthPlan::Known(_) | TruthPlan::Chunks(1..=MAX_TRUTH_CHUNKS))
    }
}
