//! Doubly robust estimators (Jiang and Li, 2016; Thomas and Brunskill, 2016).
//!
//! A critic guesses v̂(s) and q̂(s, a), with v̂ the mean of q̂ under π. The estimate is the mean of v̂(s₀), plus PDIS or
//! PDWIS of the critic's errors δₜ = rₜ + γ·v̂(sₜ₊₁) − q̂(sₜ, aₜ). The better the critic, the less that varies. If it has
//! not seen the episodes that it corrects, then DR is unbiased however wrong it is.

use super::critic::{self, Opinion, Split};
use super::outcome::EPISODES_FOR_INTERVAL;
use super::pdis::PerDecision;
use super::pdwis::PerDecisionWeighted;
use super::{Estimate, Estimator, EstimatorEntry, Evidence, Needs, NoInterval, Outcome, Reader, SharedFit};
use crate::collect::drbpg;
use crate::math::Tally;

/// The odd and the even episodes, which TWIN keeps apart.
const FOLDS: usize = 2;
/// An error below this share of the values is rounding.
const VANISHED: f64 = 1e-9;

/// The registry's entry for DR.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "dr",
    title: "Doubly robust",
    help: "Takes a fitted critic’s value, and corrects it by the critic’s weighted errors.",
    in_thesis: false,
    needs: Needs::Ratios,
    fits_model: true,
    settings: &[],
    reads: Some(|steps| critic::cost(steps, 1)),
    shares: Some(|_| SharedFit::Critic),
    build: |_, _| {
        Box::new(Reader(|evidence| {
            Ok(Estimate { interval: Err(NoInterval::NoFormula), ..ordinary(evidence, evidence.opinions()?)? })
        }))
    },
};

/// The registry's entry for WDR.
pub const WEIGHTED_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "wdr",
    title: "Weighted doubly robust",
    help: "DR with each step’s weights scaled to add up to 1.",
    build: |_, _| Box::new(Reader(|evidence| weighted(evidence, evidence.opinions()?))),
    ..ENTRY
};

/// The registry's entry for cross-fitted DR.
pub const CROSS_FITTED_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "cfdr",
    title: "Cross-fitted doubly robust",
    help: "DR in which each episode is corrected by a critic that never saw it.",
    reads: Some(|steps| critic::cost(steps, FOLDS)),
    shares: None,
    build: |_, _| Box::new(Reader(cross_fitted)),
    ..ENTRY
};

/// The registry's entry for the estimator of DR-BPG.
pub const SEQUENTIAL_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "sdr",
    title: "Sequential doubly robust",
    help: "DR in which each episode is corrected by a critic of earlier ones.",
    settings: &[drbpg::MODEL_EPISODES],
    reads: Some(|steps| 2.0 * critic::cost(steps, 1)),
    shares: None,
    build: |_, values| Box::new(Sequential(drbpg::fits(values).map(|count| count as usize).collect())),
    ..ENTRY
};

/// Holds the numbers of episodes that critics are fitted to. An adaptive collector leaves it unbiased.
#[derive(Clone)]
struct Sequential(Vec<usize>);

impl Estimator for Sequential {
    fn estimate(&self, evidence: &Evidence) -> Outcome {
        let opinions = critic::opinions(evidence.context, evidence.dataset, Split::After(&self.0))?;
        Ok(Estimate { interval: Err(NoInterval::NoFormula), ..ordinary(evidence, &opinions)? })
    }
}

/// DR, given a critic's opinion of each step of the finished episodes. Its interval takes the critic as fixed.
pub fn ordinary(evidence: &Evidence, opinions: &[Opinion]) -> Outcome {
    let mut sum = PerDecision::default();
    for error in errors(evidence, opinions, true_weights(evidence, opinions)) {
        error.first_value.inspect(|&value| sum.push(0.0, value, false));
        sum.push(error.log_weight, error.discounted, error.ends_episode);
    }
    sum.estimate(evidence)
}

/// WDR, given a critic's opinion of each step of the finished episodes.
pub fn weighted(evidence: &Evidence, opinions: &[Opinion]) -> Outcome {
    weighted_by(evidence, opinions, true_weights(evidence, opinions))
}

/// The same over some episodes, each step of which comes with its index and its log ρₜ.
pub(super) fn weighted_by(
    evidence: &Evidence,
    opinions: &[Opinion],
    steps: impl Iterator<Item = (usize, f64)>,
) -> Outcome {
    let (mut sum, mut first_values) = (PerDecisionWeighted::default(), Tally::default());
    for error in errors(evidence, opinions, steps) {
        error.first_value.inspect(|&value| first_values.push(value));
        sum.push(error.log_weight, error.discounted, error.ends_episode);
    }
    let correction = sum.estimate(evidence)?;
    Ok(Estimate { value: Estimate::of(first_values.mean() + correction.value)?.value, ..correction })
}

/// Each fold's errors depend on the others through its critic, which can double the variance of their mean. A model
/// that fits nearly every episode exactly says nothing of the rare ones that it would miss.
fn cross_fitted(evidence: &Evidence) -> Outcome {
    let opinions = critic::opinions(evidence.context, evidence.dataset, Split::Crossed)?;
    let estimate = ordinary(evidence, &opinions)?;
    let rounding =
        VANISHED * opinions.iter().map(|opinion| opinion.value).collect::<Tally>().root_mean_square();
    let erring = errors(evidence, &opinions, true_weights(evidence, &opinions))
        .filter(|error| error.discounted.abs() > rounding)
        .count();
    let interval = estimate.interval.and_then(|ends| {
        let widened = ends.map(|end| estimate.value + std::f64::consts::SQRT_2 * (end - estimate.value));
        if erring as u64 >= EPISODES_FOR_INTERVAL { Ok(widened) } else { Err(NoInterval::NoSpread) }
    });
    Ok(Estimate { interval, ..estimate })
}

/// The critic's error at one step.
struct Error {
    /// γᵗ·δₜ.
    discounted: f64,
    log_weight: f64,
    /// v̂(s₀), on an episode's first step.
    first_value: Option<f64>,
    ends_episode: bool,
}

fn true_weights(evidence: &Evidence, opinions: &[Opinion]) -> impl Iterator<Item = (usize, f64)> {
    evidence.dataset.steps().take(opinions.len()).map(|step| step.log_weight).enumerate()
}

fn errors(
    evidence: &Evidence,
    opinions: &[Opinion],
    steps: impl Iterator<Item = (usize, f64)>,
) -> impl Iterator<Item = Error> {
    let (gamma, (powers, _)) = (evidence.context.gamma, evidence.context.clock());
    steps.map(move |(index, log_weight)| {
        let (step, opinion) = (evidence.dataset.step(index), opinions[index]);
        Error {
            discounted: powers[step.t] * Opinion::error(&opinions[index..], &step, gamma),
            log_weight,
            first_value: (step.t == 0).then_some(opinion.value),
            ends_episode: step.finishes,
        }
    })
}
