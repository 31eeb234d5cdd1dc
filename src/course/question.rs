//! A question, and what makes an answer to it right.

use serde::{Deserialize, Serialize};

use crate::experiment::{Curve, Gain, Summary};

/// Rounding in a computation whose exact result is zero.
const NEAR_ZERO: f64 = 1e-12;

/// One question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its wording.
    pub text: String,
    /// What it is worth.
    pub points: f64,
    /// The result that it asks for. Without one, the answer is free text.
    #[serde(default)]
    pub asks: Option<Ask>,
}

/// One number of the results, at the last checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// A collector and an estimator or diagnostic, such as `bpg:wis`.
    pub curve: String,
    /// In a sweep, the settings that tell the curve from the others, such as `ros.alpha=10`.
    #[serde(default)]
    pub params: String,
    /// Which of the curve's numbers.
    pub quantity: Quantity,
    /// The significant digits to which an answer must be right.
    #[serde(default = "Ask::usual_digits")]
    pub digits: u8,
}

/// A number that a curve has at each checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// The first trial's estimate.
    Estimate,
    /// The first trial's effective sample size.
    Ess,
    /// The mean of the trials' estimates.
    Mean,
    /// Their variance.
    Variance,
    /// Their bias.
    Bias,
    /// Their mean squared error.
    Mse,
    /// Their gain over OS.
    Gain,
}

impl Quantity {
    /// Each one, with its name for a reader.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Estimate, "First trial’s estimate"),
        (Self::Ess, "First trial’s effective sample size"),
        (Self::Mean, "Mean over trials"),
        (Self::Variance, "Variance over trials"),
        (Self::Bias, "Bias"),
        (Self::Mse, "MSE"),
        (Self::Gain, "Gain over OS"),
    ];

    /// Its value for a curve at a checkpoint, if it has one.
    pub fn of(self, summary: &Summary, curve: usize, checkpoint: usize) -> Option<f64> {
        let (first, point) =
            (summary.first_outcome(curve, checkpoint)?.ok(), summary.point(curve, checkpoint));
        Some(match self {
            Self::Estimate => first?.value,
            Self::Ess => first?.effective_episodes?,
            Self::Mean => point.moments?.0,
            Self::Variance => point.moments?.1,
            Self::Bias => point.accuracy?.bias,
            Self::Mse => point.accuracy?.mse,
            Self::Gain => match point.accuracy?.gain {
                Gain::Measured(gain, _) | Gain::Deterministic(gain) => gain,
                _ => return None,
            },
        })
    }

    /// Whether it follows from the first trial's episodes, and not from every trial's estimate.
    pub fn is_of_one_trial(self) -> bool {
        matches!(self, Self::Estimate | Self::Ess)
    }

    /// Whether it is measured against the true value.
    pub fn needs_truth(self) -> bool {
        matches!(self, Self::Bias | Self::Mse | Self::Gain)
    }
}

impl Ask {
    /// Asks for the first trial's estimate of one of `curves`.
    pub fn of(curve: &Curve, curves: &[Curve]) -> Self {
        let swept = curve.swept(curves);
        Self {
            curve: format!("{}:{}", curve.collector, curve.estimator),
            params: swept.collect::<Vec<_>>().join("&"),
            quantity: Quantity::Estimate,
            digits: Self::usual_digits(),
        }
    }

    fn usual_digits() -> u8 {
        4
    }

    /// The place of its curve, if it names exactly one.
    pub fn place(&self, curves: &[Curve]) -> Option<usize> {
        let is_named = |curve: &Curve| {
            self.curve.split_once(':') == Some((&curve.collector, &curve.estimator))
                && self.params.split('&').all(|param| param.is_empty() || curve.has(param))
        };
        curves.iter().position(is_named).filter(|&first| !curves[first + 1..].iter().any(is_named))
    }

    /// What it would be, had it asked about the curve at `place`.
    pub fn value_at(&self, summary: &Summary, place: usize) -> Option<f64> {
        self.quantity.of(summary, place, summary.outline().checkpoints.len() - 1)
    }

    /// The right answer, if the results have one.
    pub fn answer(&self, summary: &Summary) -> Option<f64> {
        self.value_at(summary, self.place(&summary.outline().curves)?)
    }

    /// Whether `given` is within half a unit of the last digit that counts.
    pub fn accepts(&self, given: f64, right: f64) -> bool {
        let unit = libm::exp10(libm::log10(right.abs()).floor() + 1.0 - f64::from(self.digits));
        (given - right).abs() <= 0.500_001 * unit || given == 0.0 && right.abs() <= NEAR_ZERO
    }
}
