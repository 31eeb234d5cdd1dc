//! The policy gradient of REINFORCE (Williams, 1992): the mean over episodes of Σₜ (Gₜ − bₜ)·∇ log π(aₜ|sₜ).

use std::sync::Arc;

use super::{Actor, Diverged, Gradient, Policy};
use crate::math::{Adam, Tally};

/// A policy that climbs its gradient: by Adam if it is a network, and by plain steps if it is a table.
pub struct Learner {
    /// The policy as it stands.
    pub actor: Actor,
    gradient: Gradient,
    adam: Adam,
}

impl Learner {
    /// Starts from `policy`.
    pub fn new(policy: &Arc<Policy>) -> Self {
        let gradient = Gradient::zeros(policy);
        Self { actor: Actor::new(policy), adam: Adam::new(gradient.network.len()), gradient }
    }

    /// Σ weight·∇ log π(action | observation).
    pub fn estimate<'a>(
        &mut self,
        mut steps: impl Iterator<Item = (&'a [f64], &'a [f64], f64)>,
    ) -> Result<&Gradient, Diverged> {
        self.gradient.clear();
        steps.try_for_each(|(observation, action, weight)| {
            self.actor.add_score(observation, action, weight, &mut self.gradient)
        })?;
        Ok(&self.gradient)
    }

    /// Takes one step along the last estimate.
    pub fn ascend(&mut self, rate: f64) -> Result<(), Diverged> {
        self.adam.normalise(&mut self.gradient.network);
        self.actor.shift(&self.gradient, rate)
    }
}

/// Gₜ, the discounted return from each step of an episode whose last reward gains `bonus`.
pub fn returns_to_go(rewards: impl Iterator<Item = f64>, gamma: f64, bonus: f64) -> Vec<f64> {
    let (mut returns, mut later): (Vec<_>, _) = (rewards.collect(), bonus);
    for value in returns.iter_mut().rev() {
        *value += later;
        later = gamma * *value;
    }
    returns
}

/// (Gₜ − bₜ)/m for each step of m episodes. With a baseline, bₜ is the mean Gₜ of the episodes that reach step t.
pub fn step_weights(to_go: &[Vec<f64>], has_baseline: bool) -> Vec<f64> {
    let mut by_step = vec![Tally::default(); to_go.iter().map(Vec::len).max().unwrap_or(0)];
    to_go
        .iter()
        .flat_map(|returns| returns.iter().enumerate())
        .for_each(|(t, &value)| by_step[t].push(value));
    let weight = |(value, all): (&f64, &Tally)| {
        (value - if has_baseline { all.mean() } else { 0.0 }) / to_go.len() as f64
    };
    to_go.iter().flat_map(|returns| returns.iter().zip(&by_step).map(weight)).collect()
}
