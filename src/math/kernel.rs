//! SIMD kernels, written once for every vector width.
//!
//! A matrix is stored row by row, each row padded with zeros to whole blocks. Products run in axpy form,
//! so each lane adds its terms in the same order at any width, and rows with a zero factor are skipped.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// The numbers in a [`Block`].
pub const LANES: usize = 16;

/// Sixteen numbers on one cache line: the unit in which parameters are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

#[inline(always)]
pub(super) const fn blocks_for(numbers: usize) -> usize {
    numbers.div_ceil(LANES)
}

#[inline(always)]
pub(super) fn numbers(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

#[inline(always)]
pub(super) fn numbers_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(blocks)
}

/// Adds `scale · direction` to `target`.
pub fn add_scaled(target: &mut [Block], direction: &[Block], scale: f32) {
    dispatch!(Level::new(), simd => {
        for (target, direction) in target.iter_mut().zip(direction) {
            target.store(target.load(simd) + direction.load(simd) * scale);
        }
    });
}

/// The sum of the products of two vectors' numbers.
pub fn inner_product(left: &[Block], right: &[Block]) -> f32 {
    let mut product = [0.0];
    dispatch!(Level::new(), simd => dot_rows(simd, Weights::plain(left), right, &mut product));
    product[0]
}

/// Parameters as a kernel reads them: `base`, plus any `scale · direction`. That sum is never formed whole.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    pub base: &'a [Block],
    pub tilt: Option<(&'a [Block], f32)>,
}

impl<'a> Weights<'a> {
    #[inline(always)]
    pub fn plain(base: &'a [Block]) -> Self {
        Self { base, tilt: None }
    }

    #[inline(always)]
    pub fn window(self, start: usize, length: usize) -> Self {
        let base = &self.base[start..start + length];
        let Some((direction, scale)) = self.tilt else { return Self::plain(base) };
        Self { base, tilt: Some((&direction[start..start + length], scale)) }
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, block: usize) -> f32x16<S> {
        let base = self.base[block].load(simd);
        let Some((direction, scale)) = self.tilt else { return base };
        base + direction[block].load(simd) * scale
    }

    #[inline(always)]
    pub fn number(self, index: usize) -> f32 {
        let base = numbers(self.base)[index];
        let Some((direction, scale)) = self.tilt else { return base };
        base + numbers(direction)[index] * scale
    }
}

/// What the rows of a matrix are multiplied by.
#[derive(Clone, Copy)]
pub(super) struct Factors<'a> {
    pub values: &'a [f32],
    /// A bit for each value. Rows whose bit is clear are skipped.
    pub nonzero: Option<&'a [u64]>,
}

impl Factors<'_> {
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        let Some(nonzero) = self.nonzero else {
            for (row, &factor) in self.values.iter().enumerate() {
                visit(row, factor);
            }
            return;
        };
        for (word, &bits) in nonzero[..self.values.len().div_ceil(64)].iter().enumerate() {
            let mut bits = bits;
            while bits != 0 {
                let row = 64 * word + bits.trailing_zeros() as usize;
                visit(row, self.values[row]);
                bits &= bits - 1;
            }
        }
    }
}

/// Sets a bit for each of the first `count` numbers that is not zero.
#[inline(always)]
pub(super) fn mark_nonzero<S: Simd>(simd: S, blocks: &[Block], count: usize, nonzero: &mut [u64]) {
    for (word, nonzero) in nonzero[..count.div_ceil(64)].iter_mut().enumerate() {
        let mut bits = 0;
        for (quarter, block) in blocks[4 * word..].iter().take(4).enumerate() {
            bits |= block.load(simd).simd_ne(0.0).to_bitmask() << (LANES * quarter);
        }
        // Padding can hold NaN after an overflow, and has no row.
        *nonzero = bits & (u64::MAX >> (64 * (word + 1)).saturating_sub(count));
    }
}

/// Splits rows of `$width` blocks into tiles that stay in registers, and runs `$kernel::<TILE>(first, width, ..)` on
/// each. The usual widths are spelt out, so that their indices fold into constants.
macro_rules! in_tiles {
    ($simd:ty, $width:expr, $kernel:ident($($argument:expr),*)) => {{
        let (width, is_wide, mut first) = ($width, <$simd>::f32s::LEN > 4, 0);
        match width {
            4 if is_wide => $kernel::<$simd, 4>(0, 4, $($argument),*),
            4 => {
                $kernel::<$simd, 2>(0, 4, $($argument),*);
                $kernel::<$simd, 2>(2, 4, $($argument),*);
            }
            2 => $kernel::<$simd, 2>(0, 2, $($argument),*),
            _ => {
                while is_wide && first + 4 <= width {
                    $kernel::<$simd, 4>(first, width, $($argument),*);
                    first += 4;
                }
                while first + 2 <= width {
                    $kernel::<$simd, 2>(first, width, $($argument),*);
                    first += 2;
                }
                if first < width {
                    $kernel::<$simd, 1>(first, width, $($argument),*);
                }
            }
        }
    }};
}

