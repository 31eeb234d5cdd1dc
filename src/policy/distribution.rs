//! A policy's distribution over actions in one state.

use super::{Categorical, Gaussian, Head};
use crate::env::Space;
use crate::math::{Stream, normal_quantile};

/// π all but never acts beyond this many deviations, and a polynomial of a wild action would swamp a fit.
const FURTHEST_Z: f64 = 6.0;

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
    pub(crate) fn over(actions: Space) -> Self {
        match actions {
            Space::Discrete(count) => Self::Categorical(Categorical::uniform(count)),
            Space::Continuous(width) => Self::Gaussian(vec![Gaussian::default(); width]),
        }
    }

    /// Becomes the distribution that `head` reads from a network's output.
    #[inline]
    pub(crate) fn read(&mut self, head: Head, output: &[f32]) -> Result<(), Diverged> {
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
        self.invert(|| noise.uniform(), action);
    }

    /// Writes the action at the quantiles that `uniform` gives, one for each coordinate.
    #[inline]
    pub fn invert(&self, mut uniform: impl FnMut() -> f64, action: &mut [f64]) {
        match self {
            Self::Categorical(categorical) => action[0] = categorical.sample(uniform()) as f64,
            Self::Gaussian(coordinates) => {
                for (action, coordinate) in action.iter_mut().zip(coordinates) {
                    *action = coordinate.at(normal_quantile(uniform()));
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

    /// Becomes `other`, mixed with a share `delta` of uniform actions or with 1 + `delta` times its deviation.
    pub(crate) fn widen(&mut self, other: &Self, delta: f64) -> Result<(), Diverged> {
        match (self, other) {
            (Self::Categorical(ours), Self::Categorical(theirs)) => {
                let (chances, uniform) = (theirs.probabilities(), 1.0 / theirs.probabilities().len() as f64);
                ours.update(|action, _| libm::log((1.0 - delta) * chances[action] + delta * uniform))
            }
            (Self::Gaussian(ours), Self::Gaussian(theirs)) => {
                ours.clone_from(theirs);
                ours.iter_mut().for_each(|coordinate| coordinate.deviation *= 1.0 + delta);
                Ok(())
            }
            _ => unreachable!("both are over one domain's actions"),
        }
    }

    /// How many deviations each coordinate of a continuous action lies above its mean.
    pub(crate) fn standardised(&self, action: &[f64]) -> impl Iterator<Item = f64> {
        let coordinates = if let Self::Gaussian(coordinates) = self { &coordinates[..] } else { &[] };
        coordinates
            .iter()
            .zip(action)
            .map(|(coordinate, action)| (action - coordinate.mean) / coordinate.deviation)
    }

    /// Appends functions of `action` whose mean under this distribution is 0: an indicator less its chance for all
    /// actions but the last, or the first two Hermite polynomials of each standardised coordinate.
    pub(crate) fn push_centred_basis(&self, action: &[f64], basis: &mut Vec<f32>) {
        match self {
            Self::Categorical(categorical) => {
                let all_but_last =
                    categorical.score(action[0] as usize).take(categorical.probabilities().len() - 1);
                basis.extend(all_but_last.map(|term| term as f32));
            }
            Self::Gaussian(_) => basis.extend(self.standardised(action).flat_map(|z| {
                let z = z.clamp(-FURTHEST_Z, FURTHEST_Z) as f32;
                [z, (z * z - 1.0) / 2.0]
            })),
        }
    }

    /// The Fisher information of one logit or network output.
    pub(crate) fn information(&self, output: usize) -> f64 {
        match self {
            Self::Categorical(categorical) => {
                categorical.probabilities()[output] * (1.0 - categorical.probabilities()[output])
            }
            Self::Gaussian(coordinates) => {
                coordinates[output % coordinates.len()].information()[output / coordinates.len()]
            }
        }
    }

    /// Writes `weight` times the derivative of log π(action) by each logit or network output.
    #[inline]
    pub(crate) fn score(&self, action: &[f64], weight: f64, out: &mut [f64]) {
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
