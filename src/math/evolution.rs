//! CMA-ES (Hansen, 2016), which climbs a function from its values alone. A Cholesky factor stands for the covariance's root.

use super::linear::dot;
use super::{Stream, sorted_by};

/// A normal distribution over points, which each generation moves towards its better half.
#[derive(Clone, Debug)]
pub struct Evolution {
    /// Its centre: the best guess so far.
    pub mean: Vec<f64>,
    spread: f64,
    covariance: Vec<Vec<f64>>,
    /// Fading sums of the recent moves, before and after the covariance shapes them.
    paths: [Vec<f64>; 2],
    /// Of the better half of a generation, from the best down.
    weights: Vec<f64>,
    population: usize,
}

impl Evolution {
    /// Starts round `mean`, with two or more points in each generation.
    pub fn new(mean: Vec<f64>, spread: f64, population: usize) -> Self {
        let (size, half) = (mean.len(), population / 2);
        let ranks: Vec<_> = (1..=half).map(|rank| libm::log((half as f64 + 0.5) / rank as f64)).collect();
        let weights = ranks.iter().map(|weight| weight / ranks.iter().sum::<f64>()).collect();
        let covariance =
            (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect();
        Self { mean, spread, covariance, paths: [vec![0.0; size], vec![0.0; size]], weights, population }
    }

    /// Draws and scores one generation. A higher score is better.
    pub fn advance(&mut self, stream: &mut Stream, mut score: impl FnMut(&[f64]) -> f64) {
        let root = cholesky(&self.covariance);
        let mut candidate = |_| {
            let draw: Vec<_> = self.mean.iter().map(|_| stream.normal()).collect();
            let shaped: Vec<_> = root.iter().map(|row| dot(row, &draw)).collect();
            let point: Vec<_> =
                self.mean.iter().zip(&shaped).map(|(mean, shaped)| mean + self.spread * shaped).collect();
            (score(&point), [draw, shaped])
        };
        let ranked = sorted_by((0..self.population).map(&mut candidate), |(score, _)| -score);
        let chosen = || self.weights.iter().zip(&ranked).map(|(weight, (_, moves))| (weight, moves));

        // The rates are the tutorial's defaults.
        let (size, effective) = (self.mean.len() as f64, 1.0 / dot(&self.weights, &self.weights));
        let fading = [
            (effective + 2.0) / (size + effective + 5.0),
            (4.0 + effective / size) / (size + 4.0 + 2.0 * effective / size),
        ];
        let by_path = 2.0 / ((size + 1.3) * (size + 1.3) + effective);
        let by_half = (2.0 * (effective - 2.0 + 1.0 / effective) / ((size + 2.0) * (size + 2.0) + effective))
            .min(1.0 - by_path);
        for axis in 0..self.mean.len() {
            let moved =
                [0, 1].map(|kind| chosen().map(|(weight, moves)| weight * moves[kind][axis]).sum::<f64>());
            self.mean[axis] += self.spread * moved[1];
            for ((path, rate), moved) in self.paths.iter_mut().zip(fading).zip(moved) {
                path[axis] = (1.0 - rate) * path[axis] + (rate * (2.0 - rate) * effective).sqrt() * moved;
            }
        }
        for (row, cells) in self.covariance.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                let of_half: f64 =
                    chosen().map(|(weight, [_, shaped])| weight * shaped[row] * shaped[column]).sum();
                *cell += by_path * (self.paths[1][row] * self.paths[1][column] - *cell)
                    + by_half * (of_half - *cell);
            }
        }
        let length = (dot(&self.paths[0], &self.paths[0]) / size).sqrt() / (1.0 - 0.25 / size);
        self.spread *= libm::exp(fading[0] / (1.0 + fading[0]) * (length - 1.0));
    }
}

/// The rows of the lower triangle L for which L·Lᵀ is the matrix.
fn cholesky(matrix: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut root: Vec<Vec<f64>> = Vec::new();
    for (index, cells) in matrix.iter().enumerate() {
        let mut row = Vec::new();
        for (column, above) in root.iter().enumerate() {
            row.push((cells[column] - dot(&row, above)) / above[column]);
        }
        row.push((cells[index] - dot(&row, &row)).max(1e-14 * cells[index]).sqrt());
        root.push(row);
    }
    root
}

#[cfg(test)]
mod tests {
    use super::super::Purpose;
    use super::*;

    #[test]
    fn it_finds_the_bottom_of_rosenbrocks_valley_at_one_and_one() {
        let (mut search, mut stream) =
            (Evolution::new(vec![-1.0, 2.0], 0.5, 12), Stream::new(0, 0, 0, Purpose::Training));
        let depth = |point: &[f64]| {
            let (off_floor, off_end) = (point[1] - point[0] * point[0], 1.0 - point[0]);
            -100.0 * off_floor * off_floor - off_end * off_end
        };
        (0..120).for_each(|_| search.advance(&mut stream, depth));
        assert!(search.mean.iter().all(|coordinate| (coordinate - 1.0).abs() < 1e-4), "{:?}", search.mean);
    }
}
