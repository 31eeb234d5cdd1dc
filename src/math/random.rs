//! Random streams. Each has its own key, so no use of one can change the numbers of another.

use rand::distr::Open01;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use twox_hash::XxHash64;

use super::normal_quantile;

/// What a stream is drawn for. The numbers are part of every key, and must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Start states, transitions and rewards of a trial.
    Environment = 0,
    /// Sampling a trial's actions.
    Action = 1,
    /// A collector's other coins.
    Choice = 2,
    /// The pilot that measures the mean episode length.
    Pilot = 3,
    /// Rollouts that measure the true value.
    Truth = 4,
    /// Initial weights, batches and episodes of training.
    Training = 5,
    /// Repeated starts that measure the floor.
    Floor = 6,
    /// Resamples of a bootstrap.
    Resampling = 7,
}

/// A portable stream of random numbers: xoshiro256++, keyed by XXH64.
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The stream for one purpose in one episode of one trial.
    pub fn new(seed: u64, trial: u64, episode: u64, purpose: Purpose) -> Self {
        let key = [trial, episode, purpose as u64].map(u64::to_le_bytes);
        Self(Xoshiro256PlusPlus::seed_from_u64(XxHash64::oneshot(seed, key.as_flattened())))
    }

    /// A new stream, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::from_rng(&mut self.0))
    }

    /// Uniform between 0 and 1, and never either.
    pub fn uniform(&mut self) -> f64 {
        self.0.sample(Open01)
    }

    /// Uniform between `low` and `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// One of `0..count`, each as likely.
    pub fn index(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    /// Standard normal, from exactly one uniform draw.
    pub fn normal(&mut self) -> f64 {
        normal_quantile(self.uniform())
    }
}
