//! Random Fourier features (Rahimi and Recht, 2007). Two points' features overlap as much as the points are near.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::block::numbers_mut;
use super::{Block, Stream};

/// Plane waves of random direction, length and phase.
#[derive(Clone, Debug)]
pub struct Waves {
    /// For each block of waves: their phases, then their frequencies along each input, all in turns.
    parameters: Vec<Block>,
    inputs: usize,
}

impl Waves {
    /// `blocks` blocks of waves, for which points are near within about `reach`.
    pub fn new(inputs: usize, blocks: usize, reach: f64, stream: &mut Stream) -> Self {
        let mut parameters = vec![Block::default(); blocks * (inputs + 1)];
        let frequency = 1.0 / (std::f64::consts::TAU * reach);
        for block in parameters.chunks_mut(inputs + 1) {
            numbers_mut(&mut block[..1]).fill_with(|| stream.uniform() as f32);
            numbers_mut(&mut block[1..]).fill_with(|| (frequency * stream.normal()) as f32);
        }
        Self { parameters, inputs }
    }

    /// Writes the height of each wave at `point`. A wave is two arcs of a parabola, which cost far less than a sine.
    pub fn heights(&self, point: &[f32], heights: &mut [Block]) {
        // Adding 1.5·2²³ rounds to a whole number.
        const ROUNDER: f32 = 12_582_912.0;
        dispatch!(Level::new(), simd => {
            for (height, parameters) in heights.iter_mut().zip(self.parameters.chunks(self.inputs + 1)) {
                let mut turns = parameters[0].load(simd);
                for (frequency, &x) in parameters[1..].iter().zip(point) {
                    turns += frequency.load(simd) * x;
                }
                let part = turns - ((turns + ROUNDER) - ROUNDER);
                height.store(part * (f32x16::splat(simd, 8.0) - part.abs() * 16.0));
            }
        });
    }
}
