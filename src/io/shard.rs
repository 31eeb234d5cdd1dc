//! A shard's file: JSON lines, a header and then one report a line.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::experiment::settings::{MAX_CHECKPOINTS, MAX_CURVES};
use crate::experiment::{Job, Outline};

const FORMAT: &str = "rollout-lab-shard";
const VERSION: u32 = 1;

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
        let Outline { curves, checkpoints, work, .. } = &header.run.outline;
        if curves.len() > MAX_CURVES
            || work.len() != checkpoints.len()
            || !(1..=MAX_CHECKPOINTS).contains(&checkpoints.len())
        {
            return Err("its header is damaged".into());
        }
        Ok(header)
    }
}
