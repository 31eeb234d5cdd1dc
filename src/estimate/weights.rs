//! Sums of importance weights, kept relative to the largest so that a product of ratios never underflows.

/// Σρ, Σρ² and Σρ·x over terms given by log ρ.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSum {
    largest_log: f64,
    weights: f64,
    squares: f64,
    products: f64,
}

impl Default for WeightedSum {
    fn default() -> Self {
        Self { largest_log: f64::MIN, weights: 0.0, squares: 0.0, products: 0.0 }
    }
}

impl WeightedSum {
    /// Adds `value` with the weight exp(`log_weight`).
    pub fn push(&mut self, log_weight: f64, value: f64) {
        if log_weight > self.largest_log {
            let shrink = libm::exp(self.largest_log - log_weight);
            self.weights *= shrink;
            self.squares *= shrink * shrink;
            self.products *= shrink;
            self.largest_log = log_weight;
        }
        let weight = libm::exp(log_weight - self.largest_log);
        self.weights += weight;
        self.squares += weight * weight;
        self.products += weight * value;
    }

    /// Σρ·x / Σρ, unless every weight is zero.
    pub fn mean(&self) -> Option<f64> {
        (self.weights != 0.0).then(|| self.products / self.weights)
    }

    /// The effective sample size (Σρ)²/Σρ².
    pub fn effective_count(&self) -> f64 {
        if self.weights > 0.0 { self.weights * self.weights / self.squares } else { 0.0 }
    }
}
