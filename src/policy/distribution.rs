//! A policy's distribution over actions in one state.

use std::sync::LazyLock;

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
            (Self::Gaussian(_), _) => unreachable!("the other heads have discrete actions"),
        }
    }

    /// Writes a sampled action. It takes one draw for each coordinate, whatever the distribution, so that
    /// collectors that share a stream stay in step.
    #[inline]
    pub fn sample(&self, noise: &mut Stream, action: &mut [f64]) {
        action.fill_with(|| noise.uniform());
        self.invert(action);
    }

    /// Turns a number between 0 and 1 for each coordinate, in place, into the action at those quantiles.
    #[inline]
    pub fn invert(&self, action: &mut [f64]) {
        match self {
            Self::Categorical(categorical) => action[0] = categorical.sample(action[0]) as f64,
            Self::Gaussian(coordinates) => {
                for (action, coordinate) in action.iter_mut().zip(coordinates) {
                    *action = coordinate.at(normal_quantile(*action));
                }
            }
        }
    }

    /// How much more the upper half of the quantiles `[low, high]` has than their whole, on average, of each of: the
    /// indicators of all actions but the last, or z and z²/√2 for a standardised coordinate z, whose halves are whole eighths.
    pub(crate) fn contrast_halves(&self, [low, high]: [f64; 2], contrasts: &mut Vec<f64>) {
        let middle = low.midpoint(high);
        contrasts.clear();
        if let Self::Categorical(categorical) = self {
            let halves = categorical.confined([low, middle]).zip(categorical.confined([middle, high]));
            contrasts.extend(halves.map(|(lower, upper)| (upper - lower) / 2.0));
            contrasts.pop();
            return;
        }
        static EIGHTHS: LazyLock<[[f64; 2]; 9]> =
            LazyLock::new(|| std::array::from_fn(|eighths| normal_integrals(eighths as f64 / 8.0)));
        let [low_end, centre, high_end] =
            [low, middle, high].map(|quantile| EIGHTHS[(8.0 * quantile) as usize]);
        contrasts
            .extend([0, 1].map(|term| (high_end[term] - 2.0 * centre[term] + low_end[term]) / (high - low)));
    }

    /// Each action's probability, if they are discrete.
    pub fn probabilities(&self) -> Option<&[f64]> {
        if let Self::Categorical(categorical) = self { Some(categorical.probabilities()) } else { None }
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

    /// Becomes `other`, with its logits times `factor` or its deviation times that. It keeps the same possible actions.
    pub(crate) fn scale(&mut self, other: &Self, factor: f64) -> Result<(), Diverged> {
        match (self, other) {
            (Self::Categorical(ours), Self::Categorical(theirs)) => ours.update(|action, _| {
                Some(theirs.logits()[action])
                    .filter(|logit| logit.is_finite())
                    .map_or(f64::NEG_INFINITY, |logit| factor * logit)
            }),
            (ours, _) => ours.widen(other, factor - 1.0),
        }
    }

    /// The mean of an action's first coordinate, or of its index.
    pub(crate) fn mean(&self) -> f64 {
        match self {
            Self::Categorical(categorical) => (0..)
                .zip(categorical.probabilities())
                .map(|(action, chance)| f64::from(action) * chance)
                .sum(),
            Self::Gaussian(coordinates) => coordinates[0].mean,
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
    /// actions but the last, or the Hermite polynomials Heₖ/k! of each standardised coordinate, up to `degree`.
    pub(crate) fn push_centred_basis(&self, action: &[f64], degree: usize, basis: &mut Vec<f32>) {
        if let Self::Categorical(categorical) = self {
            let all_but_last =
                categorical.score(action[0] as usize).take(categorical.probabilities().len() - 1);
            basis.extend(all_but_last.map(|term| term as f32));
        }
        for z in self.standardised(action).map(|z| z.clamp(-FURTHEST_Z, FURTHEST_Z) as f32) {
            let (mut below, mut term) = (1.0, z);
            for order in 1..=degree {
                basis.push(term);
                (below, term) = (term, (z * term - below) / (order + 1) as f32);
            }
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

/// The integrals of z and of (z² − 1)/√2 over the quantiles of a standard normal z up to `probability`.
fn normal_integrals(probability: f64) -> [f64; 2] {
    if probability <= 0.0 || probability >= 1.0 {
        return [0.0; 2];
    }
    let z = normal_quantile(probability);
    let density = libm::exp(-z * z / 2.0) / std::f64::consts::TAU.sqrt();
    [-density, -z * density / std::f64::consts::SQRT_2]
}
