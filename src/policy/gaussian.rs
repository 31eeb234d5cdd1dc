//! A Gaussian over one real action, read from two outputs of a network.

use serde::{Deserialize, Serialize};

use super::Diverged;

/// Keeps a vanished deviation from dividing by zero, and is far below what a domain could feel.
const SMALLEST_DEVIATION: f64 = 1e-8;
const LOG_SQRT_TAU: f64 = 0.918_938_533_204_672_8;

/// From a network's output to a mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeanFunction {
    /// tanh(x).
    Tanh,
    /// x.
    Identity,
}

/// From a network's output to a standard deviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviationFunction {
    /// log(1 + eˣ).
    Softplus,
    /// eˣ.
    Exp,
}

/// A normal distribution, with the slope of each parameter by the output that it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gaussian {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub deviation: f64,
    slopes: [f64; 2],
}

impl Gaussian {
    pub(super) fn new(
        outputs: [f64; 2],
        mean: MeanFunction,
        deviation: DeviationFunction,
    ) -> Result<Self, Diverged> {
        let (mean, mean_slope) = match mean {
            MeanFunction::Tanh => {
                let mean = libm::tanh(outputs[0]);
                (mean, 1.0 - mean * mean)
            }
            MeanFunction::Identity => (outputs[0], 1.0),
        };
        let (deviation, deviation_slope) = match deviation {
            DeviationFunction::Softplus => {
                let small = libm::exp(-outputs[1].abs());
                let above = if outputs[1] > 0.0 { 1.0 } else { small };
                (outputs[1].max(0.0) + libm::log1p(small), above / (1.0 + small))
            }
            DeviationFunction::Exp => {
                let deviation = libm::exp(outputs[1]);
                (deviation, deviation)
            }
        };
        if !(outputs[0] + outputs[1] + deviation).is_finite() {
            return Err(Diverged);
        }
        Ok(Self { mean, deviation: deviation.max(SMALLEST_DEVIATION), slopes: [mean_slope, deviation_slope] })
    }

    /// Round 0.
    pub(crate) fn centred(deviation: f64) -> Self {
        Self { deviation: deviation.max(SMALLEST_DEVIATION), ..Self::default() }
    }

    /// The action `z` deviations above the mean.
    pub fn at(&self, z: f64) -> f64 {
        self.mean + self.deviation * z
    }

    /// The logarithm of the density at `action`.
    pub fn log_density(&self, action: f64) -> f64 {
        let z = (action - self.mean) / self.deviation;
        -0.5 * z * z - libm::log(self.deviation) - LOG_SQRT_TAU
    }

    /// The expected square of each of [`score`](Self::score)'s derivatives.
    pub(super) fn information(&self) -> [f64; 2] {
        let [of_mean, of_deviation] = self.slopes.map(|slope| slope / self.deviation);
        [of_mean * of_mean, 2.0 * of_deviation * of_deviation]
    }

    /// The derivatives of the log-density by the two outputs.
    pub(super) fn score(&self, action: f64) -> [f64; 2] {
        let z = (action - self.mean) / self.deviation;
        [z / self.deviation * self.slopes[0], (z * z - 1.0) / self.deviation * self.slopes[1]]
    }
}
