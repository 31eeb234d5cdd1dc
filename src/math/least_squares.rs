//! Linear regression, by its normal equations.

use super::Factored;
use super::linear::dot;

/// Beside a diagonal of ones, this leaves a fit as it is, and settles features that repeat each other.
const RIDGE: f64 = 1e-10;

/// Targets as linear functions of features.
#[derive(Clone, Debug)]
pub struct Regression {
    /// For each target, one weight for each feature.
    pub weights: Vec<Vec<f64>>,
}

impl Regression {
    /// The least-squares fit to examples, of which there is at least one. Each holds its `features`, then its targets.
    pub fn fit<'a>(examples: impl Iterator<Item = &'a [f64]>, features: usize) -> Self {
        let mut products: Vec<Vec<f64>> = Vec::new();
        for example in examples {
            products.resize_with(example.len(), || vec![0.0; features]);
            for (row, factor) in products.iter_mut().zip(example) {
                row.iter_mut().zip(example).for_each(|(sum, feature)| *sum += factor * feature);
            }
        }
        let sizes: Vec<_> =
            (0..features).map(|feature| products[feature][feature].sqrt().max(f64::MIN_POSITIVE)).collect();
        let scaled = |row: &[f64]| row.iter().zip(&sizes).map(|(sum, size)| sum / size).collect::<Vec<_>>();
        let matrix: Vec<_> = products
            .iter()
            .zip(&sizes)
            .flat_map(|(row, size)| scaled(row).into_iter().map(move |sum| sum / size))
            .collect();
        let factored = Factored::new(&matrix, RIDGE);
        Self {
            weights: products[features..].iter().map(|row| scaled(&factored.solve(&scaled(row)))).collect(),
        }
    }

    /// Each target, for features that `example` begins with.
    pub fn predict(&self, example: &[f64]) -> impl Iterator<Item = f64> {
        self.weights.iter().map(|weights| dot(weights, example))
    }

    /// Each of an example's targets, less its prediction.
    pub fn residuals(&self, example: &[f64]) -> impl Iterator<Item = f64> {
        let targets = &example[example.len() - self.weights.len()..];
        targets.iter().zip(self.predict(example)).map(|(target, predicted)| target - predicted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_beside_a_repeated_and_an_empty_feature() {
        // y = 2 + 3x, from the features 1, x, 10x and 0.
        let examples = [0.0, 1.0, 4.0].map(|x| [1.0, x, 10.0 * x, 0.0, 2.0 + 3.0 * x]);
        let fitted = Regression::fit(examples.iter().map(|example| &example[..]), 4);
        assert!((fitted.predict(&[1.0, 7.0, 70.0, 0.0]).sum::<f64>() - 23.0).abs() < 1e-7);
    }
}
