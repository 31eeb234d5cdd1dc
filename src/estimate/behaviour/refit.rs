//! π_D as π with its last layer refitted, under a light pull towards π's own weights that keeps the fit finite on
//! few steps.
//!
//! A Gaussian ROS can spend an early episode far wider or far narrower than π. One policy fitted to all would give
//! such an episode nearly all the weight, so it is fitted apart, by scaling π's deviation.

use super::push_output;
use crate::estimate::{Dataset, Episode};
use crate::math::{Evaluation, Factored, Network, OuterSum, Pass, Rows, Tally, maximise};
use crate::policy::{Distribution, Head, Policy};

/// The precision of a normal prior on the change of each weight.
const PULL: f64 = 1.0;
/// In nats over the whole dataset: the fit stops within about a twentieth of a standard error.
const TOLERANCE: f64 = 1e-3;
/// The curvature only steers the search, so a sample of this many steps will do.
const CURVATURE_STEPS: usize = 8192;

/// An episode is fitted apart if that gains this many nats over both π's spread and the data's usual one. π's own
/// episodes do so about once in a million.
const APART: f64 = 12.0;

pub fn log_ratios(policy: &Policy, dataset: &Dataset, episodes: &[Episode]) -> Option<Vec<f64>> {
    let Policy::Neural(network, head) = policy else { unreachable!("a table is counted") };
    Refit::new(network, *head, Distribution::over(policy.spaces().actions), dataset, episodes).log_ratios()
}

/// π's output and last hidden layer at every step. π_D adds a linear function of the latter to the former.
struct Refit<'a> {
    dataset: &'a Dataset,
    episodes: &'a [Episode],
    head: Head,
    distribution: Distribution,
    features: Rows,
    outputs: Vec<f32>,
    /// Of a step's features, of its outputs, and of the outputs that are refitted.
    widths: (usize, usize, usize),
    /// For each episode, the mean square of its standardised actions if it is fitted apart.
    apart: Vec<Option<f64>>,
}

impl<'a> Refit<'a> {
    fn new(
        network: &Network,
        head: Head,
        distribution: Distribution,
        dataset: &'a Dataset,
        episodes: &'a [Episode],
    ) -> Self {
        let (mut pass, is_discrete) =
            (Pass::new(network), matches!(distribution, Distribution::Categorical(_)));
        // A softmax ignores a shift of all its logits, so the last stays as it is.
        let widths =
            (network.feature_count() + 1, network.outputs(), network.outputs() - usize::from(is_discrete));
        let (mut features, mut outputs) =
            (Rows::zeros(dataset.len(), widths.0), Vec::with_capacity(dataset.len() * widths.1));
        for (index, step) in dataset.steps().enumerate() {
            push_output(head, pass.forward(network, step.observation), &mut outputs);
            let row = features.row_mut(index);
            row[..widths.0 - 1].copy_from_slice(pass.features());
            row[widths.0 - 1] = 1.0;
        }
        Self { dataset, episodes, head, distribution, features, outputs, widths, apart: Vec::new() }
    }

    fn log_ratios(&mut self) -> Option<Vec<f64>> {
        self.apart = self.fit_strays()?;
        let (curvatures, (features, _, refitted)) = (self.curvatures()?, self.widths);
        let precondition = |gradient: &[f64]| {
            curvatures
                .iter()
                .zip(gradient.chunks(features))
                .flat_map(|(curvature, part)| curvature.solve(part))
                .collect()
        };
        let mut under_policy = None;
        let fitted = maximise(refitted * features, TOLERANCE, precondition, |change| {
            self.likelihood(change)
                .inspect(|first| _ = under_policy.get_or_insert_with(|| first.detail.clone()))
        })?;
        let mut log_ratios: Vec<_> = under_policy?
            .into_iter()
            .zip(fitted.detail)
            .map(|(policy, empirical)| policy - empirical)
            .collect();
        for (episode, spread) in self.episodes.iter().zip(self.apart.clone()) {
            let Some(spread) = spread else { continue };
            for index in episode.steps.clone() {
                let squares = self.squares(index)?;
                log_ratios[index] =
                    squares.map(|square| (libm::log(spread) + square / spread - square) / 2.0).sum();
            }
        }
        Some(log_ratios)
    }

