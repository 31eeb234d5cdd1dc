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

pub(super) fn blocks_for(numbers: usize) -> usize {
    numbers.div_ceil(LANES)
}

pub(super) fn numbers(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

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
    dispatch!(Level::new(), simd => dot_rows(simd, left, right, &mut product));
    product[0]
}

/// Parameters as a kernel reads them.
pub(super) trait Weights: Copy {
    fn window(self, start: usize, length: usize) -> Self;
    fn load<S: Simd>(self, simd: S, block: usize) -> f32x16<S>;
    fn number(self, index: usize) -> f32;
}

impl Weights for &[Block] {
    #[inline(always)]
    fn window(self, start: usize, length: usize) -> Self {
        &self[start..start + length]
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, block: usize) -> f32x16<S> {
        self[block].load(simd)
    }

    #[inline(always)]
    fn number(self, index: usize) -> f32 {
        numbers(self)[index]
    }
}

/// `base + scale · direction`, formed in registers and only for the rows that are read.
#[derive(Clone, Copy)]
pub(super) struct Tilted<'a> {
    pub base: &'a [Block],
    pub direction: &'a [Block],
    pub scale: f32,
}

impl Weights for Tilted<'_> {
    #[inline(always)]
    fn window(self, start: usize, length: usize) -> Self {
        Self {
            base: self.base.window(start, length),
            direction: self.direction.window(start, length),
            ..self
        }
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, block: usize) -> f32x16<S> {
        self.base[block].load(simd) + self.direction[block].load(simd) * self.scale
    }

    #[inline(always)]
    fn number(self, index: usize) -> f32 {
        self.base.number(index) + self.direction.number(index) * self.scale
    }
}

/// One layer's values, with a bit for each that is not zero.
#[derive(Clone, Debug)]
pub(super) struct Units {
    pub blocks: Vec<Block>,
    pub count: usize,
    nonzero: Vec<u64>,
}

impl Units {
    pub fn new(count: usize) -> Self {
        Self {
            blocks: vec![Block::default(); blocks_for(count)],
            count,
            nonzero: vec![0; count.div_ceil(64)],
        }
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &numbers(&self.blocks)[..self.count]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut numbers_mut(&mut self.blocks)[..self.count]
    }

    /// Replaces each value, one at a time. A vector that is read just after such writes would have to wait for them.
    #[inline(always)]
    pub fn fill(&mut self, values: impl Iterator<Item = f32>) {
        let mut values = values;
        for (cells, nonzero) in
            numbers_mut(&mut self.blocks)[..self.count].chunks_mut(64).zip(&mut self.nonzero)
        {
            let mut bits = 0;
            for ((place, cell), value) in cells.iter_mut().enumerate().zip(&mut values) {
                *cell = value;
                bits |= u64::from(value != 0.0) << place;
            }
            *nonzero = bits;
        }
    }

