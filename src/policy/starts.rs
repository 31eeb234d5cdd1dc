//! How much a policy's value varies from one start state to another, by playing each start many times.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, Diverged, Policy, play_episode};
use crate::env::{Task, Walker};
use crate::math::{Stream, Tally};

/// The returns from some start states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Starts {
    /// The mean return from each.
    means: Tally,
    /// The squared standard error of each of those.
    noise: Tally,
}

impl Starts {
    /// Episodes from each start.
    pub const REPEATS: u64 = 256;

    /// Draws a start from each stream, and plays it.
    pub fn play(
        task: &Task,
        policy: &Arc<Policy>,
        streams: impl Iterator<Item = Stream>,
    ) -> Result<Self, Diverged> {
        let (mut starts, mut actor) = (Self::default(), Actor::new(policy));
        for mut stream in streams {
            let (start, mut returns) = (Walker::new(task, stream.fork()), Tally::default());
            for _ in 0..Self::REPEATS {
                let mut walker = start.with_noise(stream.fork());
                play_episode(&mut walker, &mut actor, |_| ())?;
                returns.push(walker.last().return_so_far);
            }
            starts.means.push(returns.mean());
            starts.noise.push(returns.standard_error() * returns.standard_error());
        }
        Ok(starts)
    }

    /// Adds other starts.
    pub fn merge(&mut self, other: &Self) {
        self.means.merge(&other.means);
        self.noise.merge(&other.noise);
    }

    /// Var v(S₀), if it is at least twice its own standard error.
    pub fn value_variance(&self) -> Option<f64> {
        let count = self.means.count() as f64;
        let observed = self.means.variance() * count / (count - 1.0);
        Some(observed - self.noise.mean())
            .filter(|&variance| variance > 2.0 * observed * (2.0 / count).sqrt())
    }
}
