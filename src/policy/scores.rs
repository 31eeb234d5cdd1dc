//! S = Σ ∇θ log π_θ(a|s) at a fixed θ, for choosing the action that keeps it smallest.

use std::sync::Arc;

use super::{Actor, Diverged, Gradient, Policy};
use crate::env::Space;
use crate::math::NormedSum;

/// A policy and the sum of its scores so far.
#[derive(Clone, Debug)]
pub struct Scores {
    /// It must not be shifted.
    pub actor: Actor,
    sum: Sum,
}

#[derive(Clone, Debug)]
enum Sum {
    Table(Gradient),
    Network(NormedSum),
}

impl Scores {
    /// No scores yet.
    pub fn new(policy: &Arc<Policy>) -> Self {
        let sum = match &**policy {
            Policy::Tabular(_) => Sum::Table(Gradient::zeros(policy)),
            Policy::Neural(network, _) => {
                Sum::Network(NormedSum::new(network, matches!(policy.spaces().actions, Space::Discrete(_))))
            }
        };
        Self { actor: Actor::along_episodes(policy), sum }
    }

    /// Adds the score of an action.
    #[inline]
    pub fn add(&mut self, observation: &[f64], action: &[f64]) -> Result<(), Diverged> {
        match &mut self.sum {
            Sum::Table(sum) => self.actor.add_score(observation, action, 1.0, sum),
            Sum::Network(sum) => {
                self.actor
                    .differentiate(observation, action, 1.0)?
                    .inspect(|(network, pass)| sum.add(network, pass));
                Ok(())
            }
        }
    }

    /// ‖S + ∇θ log π_θ(action | observation)‖₁, less a term that is the same for every action.
    #[inline]
    pub fn norm_after(&mut self, observation: &[f64], action: &[f64]) -> Result<f64, Diverged> {
        let change = match &mut self.sum {
            Sum::Table(sum) => {
                // Only the action's own entry depends on the choice: it becomes x + 1 in place of x.
                let chances = self.actor.at(observation)?.probabilities().unwrap_or_default();
                let (state, action) = (observation[0] as usize, action[0] as usize);
                let x = sum.table[state * chances.len() + action] - chances[action];
                Some((2.0 * x + 1.0).clamp(-1.0, 1.0))
            }
            Sum::Network(sum) => {
                let passed = self.actor.differentiate(observation, action, 1.0)?;
                passed.map(|(network, pass)| sum.norm_change(network, pass).into())
            }
        };
        change.filter(|change| change.is_finite()).ok_or(Diverged)
    }
}
