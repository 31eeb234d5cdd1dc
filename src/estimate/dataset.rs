//! Steps kept in columns, for the estimators that cannot fold them.

use std::ops::Range;

use twox_hash::XxHash64;

use crate::env::{Counts, Spaces, Transition};
use crate::math::{Purpose, Stream};

/// One episode of a dataset.
#[derive(Clone, Debug)]
pub struct Episode {
    /// Its steps.
    pub steps: Range<usize>,
    /// Its discounted return.
    pub discounted_return: f64,
    terminated: bool,
    finished: bool,
}

/// One step of a dataset.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// How many steps of its episode came before.
    pub t: usize,
    /// The place of its observation among the dataset's. The next observation follows it.
    pub state: usize,
    /// What the agent saw.
    pub observation: &'a [f64],
    /// What it did.
    pub action: &'a [f64],
    /// What the step paid.
    pub reward: f64,
    /// log ρₜ, the importance ratio of its episode up to here. 0 where the data has none.
    pub log_weight: f64,
    /// What it saw next.
    pub next_observation: &'a [f64],
    /// Whether the next state is terminal. A cut at the horizon is not.
    pub terminated: bool,
    /// Whether it ends a finished episode, in either way.
    pub finishes: bool,
}

/// Episodes, the last of which may be unfinished. Each keeps one more observation than it has steps.
#[derive(Clone, Debug)]
pub struct Dataset {
    widths: (usize, usize),
    observations: Vec<f64>,
    actions: Vec<f64>,
    rewards: Vec<f64>,
    log_weights: Vec<f64>,
    episode_of_step: Vec<u32>,
    episodes: Vec<Episode>,
}

impl Dataset {
    /// No steps yet.
    pub fn new(spaces: Spaces) -> Self {
        let widths = (spaces.observations.width(), spaces.actions.width());
        Self {
            widths,
            observations: vec![],
            actions: vec![],
            rewards: vec![],
            log_weights: vec![],
            episode_of_step: vec![],
            episodes: vec![],
        }
    }

    /// The bytes that it holds for so many steps and episodes.
    pub fn bytes(spaces: Spaces, steps: f64, episodes: f64) -> f64 {
        let observation = 8 * spaces.observations.width();
        steps * (observation + 8 * spaces.actions.width() + 20) as f64 + episodes * (observation + 32) as f64
    }

    /// Adds the next step.
    pub fn push(&mut self, step: &Transition, log_weight: f64) {
        let index = self.rewards.len();
        let first = if step.t == 0 {
            index
        } else {
            self.episodes.pop().map_or(index, |episode| episode.steps.start)
        };
        if first == index {
            self.observations.extend_from_slice(&step.observation);
        }
        self.observations.extend_from_slice(&step.next_observation);
        self.actions.extend_from_slice(&step.action);
        self.rewards.push(step.reward);
        self.log_weights.push(log_weight);
        self.episode_of_step.push(self.episodes.len() as u32);
        self.episodes.push(Episode {
            steps: first..index + 1,
            discounted_return: step.return_so_far,
            terminated: step.terminated,
            finished: step.ends_episode(),
        });
    }

    /// How many steps it has.
    pub fn len(&self) -> usize {
        self.rewards.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.rewards.is_empty()
    }

    /// One step.
    #[inline]
    pub fn step(&self, index: usize) -> Step<'_> {
        let number = self.episode_of_step[index] as usize;
        let (episode, state) = (&self.episodes[number], index + number);
        let (observation, next_observation) =
            self.observations[state * self.widths.0..][..2 * self.widths.0].split_at(self.widths.0);
        let is_last = index + 1 == episode.steps.end;
        Step {
            t: index - episode.steps.start,
            state,
            observation,
            action: &self.actions[index * self.widths.1..][..self.widths.1],
            reward: self.rewards[index],
            log_weight: self.log_weights[index],
            next_observation,
            terminated: is_last && episode.terminated,
            finishes: is_last && episode.finished,
        }
    }

    /// Every step, in order.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.step(index))
    }

    /// The first step of every episode.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = Step<'_>> + Clone {
        self.episodes.iter().map(|episode| self.step(episode.steps.start))
    }

    /// The finished episodes.
    pub fn finished(&self) -> impl Iterator<Item = &Episode> + Clone {
        self.episodes.iter().filter(|episode| episode.finished)
    }

    /// The counts of some of its steps, if it is of a table with so many states.
    pub fn count(&self, states: usize, steps: impl Iterator<Item = usize>) -> Counts {
        let mut counts = Counts::new(states);
        for step in steps.map(|index| self.step(index)) {
            let next = (!step.terminated).then_some(step.next_observation[0] as usize);
            counts.add(step.t, step.observation[0] as usize, step.action[0] as usize, step.reward, next);
        }
        counts
    }

    /// The randomness of a fit. It follows from the data alone, so the same data always gives the same estimate.
    pub fn stream(&self) -> Stream {
        let hash = |seed, value: &f64| XxHash64::oneshot(seed, &value.to_le_bytes());
        let seed = self.observations.iter().take(64).chain(self.actions.iter().take(64)).fold(0, hash);
        Stream::new(seed, self.len() as u64, 0, Purpose::Training)
    }
}
