//! A Gaussian π_D whose mean is linear in the observation, by least squares. Each deviation is its residuals' root mean square.

use std::sync::Arc;

use super::steps;
use crate::estimate::{Dataset, Episode};
use crate::math::{Regression, Tally};
use crate::policy::{Actor, Gaussian, Policy};

pub fn log_ratios(policy: &Policy, dataset: &Dataset, episodes: &[Episode]) -> Option<Vec<f64>> {
    let spaces = policy.spaces();
    let (features, targets) = (1 + spaces.observations.width(), spaces.actions.width());
    let numbers: Vec<_> = steps(episodes)
        .map(|index| dataset.step(index))
        .flat_map(|step| [&[1.0], step.observation, step.action])
        .flatten()
        .copied()
        .collect();
    let examples = || numbers.chunks(features + targets);
    let fitted = Regression::fit(examples(), features);
    let mut residuals = vec![Tally::default(); targets];
    for example in examples() {
        residuals
            .iter_mut()
            .zip(fitted.residuals(example))
            .for_each(|(tally, residual)| tally.push(residual));
    }
    let noise: Vec<_> = residuals.iter().map(|tally| Gaussian::centred(tally.root_mean_square())).collect();

    let (mut actor, mut log_ratios) = (Actor::new(&Arc::new(policy.clone())), vec![0.0; dataset.len()]);
    for (index, example) in steps(episodes).zip(examples()) {
        let empirical: f64 = noise
            .iter()
            .zip(fitted.residuals(example))
            .map(|(noise, residual)| noise.log_density(residual))
            .sum();
        log_ratios[index] =
            actor.at(&example[1..features]).ok()?.log_probability(&example[features..]) - empirical;
    }
    Some(log_ratios)
}