/// `out = Σᵢ factors[i] · matrix[i]`.
#[inline(always)]
pub(super) fn combine_rows<S: Simd>(simd: S, matrix: Weights, factors: Factors, out: &mut [Block]) {
    in_tiles!(S, out.len(), combine_tile(simd, matrix, factors, out, false));
}

/// `out += Σᵢ factors[i] · matrix[i]`.
#[inline(always)]
pub(super) fn add_rows<S: Simd>(simd: S, matrix: &[Block], factors: Factors, out: &mut [Block]) {
    in_tiles!(S, out.len(), combine_tile(simd, Weights::plain(matrix), factors, out, true));
}

#[inline(always)]
fn combine_tile<S: Simd, const TILE: usize>(
    first: usize,
    width: usize,
    simd: S,
    matrix: Weights,
    factors: Factors,
    out: &mut [Block],
    adds: bool,
) {
    let (out, mut sums) = (&mut out[first..first + TILE], [f32x16::splat(simd, 0.0); TILE]);
    if adds {
        for (sum, out) in sums.iter_mut().zip(&*out) {
            *sum = out.load(simd);
        }
    }
    let matrix = matrix.window(0, factors.values.len() * width);
    factors.for_each(
        #[inline(always)]
        |row, factor| {
            let row = matrix.window(row * width + first, TILE);
            for (block, sum) in sums.iter_mut().enumerate() {
                *sum += row.load(simd, block) * factor;
            }
        },
    );
    for (out, sum) in out.iter_mut().zip(sums) {
        out.store(sum);
    }
}

/// `out[i] = matrix[i] · vector`, for the few rows of a narrow layer.
#[inline(always)]
pub(super) fn dot_rows<S: Simd>(simd: S, matrix: Weights, vector: &[Block], out: &mut [f32]) {
    match vector {
        [_, _, _, _] => dot_each(simd, matrix, &vector[..4], out),
        _ => dot_each(simd, matrix, vector, out),
    }
}

#[inline(always)]
fn dot_each<S: Simd>(simd: S, matrix: Weights, vector: &[Block], out: &mut [f32]) {
    for (row, out) in out.iter_mut().enumerate() {
        let row = matrix.window(row * vector.len(), vector.len());
        let mut sum = f32x16::splat(simd, 0.0);
        for (block, values) in vector.iter().enumerate() {
            sum += row.load(simd, block) * values.load(simd);
        }
        *out = sum.reduce_sum();
    }
}

/// `matrix[i] += factors[i] · vector`.
#[inline(always)]
pub(super) fn add_outer<S: Simd>(simd: S, matrix: &mut [Block], factors: Factors, vector: &[Block]) {
    in_tiles!(S, vector.len(), add_outer_tile(simd, matrix, factors, vector));
}

#[inline(always)]
fn add_outer_tile<S: Simd, const TILE: usize>(
    first: usize,
    width: usize,
    simd: S,
    matrix: &mut [Block],
    factors: Factors,
    vector: &[Block],
) {
    let mut tile = [f32x16::splat(simd, 0.0); TILE];
    for (tile, block) in tile.iter_mut().zip(&vector[first..first + TILE]) {
        *tile = block.load(simd);
    }
    factors.for_each(
        #[inline(always)]
        |row, factor| {
            let start = row * width + first;
            for (block, values) in matrix[start..start + TILE].iter_mut().zip(tile) {
                block.store(block.load(simd) + values * factor);
            }
        },
    );
}

/// How ‖matrix‖₁ would change under [`add_outer`], lane by lane.
#[inline(always)]
pub(super) fn outer_norm_change<S: Simd>(
    simd: S,
    matrix: &[Block],
    factors: Factors,
    vector: &[Block],
) -> f32x16<S> {
    let mut total = f32x16::splat(simd, 0.0);
    factors.for_each(
        #[inline(always)]
        |row, factor| {
            let mut change = f32x16::splat(simd, 0.0);
            for (block, values) in matrix[row * vector.len()..][..vector.len()].iter().zip(vector) {
                let before = block.load(simd);
                change += (before + values.load(simd) * factor).abs() - before.abs();
            }
            total += change;
        },
    );
    total
}
