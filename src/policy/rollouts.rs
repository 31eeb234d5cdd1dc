//! Plain episodes of a policy, for pilots, true values and training.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, Diverged, Policy};
use crate::env::{Task, Transition, Walker};
use crate::math::{Stream, Tally};

/// Plays the walker's episode to its end, and shows `visit` each step.
pub fn play_episode(
    walker: &mut Walker,
    actor: &mut Actor,
    mut visit: impl FnMut(&Transition),
) -> Result<(), Diverged> {
    while !walker.last().ends_episode() {
        walker.step(|observation, action, noise| actor.sample(observation, None, noise, action))?;
        visit(walker.last());
    }
    Ok(())
}

/// The returns and lengths of some episodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rollouts {
    /// Discounted returns.
    pub returns: Tally,
    /// Steps in all.
    pub steps: u64,
    /// Steps of the longest episode.
    pub longest: u32,
}

impl Rollouts {
    /// Plays one episode for each stream that `next` gives, showing it the episodes so far.
    pub fn play(
        task: &Task,
        policy: &Arc<Policy>,
        mut next: impl FnMut(&Self) -> Option<Stream>,
    ) -> Result<Self, Diverged> {
        let (mut rollouts, mut actor) = (Self::default(), Actor::new(policy));
        let mut walker = None;
        while let Some(noise) = next(&rollouts) {
            let walker = walker.get_or_insert_with(|| Walker::new(task, noise.clone()));
            walker.restart(noise);
            play_episode(walker, &mut actor, |_| ())?;
            let length = walker.last().t + 1;
            rollouts.returns.push(walker.last().return_so_far);
            rollouts.steps += u64::from(length);
            rollouts.longest = rollouts.longest.max(length);
        }
        Ok(rollouts)
    }

    /// Plays `count` episodes, each on the stream for its number.
    pub fn play_count(
        task: &Task,
        policy: &Arc<Policy>,
        count: u64,
        stream: impl Fn(u64) -> Stream,
    ) -> Result<Self, Diverged> {
        Self::play(task, policy, |played| {
            Some(played.returns.count()).filter(|&next| next < count).map(&stream)
        })
    }

    /// Adds other episodes.
    pub fn merge(&mut self, other: &Self) {
        self.returns.merge(&other.returns);
        self.steps += other.steps;
        self.longest = self.longest.max(other.longest);
    }

    /// The mean number of steps in an episode.
    pub fn mean_length(&self) -> f64 {
        self.steps as f64 / self.returns.count() as f64
    }
}
