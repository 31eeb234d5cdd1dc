//! The costliest product of a backward pass, carried over from one step of an episode to the next.
//!
//! An output's derivative by the inputs of the last hidden layer is Σⱼ wⱼ·Wⱼ over the units j that are on, where w holds
//! the output's weights and W the layer's. It changes only as a ReLU turns on or off, and in one step few do.

use fearless_simd::prelude::*;

use super::block::{Block, blocks_for, load, numbers, numbers_mut, store};
use super::kernel::{Chosen, Factors, Weights, combine_rows};
use super::layer::{Layer, Layers};
use super::{Activation, Network};

/// With more, following each of them costs as much as a plain pass.
const MOST_OUTPUTS: usize = 2;
/// The sums start afresh this often, before rounding adds up.
const USES: u32 = 64;

/// The weights w of each output that is followed. The derivatives by a softmax's logits add up to 0, so its last
/// output is left out, and the others are taken relative to it.
pub(super) fn followed_weights(network: &Network, is_softmax: bool) -> Option<Vec<Vec<f32>>> {
    let Layers { inner: [.., layer], last, .. } = Layers::of(&network.layers) else { return None };
    let mut rows = numbers(&network.parameters[last.weights..last.bias]).chunks_exact(last.padded_inputs());
    let base = is_softmax.then(|| rows.next_back()).flatten();
    let relative =
        |row: &[f32]| (0..last.inputs).map(|unit| row[unit] - base.map_or(0.0, |base| base[unit])).collect();
    let gains = layer.activation == Activation::Relu
        && last.activation == Activation::Identity
        && (1..=MOST_OUTPUTS).contains(&rows.len());
    gains.then(|| rows.map(relative).collect())
}

#[derive(Clone, Debug)]
pub(super) struct Carried {
    is_softmax: bool,
    weights: Vec<Vec<f32>>,
    /// A row for each output that is followed.
    pub sums: Vec<Block>,
    /// The units that the sums hold.
    active: Vec<u64>,
    uses_left: u32,
}

impl Carried {
    /// None for a network that would not gain.
    pub fn new(network: &Network, is_softmax: bool) -> Option<Self> {
        let weights = followed_weights(network, is_softmax)?;
        let layer = Layers::of(&network.layers).inner.last()?;
        Some(Self {
            is_softmax,
            sums: vec![Block::default(); weights.len() * blocks_for(layer.inputs)],
            weights,
            active: vec![0; layer.outputs.div_ceil(64)],
            uses_left: 0,
        })
    }

    /// For the same network with other parameters.
    pub fn renewed(&self, network: &Network) -> Option<Self> {
        Self::new(network, self.is_softmax)
    }

    pub fn follows_one_output(&self) -> bool {
        self.weights.len() == 1
    }

    /// Brings the sums up to date with the outputs of `layer`, of which those in `active` are on.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, network: &Network, layer: &Layer, active: &[u64]) {
        if self.uses_left == 0 {
            self.sums.fill(Block::default());
            self.active.fill(0);
            self.uses_left = USES;
        }
        self.uses_left -= 1;
        let (matrix, width) =
            (Weights::plain(&network.transposed[layer.transposed..]), layer.padded_inputs());
        let words = layer.outputs.div_ceil(64);
        let rows = Chosen::Flipped(&self.active[..words], &active[..words]);
        for (sum, weights) in numbers_mut(&mut self.sums).chunks_exact_mut(width).zip(&self.weights) {
            combine_rows(
                simd,
                matrix,
                Factors { values: &weights[..layer.outputs], rows },
                width,
                #[inline(always)]
                |at, change| store::<S>(load(simd, sum, at) + change, sum, at),
            );
        }
        self.active[..words].copy_from_slice(&active[..words]);
    }
}
