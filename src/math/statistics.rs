//! Running statistics in constant memory.

use serde::{Deserialize, Serialize};

/// The count, mean and spread of a stream of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    count: u64,
    sum: f64,
    squared_deviations: f64,
}

impl Tally {
    /// Adds one number.
    pub fn push(&mut self, value: f64) {
        self.merge(&Self { count: 1, sum: value, squared_deviations: 0.0 });
    }

    /// Adds another tally's numbers.
    pub fn merge(&mut self, other: &Self) {
        if self.count > 0 && other.count > 0 {
            let (ours, theirs) = (self.count as f64, other.count as f64);
            let gap = other.mean() - self.mean();
            self.squared_deviations += gap * gap * (ours * theirs / (ours + theirs));
        }
        self.squared_deviations += other.squared_deviations;
        self.count += other.count;
        self.sum += other.sum;
    }

    /// How many numbers were added.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// Their variance, dividing by the count.
    pub fn variance(&self) -> f64 {
        self.squared_deviations / self.count as f64
    }

    /// Their root mean square.
    pub fn root_mean_square(&self) -> f64 {
        (self.variance() + self.mean() * self.mean()).sqrt()
    }

    /// The standard error of their mean, if they are independent and at least two.
    pub fn standard_error(&self) -> f64 {
        (self.variance() / (self.count as f64 - 1.0)).sqrt()
    }
}

impl FromIterator<f64> for Tally {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut tally = Self::default();
        values.into_iter().for_each(|value| tally.push(value));
        tally
    }
}

/// Moments of pairs (x, y), from which squared errors follow for a true value that is named afterwards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Joint {
    /// The first pair. Sums are taken round it, so that tiny errors of large values keep their digits.
    pivot: [f64; 2],
    /// Σ Xⁱ·Yʲ, where (X, Y) = (x, y) − pivot.
    sums: [[f64; 3]; 3],
}

impl Joint {
    /// Adds one pair.
    pub fn push(&mut self, x: f64, y: f64) {
        if self.count() == 0 {
            self.pivot = [x, y];
        }
        let powers = |value: f64| [1.0, value, value * value];
        for (sums, x_power) in self.sums.iter_mut().zip(powers(x - self.pivot[0])) {
            for (sum, y_power) in sums.iter_mut().zip(powers(y - self.pivot[1])) {
                *sum += x_power * y_power;
            }
        }
    }

    /// How many pairs were added.
    pub fn count(&self) -> u32 {
        self.sums[0][0] as u32
    }

    /// The mean of x.
    pub fn mean(&self) -> f64 {
        self.pivot[0] + self.moment(1, 0)
    }

    /// The covariance of x and y, dividing by the count.
    pub fn covariance(&self) -> f64 {
        self.power_covariance(1, 1)
    }

    /// The covariance of (x − truth)² and (y − truth)², dividing by the count.
    pub fn squared_error_covariance(&self, truth: f64) -> f64 {
        let [a, b] = self.pivot.map(|pivot| 2.0 * (pivot - truth));
        self.power_covariance(2, 2)
            + b * self.power_covariance(2, 1)
            + a * self.power_covariance(1, 2)
            + a * b * self.power_covariance(1, 1)
    }

    fn moment(&self, i: usize, j: usize) -> f64 {
        self.sums[i][j] / self.sums[0][0]
    }

    fn power_covariance(&self, i: usize, j: usize) -> f64 {
        self.moment(i, j) - self.moment(i, 0) * self.moment(0, j)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_tallies_give_the_textbook_mean_and_variance() {
        let mut tally: Tally = [2.0, 4.0, 4.0].into_iter().collect();
        tally.merge(&[4.0, 5.0, 5.0, 7.0, 9.0].into_iter().collect());
        assert_eq!((tally.count(), tally.mean()), (8, 5.0));
        assert!((tally.variance() - 4.0).abs() < 1e-14);
    }

    #[test]
    fn squared_errors_follow_from_the_moments() {
        // Round a truth of 1e9 the squared errors are (1, 4, 9) and (4, 0, 1): covariance 13/3 − 70/9.
        let mut joint = Joint::default();
        for (x, y) in [(1.0, 2.0), (-2.0, 0.0), (3.0, -1.0)] {
            joint.push(1e9 + x, 1e9 + y);
        }
        assert!((joint.squared_error_covariance(1e9) - (13.0 / 3.0 - 70.0 / 9.0)).abs() < 1e-12);
    }
}