    /// The square of each coordinate of a step's action, standardised by π.
    fn squares(&mut self, index: usize) -> Option<impl Iterator<Item = f64>> {
        self.distribution.read(self.head, &self.outputs[index * self.widths.1..][..self.widths.1]).ok()?;
        Some(self.distribution.standardised(self.dataset.step(index).action).map(|z| z * z))
    }

    /// If n standardised actions have the mean square v, the best scaling gives the log-weight n·(1 + log v − v)/2.
    fn fit_strays(&mut self) -> Option<Vec<Option<f64>>> {
        if let Distribution::Categorical(_) = self.distribution {
            return Some(vec![None; self.episodes.len()]);
        }
        let mut episodes = Vec::new();
        for episode in self.episodes {
            let mut squares = Tally::default();
            for index in episode.steps.clone() {
                self.squares(index)?.for_each(|square| squares.push(square));
            }
            episodes.push((squares.count() as f64, squares.mean().max(f64::MIN_POSITIVE)));
        }
        let mut spreads: Vec<_> = episodes.iter().map(|(_, spread)| *spread).collect();
        let usual = *spreads.select_nth_unstable_by(episodes.len() / 2, f64::total_cmp).1;
        let log_weight = |count: f64, spread: f64| count * (1.0 + libm::log(spread) - spread) / 2.0;
        let apart = |&(count, spread): &(f64, f64)| {
            (log_weight(count, spread).max(log_weight(count, spread / usual)) < -APART).then_some(spread)
        };
        Some(episodes.iter().map(apart).collect())
    }

    /// The Fisher information of each refitted output's weights, at π.
    fn curvatures(&mut self) -> Option<Vec<Factored>> {
        let (features, outputs, refitted) = self.widths;
        let stride = self.dataset.len().div_ceil(CURVATURE_STEPS);
        let mut sums: Vec<_> = (0..refitted).map(|_| OuterSum::new(features, features)).collect();
        for index in (0..self.dataset.len()).step_by(stride) {
            self.distribution.read(self.head, &self.outputs[index * outputs..][..outputs]).ok()?;
            for (output, sum) in sums.iter_mut().enumerate() {
                let weight = (stride as f64 * self.distribution.information(output)) as f32;
                sum.add(
                    self.features.row(index).iter().map(|feature| weight * feature),
                    &self.features,
                    index,
                );
            }
        }
        Some(sums.into_iter().map(|sum| Factored::new(&sum.finish(), PULL)).collect())
    }

    /// The penalised log-likelihood after a change of the weights, with each step's log-probability.
    fn likelihood(&mut self, change: &[f64]) -> Option<Evaluation<Vec<f64>>> {
        let (features, outputs, refitted) = self.widths;
        let (weights, mut gradient) = (Rows::from_flat(change, features), OuterSum::new(refitted, features));
        let (mut output, mut score, mut steps) =
            (vec![0.0; outputs], vec![0.0; outputs], vec![0.0; self.dataset.len()]);
        for (episode, apart) in self.episodes.iter().zip(&self.apart) {
            for index in episode.steps.clone().filter(|_| apart.is_none()) {
                output[outputs - 1] = 0.0;
                weights.multiply(&self.features, index, &mut output[..refitted]);
                output
                    .iter_mut()
                    .zip(&self.outputs[index * outputs..])
                    .for_each(|(output, base)| *output += base);
                self.distribution.read(self.head, &output).ok()?;
                let action = self.dataset.step(index).action;
                steps[index] = self.distribution.log_probability(action);
                self.distribution.score(action, 1.0, &mut score);
                gradient.add(score[..refitted].iter().map(|&score| score as f32), &self.features, index);
            }
        }
        let value =
            steps.iter().sum::<f64>() - PULL / 2.0 * change.iter().map(|change| change * change).sum::<f64>();
        let gradient: Vec<_> =
            gradient.finish().iter().zip(change).map(|(slope, change)| slope - PULL * change).collect();
        (value + gradient.iter().sum::<f64>()).is_finite().then_some(Evaluation {
            value,
            gradient,
            detail: steps,
        })
    }
}
