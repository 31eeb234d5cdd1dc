//! Importance sampling and WDR, laid out to be evaluated on thousands of resamples.
//!
//! Each is a sum over columns of Σᵢ nᵢ·wᵢ·xᵢ / Σᵢ nᵢ·wᵢ, where episode i is drawn nᵢ times. An episode that has no more
//! terms keeps its last weight. OIS and PDIS score rewards less the lowest that was seen, which makes none negative.

use super::bootstrap::{Lanes, Statistic, WIDTH, add};
use crate::estimate::critic::Opinion;
use crate::estimate::{Dataset, Episode, Step};

/// One estimator's terms.
pub struct Sums {
    /// For each episode and column: w·x and w, with the column's largest w as the unit.
    terms: Vec<Vec<[f64; 2]>>,
    /// For each column: the unit of the one before, over its own.
    carries: Vec<f64>,
    constant: f64,
}

fn steps<'a>(data: &'a Dataset, episode: &Episode) -> impl Iterator<Item = Step<'a>> + use<'a> {
    episode.steps.clone().map(|index| data.step(index))
}

fn log_weight(data: &Dataset, episode: &Episode) -> f64 {
    data.step(episode.steps.end - 1).log_weight
}

fn discounts(gamma: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), move |discount| Some(discount * gamma))
}

impl Sums {
    /// OIS.
    pub fn ordinary(data: &Dataset) -> Self {
        let lowest = data.finished().map(|episode| episode.discounted_return).fold(0.0, f64::min);
        let term = |episode| libm::exp(log_weight(data, episode)) * (episode.discounted_return - lowest);
        Self::new(data.finished().map(|episode| vec![[term(episode), 0.0]]).collect(), lowest)
    }

    /// PDIS.
    pub fn per_decision(data: &Dataset, gamma: f64) -> Self {
        let mut lowest = vec![0.0; data.finished().map(|episode| episode.steps.len()).max().unwrap_or(0)];
        data.steps().for_each(|step| lowest[step.t] = step.reward.min(lowest[step.t]));
        let term = |episode| {
            let ended = std::iter::repeat((log_weight(data, episode), 0.0));
            let padded = steps(data, episode).map(|step| (step.log_weight, step.reward)).chain(ended);
            padded
                .zip(&lowest)
                .zip(discounts(gamma))
                .map(|(((log_weight, reward), lowest), discount)| {
                    discount * libm::exp(log_weight) * (reward - lowest)
                })
                .sum()
        };
        Self::new(
            data.finished().map(|episode| vec![[term(episode), 0.0]]).collect(),
            lowest.iter().zip(discounts(gamma)).map(|(lowest, discount)| lowest * discount).sum(),
        )
    }

    /// WIS.
    pub fn weighted(data: &Dataset) -> Self {
        Self::new(
            data.finished()
                .map(|episode| vec![[episode.discounted_return, log_weight(data, episode)]])
                .collect(),
            0.0,
        )
    }

    /// PDWIS.
    pub fn per_decision_weighted(data: &Dataset, gamma: f64) -> Self {
        Self::doubly_robust(data, &vec![Opinion::default(); data.len()], gamma)
    }

    /// WDR, given a critic's opinion of each step.
    pub fn doubly_robust(data: &Dataset, opinions: &[Opinion], gamma: f64) -> Self {
        let of_episode = |episode: &Episode| {
            let errors = episode.steps.clone().zip(discounts(gamma)).map(|(index, discount)| {
                let step = data.step(index);
                [discount * Opinion::error(&opinions[index..], &step, gamma), step.log_weight]
            });
            [[opinions[episode.steps.start].value, 0.0]].into_iter().chain(errors).collect()
        };
        Self::new(data.finished().map(of_episode).collect(), 0.0)
    }

    /// From x and log w.
    fn new(mut terms: Vec<Vec<[f64; 2]>>, constant: f64) -> Self {
        let mut largest = vec![f64::MIN; terms.iter().map(Vec::len).max().unwrap_or(0)];
        for episode in &terms {
            for (column, largest) in largest.iter_mut().enumerate() {
                *largest = largest.max(episode[column.min(episode.len() - 1)][1]);
            }
        }
        for (term, largest) in terms.iter_mut().flat_map(|episode| episode.iter_mut().zip(&largest)) {
            let weight = libm::exp(term[1] - largest);
            *term = [weight * term[0], weight];
        }
        let carries = largest.windows(2).map(|units| libm::exp(units[0] - units[1]).min(f64::MAX));
        Self { terms, carries: carries.chain([0.0]).collect(), constant }
    }
}

impl Statistic for Sums {
    fn of(&self, counts: &[Lanes]) -> Lanes {
        // Σ n·w·x, Σ n·w, and Σ n·w of the episodes that end here.
        let mut columns = vec![[[0.0; WIDTH]; 3]; self.carries.len()];
        for (terms, counts) in self.terms.iter().zip(counts) {
            for ([products, weights, _], [product, weight]) in columns.iter_mut().zip(terms) {
                add(products, *product, counts);
                add(weights, *weight, counts);
            }
            add(&mut columns[terms.len() - 1][2], terms[terms.len() - 1][1], counts);
        }
        std::array::from_fn(|lane| {
            let (mut value, mut ended) = (self.constant, 0.0);
            for ([products, weights, ending], carry) in columns.iter().zip(&self.carries) {
                value += products[lane] / (weights[lane] + ended).max(f64::MIN_POSITIVE);
                ended = (ended + ending[lane]) * carry;
            }
            value
        })
    }
}
