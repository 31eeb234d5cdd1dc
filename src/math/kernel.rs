//! SIMD kernels, written once for every vector width.
//!
//! A matrix is stored row by row, each row padded with zeros to whole blocks. Products run in axpy form,
//! so each lane adds its terms in the same order at any width, and rows with a zero factor are skipped.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::block::{Block, LANES, Vector, load, numbers, numbers_mut, places, store};

/// The vectors that a kernel keeps in registers.
const TILE: usize = 8;
/// The most rows of [`Chosen::Few`].
pub(super) const FEW: usize = 4;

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
    base: &'a [f32],
    tilt: Option<(&'a [f32], f32)>,
}

impl<'a> Weights<'a> {
    #[inline(always)]
    pub fn plain(base: &'a [Block]) -> Self {
        Self { base: numbers(base), tilt: None }
    }

    #[inline(always)]
    pub fn tilted(base: &'a [Block], direction: &'a [Block], scale: f32) -> Self {
        Self { base: numbers(base), tilt: Some((numbers(direction), scale)) }
    }

    /// The blocks from `start` up to `end`.
    #[inline(always)]
    pub fn blocks(self, start: usize, end: usize) -> Self {
        self.window(LANES * start, LANES * (end - start))
    }

    #[inline(always)]
    fn window(self, start: usize, length: usize) -> Self {
        let base = &self.base[start..start + length];
        let Some((direction, scale)) = self.tilt else { return Self { base, tilt: None } };
        Self { base, tilt: Some((&direction[start..start + length], scale)) }
    }

    #[inline(always)]
    pub fn load<S: Simd, V: SimdFloat<S, Element = f32>>(self, simd: S, at: usize) -> V {
        let base = V::from_slice(simd, &self.base[at..at + V::LEN]);
        let Some((direction, scale)) = self.tilt else { return base };
        base + V::from_slice(simd, &direction[at..at + V::LEN]) * scale
    }

    #[inline(always)]
    pub fn number(self, index: usize) -> f32 {
        let Some((direction, scale)) = self.tilt else { return self.base[index] };
        self.base[index] + direction[index] * scale
    }
}

/// Which rows of a matrix count.
#[derive(Clone, Copy)]
pub(super) enum Chosen<'a> {
    All,
    /// All, and the compiler knows how few they are. It would unroll a tile into more than the registers hold.
    Few,
    /// Those whose bit is set.
    Marked(&'a [u64]),
    /// Those whose bit has changed from the first to the second. Where it was cleared, the factor is negated.
    Flipped(&'a [u64], &'a [u64]),
}

/// What the rows of a matrix are multiplied by.
#[derive(Clone, Copy)]
pub(super) struct Factors<'a> {
    pub values: &'a [f32],
    pub rows: Chosen<'a>,
}

impl Factors<'_> {
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        let (before, now) = match self.rows {
            Chosen::All | Chosen::Few => {
                for (row, &factor) in self.values.iter().enumerate() {
                    visit(row, factor);
                }
                return;
            }
            Chosen::Marked(now) => (None, now),
            Chosen::Flipped(before, now) => (Some(before), now),
        };
        for (word, &now) in now[..self.values.len().div_ceil(64)].iter().enumerate() {
            let mut bits = before.map_or(now, |before| before[word] ^ now);
            while bits != 0 {
                let place = bits.trailing_zeros();
                let row = 64 * word + place as usize;
                let sign = if before.is_some() { ((!now >> place) as u32) << 31 } else { 0 };
                visit(row, f32::from_bits(self.values[row].to_bits() ^ sign));
                bits &= bits - 1;
            }
        }
    }

    /// Each of a few factors, in every lane.
    #[inline(always)]
    fn spread<S: Simd>(self, simd: S) -> [Vector<S>; FEW] {
        let mut spread = [Vector::<S>::splat(simd, 0.0); FEW];
        for (row, &factor) in self.values.iter().enumerate() {
            spread[row] = Vector::<S>::splat(simd, factor);
        }
        spread
    }
}