    /// Replaces each block by `update(index, block)`, and records which values are not zero.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, update: impl Fn(usize, f32x16<S>) -> f32x16<S>) {
        for (word, (blocks, nonzero)) in self.blocks.chunks_mut(4).zip(&mut self.nonzero).enumerate() {
            let mut bits = 0;
            for (quarter, block) in blocks.iter_mut().enumerate() {
                let vector = update(4 * word + quarter, block.load(simd));
                block.store(vector);
                bits |= vector.simd_ne(0.0).to_bitmask() << (LANES * quarter);
            }
            // Padding can hold NaN after an overflow, and has no row.
            *nonzero = bits & (u64::MAX >> (64 * (word + 1)).saturating_sub(self.count));
        }
    }

    #[inline(always)]
    pub fn for_each_nonzero(&self, mut visit: impl FnMut(usize, f32)) {
        let values = self.values();
        for (word, &bits) in self.nonzero.iter().enumerate() {
            let mut bits = bits;
            while bits != 0 {
                let index = 64 * word + bits.trailing_zeros() as usize;
                visit(index, values[index]);
                bits &= bits - 1;
            }
        }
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

/// `out = finish(block, Σᵢ factors[i] · matrix[i])`, block by block.
#[inline(always)]
pub(super) fn combine_rows<S: Simd>(
    simd: S,
    matrix: impl Weights,
    factors: &Units,
    out: &mut Units,
    finish: impl Finish<S>,
) {
    in_tiles!(S, out.blocks.len(), combine_tile(simd, matrix, factors, out, finish));
    // Padding can hold NaN after an overflow, and has no row.
    if let Some(last) = out.nonzero.last_mut() {
        *last &= u64::MAX >> (out.count.wrapping_neg() % 64);
    }
}

/// What becomes of a block of sums.
pub(super) trait Finish<S: Simd>: Copy {
    fn apply<const TILE: usize>(self, simd: S, first: usize, sums: &mut [f32x16<S>; TILE]);
}

#[inline(always)]
fn combine_tile<S: Simd, const TILE: usize>(
    first: usize,
    width: usize,
    simd: S,
    matrix: impl Weights,
    factors: &Units,
    out: &mut Units,
    finish: impl Finish<S>,
) {
    let mut sums = [f32x16::splat(simd, 0.0); TILE];
    let matrix = matrix.window(0, factors.count * width);
    factors.for_each_nonzero(
        #[inline(always)]
        |row, factor| {
            let row = matrix.window(row * width + first, TILE);
            for (block, sum) in sums.iter_mut().enumerate() {
                *sum += row.load(simd, block) * factor;
            }
        },
    );
    finish.apply(simd, first, &mut sums);
    let mut bits = 0;
    for (block, (out, sum)) in out.blocks[first..first + TILE].iter_mut().zip(sums).enumerate() {
        out.store(sum);
        bits |= sum.simd_ne(0.0).to_bitmask() << (LANES * block);
    }
    let word = &mut out.nonzero[first / 4];
    *word = bits << (LANES * (first % 4)) | if first.is_multiple_of(4) { 0 } else { *word };
}

/// `out[i] = matrix[i] · vector`, for the few rows of a narrow layer.
#[inline(always)]
pub(super) fn dot_rows<S: Simd>(simd: S, matrix: impl Weights, vector: &[Block], out: &mut [f32]) {
    match vector {
        [_, _, _, _] => dot_each(simd, matrix, &vector[..4], out),
        _ => dot_each(simd, matrix, vector, out),
    }
}

#[inline(always)]
fn dot_each<S: Simd>(simd: S, matrix: impl Weights, vector: &[Block], out: &mut [f32]) {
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
pub(super) fn add_outer<S: Simd>(simd: S, matrix: &mut [Block], factors: &Units, vector: &[Block]) {
    in_tiles!(S, vector.len(), add_outer_tile(simd, matrix, factors, vector));
}

#[inline(always)]
fn add_outer_tile<S: Simd, const TILE: usize>(
    first: usize,
    width: usize,
    simd: S,
    matrix: &mut [Block],
    factors: &Units,
    vector: &[Block],
) {
    let mut tile = [f32x16::splat(simd, 0.0); TILE];
    for (tile, block) in tile.iter_mut().zip(&vector[first..first + TILE]) {
        *tile = block.load(simd);
    }
    factors.for_each_nonzero(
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
    factors: &Units,
    vector: &[Block],
) -> f32x16<S> {
    let mut total = f32x16::splat(simd, 0.0);
    factors.for_each_nonzero(
        #[inline(always)]
        |row, factor| {
            let mut change = f32x16::splat(simd, 0.0);
            for (block, values) in matrix.window(row * vector.len(), vector.len()).iter().zip(vector) {
                let before = block.load(simd);
                change += (before + values.load(simd) * factor).abs() - before.abs();
            }
            total += change;
        },
    );
    total
}
