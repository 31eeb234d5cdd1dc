//! The costliest product of a backward pass, carried over from one step of an episode to the next.
//!
//! An output's derivative by the inputs of the last hidden layer is Σⱼ wⱼ·Wⱼ over the units j that are on, where w holds
//! the output's weights and W the layer's. It changes only as a ReLU turns on or off, and in one step few do.

use fearless_simd::prelude::*;

use super::kernel::{Block, Factors, Weights, add_rows, blocks_for, combine_rows, numbers};
use super::layer::{Layer, Layers};
use super::{Activation, Network};

/// With more, following each of them costs as much as a plain pass.
const MOST_OUTPUTS: usize = 2;
/// The sums start afresh this often, before rounding adds up.
const USES: u32 = 64;

#[derive(Clone, Debug)]
pub(super) struct Carried {
    /// The derivatives by a softmax's logits add up to 0, so the others are taken relative to the last.
    is_softmax: bool,
    /// One for each output that is followed.
    sums: Vec<Block>,
    /// The units that the sums hold.
    active: Vec<u64>,
    pub uses_left: u32,
    flipped: Vec<u64>,
    signed: Vec<Block>,
}

impl Carried {
    /// None for a network that would not gain.
    pub fn new(network: &Network, is_softmax: bool) -> Option<Self> {
        let Layers { inner: [.., layer], last, .. } = Layers::of(&network.layers) else { return None };
        let (followed, active) =
            (last.outputs - usize::from(is_softmax), vec![0; layer.outputs.div_ceil(64)]);
        (layer.activation == Activation::Relu
            && last.activation == Activation::Identity
            && followed <= MOST_OUTPUTS)
            .then(|| Self {
                is_softmax,
                sums: vec![Block::default(); followed * blocks_for(layer.inputs)],
                flipped: active.clone(),
                active,
                uses_left: 0,
                signed: vec![Block::default(); blocks_for(layer.outputs)],
            })
    }

    /// Brings the sums up to date with `units`, the outputs of `layer`, of which those in `active` are on.
    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        [layer, last]: [&Layer; 2],
        units: &[Block],
        active: &[u64],
    ) {
        if self.uses_left == 0 {
            self.sums.fill(Block::default());
            self.active.fill(0);
            self.uses_left = USES;
        }
        self.uses_left -= 1;
        for (word, &now) in active[..layer.outputs.div_ceil(64)].iter().enumerate() {
            self.flipped[word] = std::mem::replace(&mut self.active[word], now) ^ now;
        }
        let (width, weights) = (blocks_for(layer.outputs), &network.parameters[last.weights..last.bias]);
        let signed = &mut self.signed[..width];
        for (sum, own) in
            self.sums.chunks_exact_mut(blocks_for(layer.inputs)).zip(weights.chunks_exact(width))
        {
            for (block, signed) in signed.iter_mut().enumerate() {
                let mut weight = own[block].load(simd);
                if self.is_softmax {
                    weight -= weights[weights.len() - width + block].load(simd);
                }
                signed.store(units[block].load(simd).simd_le(0.0).select(-weight, weight));
            }
            let changes = Factors { values: &numbers(signed)[..layer.outputs], nonzero: Some(&self.flipped) };
            add_rows(simd, &network.transposed[layer.transposed..], changes, sum);
        }
    }

    /// Writes the derivatives by the layer's inputs, given those by the network's outputs.
    #[inline(always)]
    pub fn combine<S: Simd>(&self, simd: S, by_output: &[f32], out: &mut [Block]) {
        let values = &by_output[..by_output.len() - usize::from(self.is_softmax)];
        combine_rows(simd, Weights::plain(&self.sums), Factors { values, nonzero: None }, out);
    }
}
