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

/// The weights w of each output that is followed.
#[derive(Clone, Debug)]
pub(super) struct Followed {
    /// The derivatives by a softmax's logits add up to 0, so the others are taken relative to the last.
    is_softmax: bool,
    pub weights: Vec<Vec<f32>>,
}

impl Followed {
    /// With the last hidden layer. None for a network that would not gain.
    pub fn new(network: &Network, is_softmax: bool) -> Option<(Self, &Layer)> {
        let Layers { inner: [.., layer], last, .. } = Layers::of(&network.layers) else { return None };
        let count = last.outputs - usize::from(is_softmax);
        let gains = layer.activation == Activation::Relu
            && last.activation == Activation::Identity
            && (1..=MOST_OUTPUTS).contains(&count);
        gains.then(|| {
            let mut followed = Self { is_softmax, weights: vec![vec![0.0; last.inputs]; count] };
            followed.read(network);
            (followed, layer)
        })
    }

    fn read(&mut self, network: &Network) {
        let last = Layers::of(&network.layers).last;
        let weight = |output, unit| numbers(&network.parameters)[last.weight_index(output, unit)];
        for (output, weights) in self.weights.iter_mut().enumerate() {
            for (unit, own) in weights.iter_mut().enumerate() {
                *own =
                    weight(output, unit) - if self.is_softmax { weight(last.outputs - 1, unit) } else { 0.0 };
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Carried {
    pub followed: Followed,
    /// A row for each output that is followed.
    pub sums: Vec<Block>,
    /// The units that the sums hold.
    active: Vec<u64>,
    uses_left: u32,
}

impl Carried {
    pub fn new(network: &Network, is_softmax: bool) -> Option<Self> {
        Followed::new(network, is_softmax).map(|(followed, layer)| Self {
            sums: vec![Block::default(); followed.weights.len() * blocks_for(layer.inputs)],
            followed,
            active: vec![0; layer.outputs.div_ceil(64)],
            uses_left: 0,
        })
    }

    /// Hears that the network's parameters have changed.
    pub fn renew(&mut self, network: &Network) {
        self.followed.read(network);
        self.uses_left = 0;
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
        for (sum, weights) in numbers_mut(&mut self.sums).chunks_exact_mut(width).zip(&self.followed.weights)
        {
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
