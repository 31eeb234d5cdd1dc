//! Tabular and neural policies, their file format and their training.

mod actor;
pub mod bundled;
mod categorical;
mod distribution;
mod file;
mod gaussian;
mod gradient;
mod learner;
mod rollouts;
mod scores;
mod starts;
pub mod train;
mod written;

pub use actor::Actor;
pub use categorical::Categorical;
pub use distribution::{Distribution, Diverged};
pub use file::{MAX_FILE_BYTES, MAX_PARAMETERS, PolicyError};
pub use gaussian::{DeviationFunction, Gaussian, MeanFunction};
pub use gradient::Gradient;
pub use learner::{Learner, returns_to_go, step_weights};
pub use rollouts::{Rollouts, play_episode};
pub use scores::Scores;
use serde::{Deserialize, Serialize};
pub use starts::Starts;

use crate::env::{Space, Spaces};
use crate::math::Network;

/// A stochastic policy.
#[derive(Clone, Debug, PartialEq)]
pub enum Policy {
    /// A softmax over one logit for each state and action: one row a state.
    Tabular(Vec<Categorical>),
    /// A network, and the head that reads its output as a distribution.
    Neural(Network, Head),
}

/// How a network's output becomes a distribution over actions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Head {
    /// One logit for each action.
    Softmax,
    /// One value for each action. The first of the best is taken, unless a uniformly random one takes its place.
    Greedy {
        /// The chance of that.
        epsilon: f64,
    },
    /// The means of independent Gaussians, then their deviations.
    Gaussian {
        /// Applied to the first half of the output.
        mean: MeanFunction,
        /// Applied to the second half.
        std: DeviationFunction,
    },
}

/// The logit of each action under [`Head::Greedy`], given the network's `values`.
pub(crate) fn greedy_logits(values: &[f32], epsilon: f64) -> impl Fn(usize) -> f64 + use<> {
    let best =
        (0..values.len()).fold(0, |best, action| if values[action] > values[best] { action } else { best });
    let by_chance =
        if values.iter().all(|value| value.is_finite()) { epsilon / values.len() as f64 } else { f64::NAN };
    let [other, own] = [by_chance, by_chance + 1.0 - epsilon].map(libm::log);
    move |action| if action == best { own } else { other }
}

impl Policy {
    /// The tabular policy that takes every action as often.
    pub fn uniform(states: usize, actions: usize) -> Self {
        Self::Tabular(vec![Categorical::uniform(actions); states])
    }

    /// What it reads and returns.
    pub fn spaces(&self) -> Spaces {
        match self {
            Self::Tabular(rows) => Spaces {
                observations: Space::Discrete(rows.len()),
                actions: Space::Discrete(rows.first().map_or(0, |row| row.probabilities().len())),
            },
            Self::Neural(network, head) => Spaces {
                observations: Space::Continuous(network.inputs()),
                actions: match head {
                    Head::Softmax | Head::Greedy { .. } => Space::Discrete(network.outputs()),
                    Head::Gaussian { .. } => Space::Continuous(network.outputs() / 2),
                },
            },
        }
    }

    /// π(action | state) as a function, if it is tabular.
    pub fn chances(&self) -> Option<impl Fn(usize, usize) -> f64 + Copy> {
        let Self::Tabular(rows) = self else { return None };
        Some(|state: usize, action: usize| rows[state].probabilities()[action])
    }

    /// Names its numbers: two files with one hash hold the same policy.
    pub fn hash(&self) -> u64 {
        twox_hash::XxHash64::oneshot(0, self.to_json(None).as_bytes())
    }

    /// The length of θ.
    pub fn parameter_count(&self) -> usize {
        match self {
            Self::Tabular(rows) => rows.iter().map(|row| row.probabilities().len()).sum(),
            Self::Neural(network, _) => network.parameter_count(),
        }
    }
}
