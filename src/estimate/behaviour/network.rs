//! π_D as a ReLU network of the state whose outputs are added to π's, and start at 0.
//!
//! A network that is trained for long learns each episode by heart, and gives it no weight. So some episodes are held
//! out, and never weighted: training stops at the round that makes those most likely.

use super::{push_output, steps};
use crate::estimate::{Dataset, Episode};
use crate::math::{Pass, Trainer};
use crate::policy::{Distribution, Policy};

const WIDTH: usize = 64;
const LEARNING_RATE: f32 = 1e-3;
/// One episode in this many is held out.
const HELD_OUT: usize = 6;
/// A round draws as many examples as there are steps, within these bounds.
const ROUND: (usize, usize) = (1000, 50_000);
const MOST_ROUNDS: usize = 30;
/// Rounds without a gain, before it stops.
const PATIENCE: usize = 3;

/// Takes the held-out ones from `episodes`.
pub fn log_ratios(
    policy: &Policy,
    dataset: &Dataset,
    episodes: &mut Vec<Episode>,
    layers: usize,
) -> Option<Vec<f64>> {
    let Policy::Neural(network, head) = policy else { unreachable!("a table is counted") };
    let mut numbers = 1..;
    let held_out: Vec<_> =
        episodes.extract_if(.., |_| numbers.next().is_some_and(|number| number % HELD_OUT == 0)).collect();
    let (mut pass, mut own) = (Pass::new(network), Vec::new());
    dataset.steps().for_each(|step| push_output(*head, pass.forward(network, step.observation), &mut own));
    let inputs: Vec<_> = dataset.steps().flat_map(|step| step.observation).copied().collect();

    let (outputs, mut stream) = (network.outputs(), dataset.stream());
    let widths: Vec<_> = std::iter::repeat_n(WIDTH, layers).chain([outputs]).collect();
    let mut trainer = Trainer::new(&inputs, network.inputs(), &widths, &mut stream);
    trainer.silence();
    let (mut distribution, mut sum) = (Distribution::over(policy.spaces().actions), vec![0.0; outputs]);
    let mut read = |index: usize, change: &[f32], distribution: &mut Distribution| {
        sum.iter_mut()
            .zip(&own[index * outputs..])
            .zip(change)
            .for_each(|((sum, own), change)| *sum = own + change);
        distribution.read(*head, &sum).ok()
    };

    let training: Vec<_> = steps(episodes).collect();
    let (mut first, mut best, mut best_fit, mut stale) = (None, Vec::new(), f64::NEG_INFINITY, 0);
    for _ in 0..MOST_ROUNDS {
        let log_probabilities = dataset.steps().enumerate().map(|(index, step)| {
            read(index, trainer.predict(step.observation).output(), &mut distribution)?;
            Some(distribution.log_probability(step.action))
        });
        let Some(log_probabilities) = log_probabilities.collect::<Option<Vec<_>>>() else { break };
        first.get_or_insert_with(|| log_probabilities.clone());
        match steps(&held_out).map(|index| log_probabilities[index]).sum::<f64>() {
            fit if fit > best_fit || best.is_empty() => (best, best_fit, stale) = (log_probabilities, fit, 0),
            _ if stale + 1 == PATIENCE => break,
            _ => stale += 1,
        }
        let pick = || [training[stream.index(training.len())]; 2].into();
        trainer.fit(
            &inputs,
            training.len().clamp(ROUND.0, ROUND.1),
            LEARNING_RATE,
            pick,
            |index, change, slope| match read(index, change, &mut distribution) {
                Some(()) => distribution.score(dataset.step(index).action, -1.0, slope),
                None => slope.fill(0.0),
            },
        );
    }
    Some(first?.iter().zip(best).map(|(policy, empirical)| policy - empirical).collect())
}
