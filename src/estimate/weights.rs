//! Sums of importance weights, kept relative to the largest so that a product of ratios never underflows.

use super::{Estimate, Missing, Outcome};

/// Σρ, Σρ² and Σρ·x over terms given by log ρ.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSum {
    count: u64,
    largest_log: f64,
    weights: f64,
    squares: f64,
    products: f64,
}

impl Default for WeightedSum {
    fn default() -> Self {
        Self { count: 0, largest_log: f64::NEG_INFINITY, weights: 0.0, squares: 0.0, products: 0.0 }
    }
}

impl WeightedSum {
    /// Adds `value` with the weight exp(`log_weight`).
    pub fn push(&mut self, log_weight: f64, value: f64) {
        *self = self.merged(&Self {
            count: 1,
            largest_log: log_weight,
            weights: 1.0,
            squares: 1.0,
            products: value,
        });
    }

    /// The terms of both.
    pub fn merged(&self, other: &Self) -> Self {
        let (large, small) = if other.largest_log > self.largest_log { (other, self) } else { (self, other) };
        let shrink = if small.largest_log == large.largest_log {
            1.0
        } else {
            libm::exp(small.largest_log - large.largest_log)
        };
        Self {
            count: large.count + small.count,
            largest_log: large.largest_log,
            weights: large.weights + shrink * small.weights,
            squares: large.squares + shrink * shrink * small.squares,
            products: large.products + shrink * small.products,
        }
    }

    /// Σρ·x / Σρ.
    pub fn mean(&self) -> Result<f64, Missing> {
        match self.count {
            0 => Err(Missing::NoEpisode),
            _ if self.largest_log == f64::NEG_INFINITY => Err(Missing::NoWeight),
            _ => Ok(self.products / self.weights),
        }
    }

    /// Σρ·x divided by the number of terms.
    pub fn ordinary_mean(&self) -> f64 {
        libm::exp(self.largest_log) * self.products / self.count as f64
    }

    /// The effective sample size (Σρ)²/Σρ².
    pub fn effective_count(&self) -> f64 {
        if self.largest_log.is_finite() { self.weights * self.weights / self.squares } else { 0.0 }
    }

    /// `value` as an estimate that rests on these weights.
    pub fn estimate(&self, value: f64) -> Outcome {
        if self.count == 0 {
            return Err(Missing::NoEpisode);
        }
        Ok(Estimate::of(value)?.weighted(self.effective_count()))
    }
}
