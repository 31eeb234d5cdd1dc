//! Scores against central differences of a plain f64 forward pass that shares no code with the kernels.

use std::sync::Arc;

use proptest::prelude::*;
use rollout_lab::math::{Activation, Dense, Network, Purpose, Standardiser, Stream};
use rollout_lab::policy::{Actor, DeviationFunction, Gradient, Head, MeanFunction, Policy};

use crate::support::{assert_close, policy, seeded};

const HEADS: [Head; 3] = [
    Head::Softmax,
    Head::Gaussian { mean: MeanFunction::Tanh, std: DeviationFunction::Softplus },
    Head::Gaussian { mean: MeanFunction::Identity, std: DeviationFunction::Exp },
];

type Plain = (Standardiser, Vec<Dense>);

/// log π(action | input) at the parameters `from + share · (to − from)`.
fn log_probability(from: &Plain, to: &Plain, share: f64, head: Head, input: &[f64], action: &[f64]) -> f64 {
    let between = |from: f32, to: f32| f64::from(from) + share * (f64::from(to) - f64::from(from));
    let standardise =
        |(i, x)| x * between(from.0.scale[i], to.0.scale[i]) + between(from.0.shift[i], to.0.shift[i]);
    let mut units: Vec<f64> = input.iter().copied().enumerate().map(standardise).collect();
    for (from, to) in from.1.iter().zip(&to.1) {
        let unit = |row: usize| {
            let products =
                units.iter().enumerate().map(|(i, x)| x * between(from.weight[row][i], to.weight[row][i]));
            let sum = products.sum::<f64>() + between(from.bias[row], to.bias[row]);
            match from.activation {
                Activation::Relu => sum.max(0.0),
                Activation::Tanh => libm::tanh(sum),
                Activation::Identity => sum,
            }
        };
        units = (0..from.bias.len()).map(unit).collect();
    }
    let Head::Gaussian { mean, .. } = head else {
        return units[action[0] as usize] - libm::log(units.iter().map(|&logit| libm::exp(logit)).sum());
    };
    let coordinate = |(i, action): (usize, &f64)| {
        let (first, second) = (units[i], libm::exp(units[units.len() / 2 + i]));
        let (mean, deviation) = if mean == MeanFunction::Tanh {
            (libm::tanh(first), libm::log1p(second))
        } else {
            (first, second)
        };
        let z = (action - mean) / deviation;
        -0.5 * z * z - libm::log(deviation * std::f64::consts::TAU.sqrt())
    };
    action.iter().enumerate().map(coordinate).sum()
}

fn numbers((input, layers): &mut Plain) -> Vec<&mut f32> {
    let of_layers =
        layers.iter_mut().flat_map(|layer| layer.weight.iter_mut().flatten().chain(&mut layer.bias));
    input.scale.iter_mut().chain(&mut input.shift).chain(of_layers).collect()
}

fn plain(actor: &Actor) -> Plain {
    let Policy::Neural(network, _) = &**actor.policy() else { panic!("not a network") };
    network.to_dense()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_network_has_the_score_of_finite_differences(
        inputs in 1..20usize,
        hidden in prop::collection::vec((1..90usize, 0..3usize), 0..4),
        pairs in 1..10usize,
        head in prop::sample::select(&HEADS[..]),
        seed: u64,
    ) {
        let mut stream = Stream::new(seed, 0, 0, Purpose::Training);
        let widths: Vec<_> = hidden.iter().map(|(width, _)| *width).chain([2 * pairs]).collect();
        let mut base = Network::random(Standardiser::identity(inputs), &widths, &mut stream).to_dense();
        for (layer, (_, kind)) in base.1.iter_mut().zip(&hidden) {
            layer.activation = [Activation::Relu, Activation::Tanh, Activation::Identity][*kind];
        }
        let mut actor = Actor::new(&Arc::new(Policy::Neural(Network::new(base.0.clone(), &base.1).unwrap(), head)));
        let input: Vec<_> = (0..inputs).map(|_| stream.normal()).collect();
        let mut action = vec![0.0; actor.policy().spaces().actions.width()];
        actor.at(&input).unwrap().sample(&mut stream, &mut action);
        assert_close(actor.distribution().log_probability(&action), log_probability(&base, &base, 0.0, head, &input, &action), 1e-4);

        // Shifting by the score, and reading the weights back, shows the score in plain form.
        let mut score = Gradient::zeros(actor.policy());
        actor.add_score(&input, &action, 1.0, &mut score).unwrap();
        let mut shifted = actor.clone();
        shifted.shift(&score, 1.0).unwrap();
        let mut after = plain(&shifted);
        let count = numbers(&mut after).len();
        for index in (0..2 * inputs).chain((0..40).map(|_| stream.index(count))).chain([count - 1]) {
            let mut nudged = base.clone();
            let before = std::mem::replace(numbers(&mut nudged)[index], 4.0);
            let at = |step: f64| log_probability(&base, &nudged, step / (4.0 - f64::from(before)), head, &input, &action);
            let slope = (at(1e-7) - at(-1e-7)) / 2e-7;
            assert_close(f64::from(*numbers(&mut after)[index] - before), slope, 1e-4 * slope.abs().max(0.1));
        }

        let tilted = actor.tilted(&input, &score, -0.01).unwrap().log_probability(&action);
        assert_close(tilted, log_probability(&base, &after, -0.01, head, &input, &action), 1e-4 * tilted.abs().max(1.0));
    }
}

#[test]
fn a_quick_sample_is_the_action_that_the_distribution_gives() {
    let mut stream = Stream::new(0, 0, 0, Purpose::Training);
    let network = Network::random(Standardiser::identity(2), &[8, 2], &mut stream);
    let policy = Arc::new(Policy::Neural(network, Head::Softmax));
    let (mut quick, mut plain, mut tilt) =
        (Actor::new(&policy), Actor::new(&policy), Gradient::zeros(&policy));
    plain.add_score(&[1.0, 2.0], &[1.0], 1.0, &mut tilt).unwrap();
    for step in 0..30_000 {
        // The largest inputs give logits so far apart that a probability is 0.
        let input = [stream.normal() * [1.0, 10.0, 1e5][step % 3], stream.normal()];
        let (tilt, mut ours, mut theirs) = ((step % 2 == 0).then_some((&tilt, -0.5)), [0.0], [0.0]);
        quick.sample(&input, tilt, &mut stream.clone(), &mut ours).unwrap();
        match tilt {
            Some((direction, scale)) => plain.tilted(&input, direction, scale),
            None => plain.at(&input),
        }
        .unwrap()
        .sample(&mut stream, &mut theirs);
        assert_eq!((ours, &quick.sampled()), (theirs, plain.distribution()));
        assert_eq!(quick.at(&input), plain.at(&input));
    }
    assert!(quick.sample(&[f64::NAN, 0.0], None, &mut stream, &mut [0.0]).is_err());
}

#[test]
fn a_table_has_the_score_of_finite_differences() {
    let mut actor = Actor::new(&Arc::new(policy(r#""logits": [[0, 0, 0], [0.3, -1, 2]]"#)));
    let mut score = Gradient::zeros(actor.policy());
    actor.add_score(&[1.0], &[2.0], 1.0, &mut score).unwrap();
    for index in 0..6 {
        let mut direction = Gradient::zeros(actor.policy());
        direction.table[index] = 1.0;
        let mut at = |step| actor.tilted(&[1.0], &direction, step).unwrap().log_probability(&[2.0]);
        assert_close(score.table[index], (at(1e-6) - at(-1e-6)) / 2e-6, 1e-8);
    }
}
