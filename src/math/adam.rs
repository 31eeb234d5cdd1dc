//! Adam (Kingma and Ba, 2015), with its usual decay rates.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Block;

const DECAY: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;

/// Running means of a gradient and of its square.
#[derive(Clone, Debug)]
pub struct Adam {
    moments: Vec<[Block; 2]>,
    decayed: [f32; 2],
}

impl Adam {
    /// An optimiser for gradients of `blocks` blocks.
    pub fn new(blocks: usize) -> Self {
        Self { moments: vec![Default::default(); blocks], decayed: [1.0; 2] }
    }

    /// Turns a gradient, in place, into Adam's step for a learning rate of 1.
    pub fn normalise(&mut self, gradient: &mut [Block]) {
        self.decayed = [self.decayed[0] * DECAY[0], self.decayed[1] * DECAY[1]];
        let [first_correction, second_correction] = self.decayed.map(|decayed| 1.0 / (1.0 - decayed));
        dispatch!(Level::new(), simd => {
            for (block, [first, second]) in gradient.iter_mut().zip(&mut self.moments) {
                let slope = block.load(simd);
                let mean = first.load(simd) * DECAY[0] + slope * (1.0 - DECAY[0]);
                let square = second.load(simd) * DECAY[1] + slope * slope * (1.0 - DECAY[1]);
                // A dead unit's means decay into subnormal numbers, which are many times slower.
                let zero = fearless_simd::f32x16::splat(simd, 0.0);
                first.store(mean.abs().simd_lt(1e-30).select(zero, mean));
                second.store(square.simd_lt(1e-30).select(zero, square));
                block.store(mean * first_correction / ((square * second_correction).sqrt() + EPSILON));
            }
        });
    }
}
