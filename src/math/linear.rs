//! Linear models on fixed features: their products, their sums over a dataset, and their equations.

use fearless_simd::{Level, dispatch};

use super::block::{Block, LANES, Marks, blocks_for, mark_nonzero, numbers, numbers_mut};
use super::kernel::{Chosen, Factors, Weights, add_outer, dot_rows};

/// Sums in 32 bits are moved into 64 after this many terms, before they lose digits.
const TERMS_PER_FLUSH: u32 = 256;

/// Rows of equal length, laid out for the kernels.
#[derive(Clone, Debug)]
pub struct Rows {
    blocks: Vec<Block>,
    width: usize,
    columns: usize,
}

impl Rows {
    /// `rows` rows of `columns` zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let width = blocks_for(columns);
        Self { blocks: vec![Block::default(); rows * width], width, columns }
    }

    /// The rows of a flat matrix.
    pub fn from_flat(flat: &[f64], columns: usize) -> Self {
        let mut rows = Self::zeros(flat.len() / columns, columns);
        for (index, row) in flat.chunks(columns).enumerate() {
            rows.row_mut(index).iter_mut().zip(row).for_each(|(cell, &value)| *cell = value as f32);
        }
        rows
    }

    /// One row.
    pub fn row(&self, index: usize) -> &[f32] {
        &numbers(self.row_blocks(index))[..self.columns]
    }

    /// One row, to change.
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut numbers_mut(&mut self.blocks[index * self.width..])[..self.columns]
    }

    /// Makes one row a copy of another.
    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.blocks.copy_within(from * self.width..(from + 1) * self.width, to * self.width);
    }

    /// Writes the product of each of its rows with one row of `other`.
    pub fn multiply(&self, other: &Self, index: usize, out: &mut [f32]) {
        dispatch!(Level::new(), simd => dot_rows(simd, Weights::plain(&self.blocks), other.row_blocks(index), out));
    }

    fn row_blocks(&self, index: usize) -> &[Block] {
        &self.blocks[index * self.width..][..self.width]
    }
}

/// A sum of outer products.
pub struct OuterSum {
    left: Rows,
    nonzero: Vec<u64>,
    recent: Rows,
    terms: u32,
    total: Vec<f64>,
}

impl OuterSum {
    /// A matrix of zeros.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            left: Rows::zeros(1, rows),
            nonzero: vec![0; rows.div_ceil(64)],
            recent: Rows::zeros(rows, columns),
            terms: 0,
            total: vec![0.0; rows * columns],
        }
    }

    /// Adds the column `left` times one row of `right`.
    #[inline]
    pub fn add(&mut self, left: impl IntoIterator<Item = f32>, right: &Rows, index: usize) {
        numbers_mut(&mut self.left.blocks).iter_mut().zip(left).for_each(|(cell, value)| *cell = value);
        dispatch!(Level::new(), simd => {
            mark_nonzero(simd, &self.left.blocks, Marks::new(&mut self.nonzero, self.left.columns));
            let left = Factors { values: self.left.row(0), rows: Chosen::Marked(&self.nonzero) };
            add_outer(simd, &mut self.recent.blocks, left, right.row_blocks(index));
        });
        self.terms += 1;
        if self.terms == TERMS_PER_FLUSH {
            self.flush();
        }
    }

    /// The sum, row by row.
    pub fn finish(mut self) -> Vec<f64> {
        self.flush();
        self.total
    }

    fn flush(&mut self) {
        let recent = numbers(&self.recent.blocks).chunks(LANES * self.recent.width);
        for (total, recent) in self.total.chunks_mut(self.recent.columns).zip(recent) {
            total.iter_mut().zip(recent).for_each(|(total, &recent)| *total += f64::from(recent));
        }
        self.recent.blocks.fill(Block::default());
        self.terms = 0;
    }
}

/// A square matrix, factored by Gaussian elimination. Libraries fuse or reorder its sums by platform.
pub struct Factored {
    rows: Vec<Vec<f64>>,
    order: Vec<usize>,
}

impl Factored {
    /// Factors `matrix + ridge·I`, given row by row.
    pub fn new(matrix: &[f64], ridge: f64) -> Self {
        let size = matrix.len().isqrt();
        let mut rows: Vec<_> = matrix.chunks(size).map(<[f64]>::to_vec).collect();
        rows.iter_mut().enumerate().for_each(|(index, row)| row[index] += ridge);
        let mut order: Vec<_> = (0..size).collect();
        for column in 0..size {
            let largest =
                (column..size).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()));
            rows.swap(column, largest.unwrap_or(column));
            order.swap(column, largest.unwrap_or(column));
            let (done, below) = rows.split_at_mut(column + 1);
            let pivot = &done[column];
            for row in below.iter_mut().filter(|row| row[column] != 0.0) {
                let factor = row[column] / pivot[column];
                row[column] = factor;
                row[column + 1..]
                    .iter_mut()
                    .zip(&pivot[column + 1..])
                    .for_each(|(cell, above)| *cell -= factor * above);
            }
        }
        Self { rows, order }
    }

    /// The x for which matrix·x = `right`.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x: Vec<_> = self.order.iter().map(|&index| right[index]).collect();
        for (index, row) in self.rows.iter().enumerate() {
            x[index] -= dot(&row[..index], &x);
        }
        for (index, row) in self.rows.iter().enumerate().rev() {
            x[index] = (x[index] - dot(&row[index + 1..], &x[index + 1..])) / row[index];
        }
        x
    }
}

/// The sum of products, as far as the shorter goes.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_with_a_zero_pivot_is_solved() {
        // With the ridge, the rows are (0, 2, 1), (1, 1, 0) and (3, 0, 2), and x = (1, −2, 3).
        let matrix = [-1.0, 2.0, 1.0, 1.0, 0.0, 0.0, 3.0, 0.0, 1.0];
        let solved = Factored::new(&matrix, 1.0).solve(&[-1.0, -1.0, 9.0]);
        assert!(solved.iter().zip([1.0, -2.0, 3.0]).all(|(ours, exact)| (ours - exact).abs() < 1e-14));
    }
}
