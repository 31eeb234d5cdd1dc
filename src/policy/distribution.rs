//! A policy's distribution over actions in one state.

use super::{Categorical, Gaussian, Head};
use crate::env::Space;
use crate::math::Stream;

/// A policy's numbers overflowed, so that it has no distribution to act from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the policy's output is not a finite number")]
pub struct Diverged;

/// A distribution over actions.
#[derive(Clone, Debug, PartialEq)]
pub enum Distribution {
    /// Over finitely many.
    Categorical(Categorical),
    /// Over real vectors, each coordinate independent.
    Gaussian(Vec<Gaussian>),
}

impl Distribution {
    pub(super) fn over(actions: Space) -> Self {
        match actions {
            Space::Discrete(count) => Self::Categorical(Categorical::uniform(count)),
            Space::Continuous(width) => Self::Gaussian(vec![Gaussian::default(); width]),
        }
    }

    /// Becomes the distribution that `head` reads from a network's output.
    #[inline]
    pub(super) fn read(&mut self, head: Head, output: &[f32]) -> Result<(), Diverged> {
        match (self, head) {
            (Self::Categorical(categorical), _) => categorical.update(|action, _| f64::from(output[action])),
            (Self::Gaussian(coordinates), Head::Gaussian { mean, std }) => {
                let (means, deviations) = output.split_at(coordinates.len());
                for (coordinate, (&first, &second)) in
                    coordinates.iter_mut().zip(means.iter().zip(deviations))
                {
                    *coordinate = Gaussian::new([first.into(), second.into()], mean, std)?;
                }
                Ok(())
            }
            (Self::Gaussian(_), Head::Softmax) => unreachable!("a softmax head has discrete actions"),
        }
    }

    /// Writes a sampled action. It takes one draw for each coordinate, whatever the distribution, so that
    /// collectors that share a stream stay in step.
    #[inline]
    pub fn sample(&self, noise: &mut Stream, action: &mut [f64]) {
        match self {
            Self::Categorical(categorical) => action[0] = categorical.sample(noise.uniform()) as f64,
            Self::Gaussian(coordinates) => {
                for (action, coordinate) in action.iter_mut().zip(coordinates) {
                    *action = coordinate.at(noise.normal());
                }
            }
        }
    }

    /// The logarithm of an action's probability, or of its density.
    pub fn log_probability(&self, action: &[f64]) -> f64 {
        match self {
            Self::Categorical(categorical) => categorical.log_probability(action[0] as usize),
            Self::Gaussian(coordinates) => coordinates
                .iter()
                .zip(action)
                .map(|(coordinate, &action)| coordinate.log_density(action))
                .sum(),
        }
    }

    /// Writes `weight` times the derivative of log π(action) by each logit or network output.
    #[inline]
    pub(super) fn score(&self, action: &[f64], weight: f64, out: &mut [f64]) {
        match self {
            Self::Categorical(categorical) => {
                out.iter_mut()
                    .zip(categorical.score(action[0] as usize))
                    .for_each(|(out, score)| *out = weight * score);
            }
            Self::Gaussian(coordinates) => {
                for (index, coordinate) in coordinates.iter().enumerate() {
                    [out[index], out[coordinates.len() + index]] =
                        coordinate.score(action[index]).map(|score| weight * score);
                }
            }
        }
    }
}
