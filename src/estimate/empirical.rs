//! π_D, the maximum-likelihood policy of the finished episodes.
//!
//! For a table it is the counts. For a network it is π with its last layer refitted, under a light pull
//! towards π's own weights that keeps the fit finite on few steps.
//!
//! A Gaussian ROS can spend an early episode far wider or far narrower than π. One policy fitted to all would give
//! such an episode nearly all the weight, so it is fitted apart, by scaling π's deviation.

use super::{Dataset, Missing};
use crate::math::{Evaluation, Factored, Network, OuterSum, Pass, Rows, Tally, maximise};
use crate::policy::{Categorical, Distribution, Head, Policy, greedy_logits};

/// The precision of a normal prior on the change of each weight.
const PULL: f64 = 1.0;
/// In nats over the whole dataset: the fit stops within about a twentieth of a standard error.
const TOLERANCE: f64 = 1e-3;
/// The curvature only steers the search, so a sample of this many steps will do.
const CURVATURE_STEPS: usize = 8192;

/// An episode is fitted apart if that gains this many nats over both π's spread and the data's usual one. π's own
/// episodes do so about once in a million.
const APART: f64 = 12.0;

pub(super) fn log_weights(policy: &Policy, dataset: &Dataset) -> Result<Vec<f64>, Missing> {
    if dataset.finished().next().is_none() {
        return Err(Missing::NoEpisode);
    }
    match policy {
        Policy::Tabular(rows) => Ok(counted(rows, dataset)),
        Policy::Neural(network, head) => {
            Refit::new(network, *head, Distribution::over(policy.spaces().actions), dataset)
                .log_weights()
                .ok_or(Missing::Overflow)
        }
    }
}

fn counted(rows: &[Categorical], dataset: &Dataset) -> Vec<f64> {
    let actions = rows[0].probabilities().len();
    let cell = |index| {
        let step = dataset.step(index);
        step.observation[0] as usize * actions + step.action[0] as usize
    };
    let mut cells = vec![0.0; rows.len() * actions];
    dataset.finished().flat_map(|episode| episode.steps.clone()).for_each(|index| cells[cell(index)] += 1.0);
    for (row, counts) in rows.iter().zip(cells.chunks_mut(actions)) {
        let visits: f64 = counts.iter().sum();
        for (action, count) in counts.iter_mut().enumerate().filter(|(_, count)| **count > 0.0) {
            *count = row.log_probability(action) - libm::log(*count / visits);
        }
    }
    dataset.finished().map(|episode| episode.steps.clone().map(|index| cells[cell(index)]).sum()).collect()
}

/// π's output and last hidden layer at every step. π_D adds a linear function of the latter to the former.
struct Refit<'a> {
    dataset: &'a Dataset,
    head: Head,
    distribution: Distribution,
    features: Rows,
    outputs: Vec<f32>,
    /// Of a step's features, of its outputs, and of the outputs that are refitted.
    widths: (usize, usize, usize),
    /// For each finished episode, its log-weight if it is fitted apart.
    apart: Vec<Option<f64>>,
}

impl<'a> Refit<'a> {
    fn new(network: &Network, head: Head, distribution: Distribution, dataset: &'a Dataset) -> Self {
        let (mut pass, is_discrete) =
            (Pass::new(network), matches!(distribution, Distribution::Categorical(_)));
        // A softmax ignores a shift of all its logits, so the last stays as it is.
        let widths =
            (network.feature_count() + 1, network.outputs(), network.outputs() - usize::from(is_discrete));
        let (mut features, mut outputs) =
            (Rows::zeros(dataset.len(), widths.0), Vec::with_capacity(dataset.len() * widths.1));
        for (index, step) in dataset.steps().enumerate() {
            let output = pass.forward(network, step.observation);
            match head {
                Head::Greedy { epsilon } => outputs
                    .extend((0..widths.1).map(greedy_logits(output, epsilon)).map(|logit| logit as f32)),
                _ => outputs.extend_from_slice(output),
            }
            let row = features.row_mut(index);
            row[..widths.0 - 1].copy_from_slice(pass.features());
            row[widths.0 - 1] = 1.0;
        }
        Self { dataset, head, distribution, features, outputs, widths, apart: Vec::new() }
    }

    fn log_weights(&mut self) -> Option<Vec<f64>> {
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
        let together =
            under_policy?.into_iter().zip(fitted.detail).map(|(policy, empirical)| policy - empirical);
        Some(together.zip(&self.apart).map(|(together, apart)| apart.unwrap_or(together)).collect())
    }

    /// If n standardised actions have the mean square v, the best scaling gives the log-weight n·(1 + log v − v)/2.
    fn fit_strays(&mut self) -> Option<Vec<Option<f64>>> {
        if let Distribution::Categorical(_) = self.distribution {
            return Some(vec![None; self.dataset.finished().count()]);
        }
        let mut episodes = Vec::new();
        for episode in self.dataset.finished() {
            let mut squares = Tally::default();
            for index in episode.steps.clone() {
                self.distribution
                    .read(self.head, &self.outputs[index * self.widths.1..][..self.widths.1])
                    .ok()?;
                self.distribution
                    .standardised(self.dataset.step(index).action)
                    .for_each(|z| squares.push(z * z));
            }
            episodes.push((squares.count() as f64, squares.mean().max(f64::MIN_POSITIVE)));
        }
        let mut spreads: Vec<_> = episodes.iter().map(|(_, spread)| *spread).collect();
        let usual = *spreads.select_nth_unstable_by(episodes.len() / 2, f64::total_cmp).1;
        let log_weight = |count: f64, spread: f64| count * (1.0 + libm::log(spread) - spread) / 2.0;
        let apart = |&(count, spread): &(f64, f64)| {
            Some(log_weight(count, spread)).filter(|own| own.max(log_weight(count, spread / usual)) < -APART)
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

    /// The penalised log-likelihood after a change of the weights, with each episode's log-probability.
    fn likelihood(&mut self, change: &[f64]) -> Option<Evaluation<Vec<f64>>> {
        let (features, outputs, refitted) = self.widths;
        let (weights, mut gradient) = (Rows::from_flat(change, features), OuterSum::new(refitted, features));
        let (mut output, mut score, mut episodes) = (vec![0.0; outputs], vec![0.0; outputs], Vec::new());
        for (episode, apart) in self.dataset.finished().zip(&self.apart) {
            let mut log_probability = 0.0;
            for index in episode.steps.clone().filter(|_| apart.is_none()) {
                output[outputs - 1] = 0.0;
                weights.multiply(&self.features, index, &mut output[..refitted]);
                output
                    .iter_mut()
                    .zip(&self.outputs[index * outputs..])
                    .for_each(|(output, base)| *output += base);
                self.distribution.read(self.head, &output).ok()?;
                let action = self.dataset.step(index).action;
                log_probability += self.distribution.log_probability(action);
                self.distribution.score(action, 1.0, &mut score);
                gradient.add(score[..refitted].iter().map(|&score| score as f32), &self.features, index);
            }
            episodes.push(log_probability);
        }
        let value = episodes.iter().sum::<f64>()
            - PULL / 2.0 * change.iter().map(|change| change * change).sum::<f64>();
        let gradient: Vec<_> =
            gradient.finish().iter().zip(change).map(|(slope, change)| slope - PULL * change).collect();
        (value + gradient.iter().sum::<f64>()).is_finite().then_some(Evaluation {
            value,
            gradient,
            detail: episodes,
        })
    }
}
