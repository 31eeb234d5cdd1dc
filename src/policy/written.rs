//! The bundled policies that are written down, and not trained.

use super::{DeviationFunction, Head, MeanFunction, Policy};
use crate::env::{arm, gridworld, singlepath};
use crate::math::{Activation, Dense, Network, Standardiser};

const GAUSSIAN: Head = Head::Gaussian { mean: MeanFunction::Identity, std: DeviationFunction::Exp };

/// One layer. Each row is an output's bias, then its weights, of which the last zeros may be left out.
fn linear(inputs: usize, rows: &[&[f32]], head: Head) -> Policy {
    let weights = |row: &&[f32]| (1..=inputs).map(|input| row.get(input).copied().unwrap_or(0.0)).collect();
    let layer = Dense {
        weight: rows.iter().map(weights).collect(),
        bias: rows.iter().map(|row| row[0]).collect(),
        activation: Activation::Identity,
    };
    Policy::Neural(
        Network::new(Standardiser::identity(inputs), &[layer]).expect("the rows are equally long"),
        head,
    )
}

/// The evaluation policy in the code of Hanna, Niekum and Stone (2019). Their behaviour policy has half its logits.
pub fn gridworld() -> Policy {
    let row = |state| match gridworld::cell(state) {
        (1, 3) => vec![-20.0, 10.0, -20.0, 20.0],
        (_, 3) => vec![-20.0; 4],
        _ => vec![-20.0, -20.0, -20.0, 10.0],
    };
    Policy::from_logits(&(0..gridworld::SIDE * gridworld::SIDE).map(row).collect::<Vec<_>>())
        .expect("the logits are finite")
}

/// From the same paper.
pub fn singlepath() -> Policy {
    Policy::from_probabilities(&vec![vec![0.4, 0.6]; singlepath::END + 1]).expect("the rows add up to 1")
}

/// From the same paper's code, with the weights rounded.
pub fn lds() -> Policy {
    let first = [0.026, 1.961, 1.079, -1.768, -0.974, 0.714, -0.563, -0.138, -0.336];
    let second = [0.011, 1.710, -1.165, -0.576, -1.259, 1.195, -2.544, 0.638, -0.905];
    let log_deviation = [-std::f32::consts::LN_2];
    linear(8, &[&first, &second, &log_deviation, &log_deviation], GAUSSIAN)
}

/// Pushes along the velocity, or with probability 0.2 acts at random.
pub fn mountaincar() -> Policy {
    linear(2, &[&[0.0, 0.0, -1.0], &[0.0], &[0.0, 0.0, 1.0]], Head::Greedy { epsilon: 0.2 })
}

/// Asks for the goal, with some noise.
pub fn arm() -> Policy {
    linear(4, &[&[arm::GOAL[0] as f32], &[arm::GOAL[1] as f32], &[-1.0], &[-1.0]], GAUSSIAN)
}
