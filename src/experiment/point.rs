//! The statistics of one curve at one checkpoint, over trials.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Truth;
use crate::estimate::{Missing, Outcome};
use crate::math::{Joint, Tally, student_95};

/// Squared errors are so skewed that fewer trials give no usable interval for a gain.
pub const TRIALS_FOR_GAIN: u32 = 30;
/// A bias is flagged from this many standard errors, if it is also this share of the MSE.
const BIAS_FLAG: (f64, f64) = (5.0, 0.25);
/// An MSE is trusted while the truth's squared error is at most this share of it.
const TRUTH_NOISE_SHARE: f64 = 0.1;
/// A relative error this small is rounding.
const ROUNDING: f64 = 1e-13;

/// One curve at one checkpoint.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The checkpoint, in steps or episodes.
    pub checkpoint: u64,
    /// How many trials have an estimate.
    pub trials: u32,
    /// How many have none, by reason.
    pub missing: BTreeMap<Missing, u32>,
    /// Whether a long episode could not have finished yet.
    pub favours_short_episodes: bool,
    /// The estimates' mean and their variance, which divides by the count so that MSE = bias² + variance.
    pub moments: Option<(f64, f64)>,
    /// The mean effective sample size, for an estimator that weights episodes.
    pub effective_episodes: Option<f64>,
    /// How far the estimates are from the truth, once there are both.
    pub accuracy: Option<Accuracy>,
}

/// Estimates scored against the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The mean estimate less the truth.
    pub bias: f64,
    /// The mean squared error.
    pub mse: f64,
    /// Its standard error over trials, if there are two or more.
    pub mse_se: Option<f64>,
    /// Whether the error is no more than rounding.
    pub exact: bool,
    /// Whether the bias is large, and far beyond its standard error.
    pub biased: bool,
    /// Whether the truth is too uncertain to measure an error this small.
    pub within_truth_noise: bool,
    /// How it compares with on-policy sampling.
    pub gain: Gain,
}

/// The MSE of the [baseline](super::Outline::baseline) over a curve's, or why none is claimed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gain {
    /// The ratio, and its 95% interval by the delta method on paired trials.
    Measured(f64, [f64; 2]),
    /// The ratio, where every trial gave the same estimate.
    Deterministic(f64),
    /// The curve has no error.
    Exact,
    /// This is the baseline, or that is not run or has no error.
    NoBaseline,
    /// Some trial has no estimate.
    TrialsMissing,
    /// There are too few trials for an interval.
    FewTrials,
    /// The truth is too uncertain.
    TruthTooCoarse,
}

impl Truth {
    /// The MSE below which the truth's own error distorts the measurement.
    pub fn noise_floor(&self) -> f64 {
        self.standard_error * self.standard_error / TRUTH_NOISE_SHARE
    }
}

/// The running sums behind a [`Point`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cell {
    own: Joint,
    with_baseline: Joint,
    effective_episodes: Tally,
    missing: BTreeMap<Missing, u32>,
}

impl Cell {
    pub fn add(&mut self, outcome: &Outcome, baseline: Option<&Outcome>) {
        match outcome {
            Ok(estimate) => {
                self.own.push(estimate.value, estimate.value);
                if let Some(Ok(baseline)) = baseline {
                    self.with_baseline.push(estimate.value, baseline.value);
                }
                if let Some(effective) = estimate.effective_episodes {
                    self.effective_episodes.push(effective);
                }
            }
            Err(missing) => *self.missing.entry(*missing).or_default() += 1,
        }
    }

    pub fn point(
        &self,
        checkpoint: u64,
        favours_short_episodes: bool,
        truth: Option<Truth>,
        baseline: Option<&Self>,
    ) -> Point {
        let any = self.own.count() > 0;
        Point {
            checkpoint,
            trials: self.own.count(),
            missing: self.missing.clone(),
            favours_short_episodes,
            moments: any.then(|| (self.own.mean(), self.variance())),
            effective_episodes: (self.effective_episodes.count() > 0).then(|| self.effective_episodes.mean()),
            accuracy: truth.filter(|_| any).map(|truth| self.accuracy(&truth, baseline)),
        }
    }

    fn variance(&self) -> f64 {
        self.own.covariance().max(0.0)
    }

    fn freedom(&self) -> f64 {
        f64::from(self.own.count()) - 1.0
    }

    fn mse(&self, truth: &Truth) -> f64 {
        let bias = self.own.mean() - truth.value;
        bias * bias + self.variance()
    }

    fn is_exact(&self, truth: &Truth) -> bool {
        truth.standard_error == 0.0 && self.mse(truth).sqrt() <= ROUNDING * truth.value.abs()
    }

    fn accuracy(&self, truth: &Truth, baseline: Option<&Self>) -> Accuracy {
        let (bias, mse) = (self.own.mean() - truth.value, self.mse(truth));
        let bias_se = (self.variance() / self.freedom() + truth.standard_error * truth.standard_error).sqrt();
        let varies = self.own.count() >= 10 && self.variance() > 0.0 && !self.is_exact(truth);
        let spread = self.own.squared_error_covariance(truth.value).max(0.0);
        Accuracy {
            bias,
            mse,
            mse_se: (self.own.count() > 1).then(|| (spread / self.freedom()).sqrt()),
            exact: self.is_exact(truth),
            biased: varies && bias.abs() > BIAS_FLAG.0 * bias_se && bias * bias > BIAS_FLAG.1 * mse,
            within_truth_noise: mse < truth.noise_floor(),
            gain: self.gain(truth, baseline),
        }
    }

    fn gain(&self, truth: &Truth, baseline: Option<&Self>) -> Gain {
        if !self.missing.is_empty() || baseline.is_some_and(|baseline| !baseline.missing.is_empty()) {
            return Gain::TrialsMissing;
        }
        if self.is_exact(truth) {
            return Gain::Exact;
        }
        let Some(baseline) = baseline.filter(|baseline| !baseline.is_exact(truth)) else {
            return Gain::NoBaseline;
        };
        let (ours, theirs) = (self.mse(truth), baseline.mse(truth));
        if ours.min(theirs) < truth.noise_floor() {
            return Gain::TruthTooCoarse;
        }
        if self.own.count() < TRIALS_FOR_GAIN {
            return Gain::FewTrials;
        }
        if self.variance() == 0.0 {
            return Gain::Deterministic(theirs / ours);
        }
        let log_variance = self.own.squared_error_covariance(truth.value) / (ours * ours)
            + baseline.own.squared_error_covariance(truth.value) / (theirs * theirs)
            - 2.0 * self.with_baseline.squared_error_covariance(truth.value) / (ours * theirs);
        let reach = libm::exp(student_95(self.freedom()) * (log_variance.max(0.0) / self.freedom()).sqrt());
        Gain::Measured(theirs / ours, [theirs / ours / reach, theirs / ours * reach])
    }
}