/// Splits rows of `width` numbers into tiles that stay in registers. `kernel` gets each one's start and its length,
/// which is a constant.
#[inline(always)]
fn in_tiles<S: Simd>(width: usize, mut kernel: impl FnMut(usize, usize)) {
    let longest = (TILE * Vector::<S>::LEN).min(4 * LANES);
    for tile in 0..width / longest {
        kernel(tile * longest, longest);
    }
    if width % longest >= 2 * LANES {
        kernel(width - width % longest, 2 * LANES);
    }
    if !width.is_multiple_of(2 * LANES) {
        kernel(width - LANES, LANES);
    }
}

/// Σᵢ factors[i] · matrix[i], for rows of `width` numbers. `finish` gets each vector of it in order, with its place,
/// while that is still in a register.
#[inline(always)]
pub(super) fn combine_rows<S: Simd>(
    simd: S,
    matrix: Weights,
    factors: Factors,
    width: usize,
    mut finish: impl FnMut(usize, Vector<S>),
) {
    let (matrix, count) = (matrix.window(0, factors.values.len() * width), factors.values.len());
    if let Chosen::Few = factors.rows {
        let factors = factors.spread(simd);
        for at in places::<S>(width) {
            let mut sum = matrix.load::<S, Vector<S>>(simd, at) * factors[0];
            for (row, &factor) in factors[..count].iter().enumerate().skip(1) {
                sum += matrix.load::<S, Vector<S>>(simd, row * width + at) * factor;
            }
            finish(at, sum);
        }
        return;
    }
    in_tiles::<S>(
        width,
        #[inline(always)]
        |first, length| {
            let mut sums = [Vector::<S>::splat(simd, 0.0); TILE];
            factors.for_each(
                #[inline(always)]
                |row, factor| {
                    let row = matrix.window(row * width + first, length);
                    for (sum, at) in sums.iter_mut().zip(places::<S>(length)) {
                        *sum += row.load::<S, Vector<S>>(simd, at) * factor;
                    }
                },
            );
            for (&sum, at) in sums.iter().zip(places::<S>(length)) {
                finish(first + at, sum);
            }
        },
    );
}

/// `out[i] = matrix[i] · vector`, for the few rows of a narrow layer.
#[inline(always)]
pub(super) fn dot_rows<S: Simd>(simd: S, matrix: Weights, vector: &[Block], out: &mut [f32]) {
    let Some((first, others)) = vector.split_first() else { return out.fill(0.0) };
    for (row, out) in out.iter_mut().enumerate() {
        let row = matrix.blocks(row * vector.len(), (row + 1) * vector.len());
        let mut sum = row.load::<S, f32x16<S>>(simd, 0) * first.load(simd);
        for (block, values) in others.iter().enumerate() {
            sum += row.load::<S, f32x16<S>>(simd, LANES * (block + 1)) * values.load(simd);
        }
        *out = sum.reduce_sum();
    }
}

/// `matrix[i] += factors[i] · vector`.
#[inline(always)]
pub(super) fn add_outer<S: Simd>(simd: S, matrix: &mut [Block], factors: Factors, vector: &[Block]) {
    let (vector, width) = (numbers(vector), LANES * vector.len());
    let matrix = &mut numbers_mut(matrix)[..factors.values.len() * width];
    in_tiles::<S>(
        width,
        #[inline(always)]
        |first, length| {
            let mut tile = [Vector::<S>::splat(simd, 0.0); TILE];
            for (values, at) in tile.iter_mut().zip(places::<S>(length)) {
                *values = load(simd, &vector[first..first + length], at);
            }
            factors.for_each(
                #[inline(always)]
                |row, factor| {
                    let row = &mut matrix[row * width + first..][..length];
                    for (&values, at) in tile.iter().zip(places::<S>(length)) {
                        store::<S>(load(simd, row, at) + values * factor, row, at);
                    }
                },
            );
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
