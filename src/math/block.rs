//! How numbers lie in memory, and how a processor's vectors read them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

/// The numbers in a [`Block`].
pub const LANES: usize = 16;

/// As many numbers as the processor takes at once. Only work that never mixes lanes may use it.
pub(super) type Vector<S> = <S as Simd>::f32s;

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

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, numbers: &[f32], at: usize) -> Vector<S> {
    Vector::<S>::from_slice(simd, &numbers[at..at + Vector::<S>::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: Vector<S>, numbers: &mut [f32], at: usize) {
    vector.store_slice(&mut numbers[at..at + Vector::<S>::LEN]);
}

/// Where each vector of so many numbers starts.
#[inline(always)]
pub(super) fn places<S: Simd>(count: usize) -> impl Iterator<Item = usize> {
    (0..count / Vector::<S>::LEN).map(|vector| vector * Vector::<S>::LEN)
}

/// Gathers a bit for each of `count` numbers, vector by vector and in order.
pub(super) struct Marks<'a> {
    words: &'a mut [u64],
    count: usize,
    clear: u64,
}

impl<'a> Marks<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut [u64], count: usize) -> Self {
        Self { words: &mut words[..count.div_ceil(64)], count, clear: 0 }
    }

    /// Sets the bits of the vector at `at`, but for those in `clear`.
    #[inline(always)]
    pub fn set_unless<S: Simd>(&mut self, at: usize, clear: S::mask32s) {
        self.clear |= clear.to_bitmask() << (at % 64);
        let end = at + Vector::<S>::LEN;
        if end.is_multiple_of(64) || end == self.count.next_multiple_of(LANES) {
            // Padding can hold NaN after an overflow, and has no row.
            let real = u64::MAX >> end.next_multiple_of(64).saturating_sub(self.count);
            self.words[at / 64] = !std::mem::take(&mut self.clear) & real;
        }
    }
}

#[inline(always)]
pub(super) fn mark_nonzero<S: Simd>(simd: S, blocks: &[Block], mut marks: Marks) {
    for at in places::<S>(LANES * blocks.len()) {
        marks.set_unless::<S>(at, load(simd, numbers(blocks), at).simd_eq(0.0));
    }
}
