//! Episodes of a task, step by step, in buffers that are reused.

use std::sync::Arc;

use super::Domain;
use crate::math::Stream;

/// A domain with the discount and the horizon that define a return.
#[derive(Clone)]
pub struct Task {
    /// The rules.
    pub domain: Arc<dyn Domain>,
    /// The discount γ.
    pub gamma: f64,
    /// The most steps of an episode.
    pub horizon: u32,
}

/// One step of an episode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    /// How many steps of the episode came before.
    pub t: u32,
    /// What the agent saw.
    pub observation: Vec<f64>,
    /// What it did, before any clipping by the domain.
    pub action: Vec<f64>,
    /// What the step paid.
    pub reward: f64,
    /// What the agent saw next.
    pub next_observation: Vec<f64>,
    /// Whether the next state is terminal.
    pub terminated: bool,
    /// Whether the horizon cut the episode here, short of a terminal state.
    pub truncated: bool,
    /// γᵗ.
    pub discount: f64,
    /// Σ γᵏ·rₖ for k ≤ t: the episode's return, once it is over.
    pub return_so_far: f64,
}

impl Transition {
    /// Whether this is the episode's last step.
    pub fn ends_episode(&self) -> bool {
        self.terminated || self.truncated
    }
}

/// Plays episodes of a task, one at a time.
#[derive(Clone)]
pub struct Walker {
    task: Task,
    noise: Stream,
    steps: u32,
    last: Transition,
}

impl Walker {
    /// Starts a first episode, whose randomness is `noise`.
    pub fn new(task: &Task, noise: Stream) -> Self {
        let spaces = task.domain.spaces();
        let state = vec![0.0; spaces.observations.width()];
        let action = vec![0.0; spaces.actions.width()];
        let last =
            Transition { observation: state.clone(), next_observation: state, action, ..Default::default() };
        let mut walker = Self { task: task.clone(), noise: noise.clone(), steps: 0, last };
        walker.restart(noise);
        walker
    }

    /// Starts another episode.
    pub fn restart(&mut self, noise: Stream) {
        (self.noise, self.steps) = (noise, 0);
        (self.last.terminated, self.last.truncated, self.last.return_so_far) = (false, false, 0.0);
        self.task.domain.reset(&mut self.last.next_observation, &mut self.noise);
    }

    /// A copy at the same point of its episode, with other randomness from here on.
    pub fn with_noise(&self, noise: Stream) -> Self {
        Self { noise, ..self.clone() }
    }

    /// Takes the action that `choose(observation, action, noise)` writes, and passes on what it returns.
    /// On an error no step is taken.
    #[inline]
    pub fn step<T, E>(
        &mut self,
        choose: impl FnOnce(&[f64], &mut [f64], &mut Stream) -> Result<T, E>,
    ) -> Result<T, E> {
        let step = &mut self.last;
        let chosen = choose(&step.next_observation, &mut step.action, &mut self.noise)?;
        std::mem::swap(&mut step.observation, &mut step.next_observation);
        let feedback = self.task.domain.step(
            &step.observation,
            &step.action,
            &mut step.next_observation,
            &mut self.noise,
        );
        step.t = self.steps;
        self.steps += 1;
        step.discount = if step.t == 0 { 1.0 } else { step.discount * self.task.gamma };
        step.reward = feedback.reward;
        step.return_so_far += step.discount * feedback.reward;
        step.terminated = feedback.terminated;
        step.truncated = !feedback.terminated && self.steps >= self.task.horizon;
        Ok(chosen)
    }

    /// The last step taken.
    pub fn last(&self) -> &Transition {
        &self.last
    }
}
