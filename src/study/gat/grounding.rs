//! The action transformer â = α·h(s, f(s, a)) + (1 − α)·a, and a simulator that takes it.
//!
//! f predicts the real change of state. h gives the simulated action that makes a change. Both are linear in the action
//! or the change, and in powers of each of the state's coordinates.

use std::sync::Arc;

use crate::env::{Domain, Feedback, Spaces, Transition};
use crate::math::{Regression, Stream, Tally, dot};

const DEGREE: usize = 5;
const MOST_COORDINATES: usize = 4;
const MOST_ACTIONS: usize = 2;
/// A step whose error is this many times the usual one has hit a wall or a limit, and the fit is repeated without it.
const OUTLIER: f64 = 3.0;
const REFITS: usize = 3;

/// What a simulator takes in place of an action.
#[derive(Clone, Debug)]
pub struct Transformer {
    /// The range of each coordinate in the data. Powers are not carried beyond it.
    ranges: Vec<(f64, f64)>,
    /// â, from the features and a.
    map: Regression,
}

impl Transformer {
    /// Fits f to real steps, and h to the simulator's steps from the same states, with random actions within `limit`.
    pub fn fit(
        real: &[Transition],
        simulator: &dyn Domain,
        limit: f64,
        alpha: f64,
        stream: &mut Stream,
    ) -> Self {
        let range = |axis: usize| {
            real.iter()
                .map(|step| step.observation[axis])
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let ranges: Vec<_> = (0..real[0].observation.len()).map(range).collect();
        let (features, actions) = (1 + DEGREE * ranges.len(), real[0].action.len());
        let (mut forwards, mut backwards, mut next) = (Vec::new(), Vec::new(), vec![0.0; ranges.len()]);
        for Transition { observation: state, action, next_observation, .. } in real {
            let mut powers = vec![0.0; features];
            write_features(&ranges, state, &mut powers);
            let change =
                |next: &[f64]| next.iter().zip(state).map(|(next, state)| next - state).collect::<Vec<_>>();
            forwards.push([&powers[..], action, &change(next_observation)].concat());
            let tried: Vec<_> = action.iter().map(|_| stream.between(-limit, limit)).collect();
            simulator.step(state, &tried, &mut next, stream);
            backwards.push([powers, change(&next), tried].concat());
        }
        let (forward, inverse) =
            (robust(forwards, features + actions), robust(backwards, features + ranges.len()));

        let compose = |(action, weights): (usize, &Vec<f64>)| {
            let (direct, by_change) = weights.split_at(features);
            let weight = |input: usize| {
                let through: f64 = by_change
                    .iter()
                    .zip(&forward.weights)
                    .map(|(factor, change)| factor * change[input])
                    .sum();
                alpha * (direct.get(input).unwrap_or(&0.0) + through)
                    + (1.0 - alpha) * f64::from(input == features + action)
            };
            (0..features + actions).map(weight).collect()
        };
        Self {
            ranges,
            map: Regression { weights: inverse.weights.iter().enumerate().map(compose).collect() },
        }
    }

    /// Writes â.
    pub fn transform(&self, state: &[f64], action: &[f64], transformed: &mut [f64]) {
        let (mut powers, features) = ([0.0; 1 + DEGREE * MOST_COORDINATES], 1 + DEGREE * state.len());
        write_features(&self.ranges, state, &mut powers);
        for (transformed, weights) in transformed.iter_mut().zip(&self.map.weights) {
            *transformed = dot(&weights[..features], &powers) + dot(&weights[features..], action);
        }
    }
}

fn write_features(ranges: &[(f64, f64)], state: &[f64], features: &mut [f64]) {
    features[0] = 1.0;
    for ((value, (low, high)), powers) in state.iter().zip(ranges).zip(features[1..].chunks_mut(DEGREE)) {
        powers[0] = (2.0 * value - low - high) / (high - low).max(1e-9);
        let (within, mut power) = (powers[0].clamp(-1.0, 1.0), powers[0].clamp(-1.0, 1.0));
        for higher in &mut powers[1..] {
            power *= within;
            *higher = power;
        }
    }
}

fn robust(mut examples: Vec<Vec<f64>>, features: usize) -> Regression {
    let fit = |examples: &[Vec<f64>]| Regression::fit(examples.iter().map(Vec::as_slice), features);
    for _ in 0..REFITS {
        let fitted = fit(&examples);
        let mut errors = vec![Tally::default(); fitted.weights.len()];
        examples.iter().for_each(|example| {
            errors.iter_mut().zip(fitted.residuals(example)).for_each(|(errors, error)| errors.push(error))
        });
        let is_outlier = |example: &[f64]| {
            fitted
                .residuals(example)
                .zip(&errors)
                .any(|(error, usual)| error.abs() > OUTLIER * usual.root_mean_square())
        };
        examples.retain(|example| !is_outlier(example));
    }
    fit(&examples)
}

/// A simulator whose actions are transformed, or made noisy. It charges for the action that was asked for.
pub struct Altered {
    /// The raw simulator.
    pub simulator: Arc<dyn Domain>,
    /// What replaces an action.
    pub transformer: Option<Transformer>,
    /// The deviation of the noise that is added to it.
    pub noise: f64,
    /// The part of a step's cost that follows from the action alone.
    pub effort: fn(&[f64]) -> f64,
}

impl Domain for Altered {
    fn spaces(&self) -> Spaces {
        self.simulator.spaces()
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        self.simulator.reset(state, noise);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback {
        let taken = &mut [0.0; MOST_ACTIONS][..action.len()];
        match &self.transformer {
            Some(transformer) => transformer.transform(state, action, taken),
            None => taken
                .iter_mut()
                .zip(action)
                .for_each(|(taken, action)| *taken = action + self.noise * noise.normal()),
        }
        let feedback = self.simulator.step(state, taken, next, noise);
        Feedback { reward: feedback.reward + ((self.effort)(taken) - (self.effort)(action)), ..feedback }
    }
}
