//! Forward and backward passes through a network, in buffers that are reused from step to step.

use fearless_simd::{Level, dispatch, prelude::*};

use super::kernel::{Block, Tilted, Units, Weights, blocks_for, combine_rows, dot_rows, numbers_mut};
use super::{Activation, Network};

/// The values and derivatives of one input's way through one network.
#[derive(Clone, Debug)]
pub struct Pass {
    pub(super) level: Level,
    pub(super) standardised: Vec<Block>,
    /// The input, then each layer's output.
    pub(super) units: Vec<Units>,
    /// The derivative by each of `units` before its activation.
    pub(super) deltas: Vec<Units>,
}

impl Pass {
    /// Buffers for networks of this one's shape.
    pub fn new(network: &Network) -> Self {
        let widths =
            std::iter::once(network.inputs()).chain(network.layers.iter().map(|layer| layer.outputs));
        let units: Vec<_> = widths.map(Units::new).collect();
        Self { level: Level::new(), standardised: units[0].blocks.clone(), deltas: units.clone(), units }
    }

    /// The network's output.
    pub fn forward(&mut self, network: &Network, input: &[f64]) -> &[f32] {
        dispatch!(self.level, simd => self.forward_with(simd, network, &network.parameters[..], input));
        self.output()
    }

    /// The output that the network would give with `scale · direction` added to its parameters.
    pub fn forward_tilted(
        &mut self,
        network: &Network,
        direction: &[Block],
        scale: f32,
        input: &[f64],
    ) -> &[f32] {
        let weights = Tilted { base: &network.parameters, direction, scale };
        dispatch!(self.level, simd => self.forward_with(simd, network, weights, input));
        self.output()
    }

    /// The output of the last forward pass.
    pub fn output(&self) -> &[f32] {
        self.units[self.units.len() - 1].values()
    }

    /// What the last layer read in the last forward pass.
    pub fn features(&self) -> &[f32] {
        self.units[self.units.len() - 2].values()
    }

    /// Carries the derivative by each output back through the last [`forward`](Self::forward).
    pub fn backward(&mut self, network: &Network, by_output: &[f64]) {
        dispatch!(self.level, simd => self.backward_with(simd, network, by_output));
    }

    #[inline(always)]
    fn forward_with<S: Simd>(&mut self, simd: S, network: &Network, weights: impl Weights, input: &[f64]) {
        let clip = network.standardiser.clip.unwrap_or(f32::INFINITY);
        let standardiser = network.standardiser.scale.iter().zip(&network.standardiser.shift);
        for ((out, &x), (scale, shift)) in
            numbers_mut(&mut self.standardised).iter_mut().zip(input).zip(standardiser)
        {
            *out = (x as f32 * scale + shift).clamp(-clip, clip);
        }
        let standardised = &self.standardised;
        self.units[0].update(
            simd,
            #[inline(always)]
            |block, _| {
                let (gain, offset) =
                    (weights.load(simd, block), weights.load(simd, standardised.len() + block));
                standardised[block].load(simd) * gain + offset
            },
        );

        for (index, layer) in network.layers.iter().enumerate() {
            let [input, output] = &mut self.units[index..index + 2] else { unreachable!() };
            let matrix = weights.window(layer.weights, layer.weight_blocks());
            if layer.is_last {
                dot_rows(simd, matrix, &input.blocks, output.values_mut());
            } else {
                combine_rows(simd, matrix, input, &mut output.blocks);
            }
            let bias = weights.window(layer.bias, blocks_for(layer.outputs));
            output.update(
                simd,
                #[inline(always)]
                |block, sum| layer.activation.apply(simd, sum + bias.load(simd, block)),
            );
        }
    }

    #[inline(always)]
    fn backward_with<S: Simd>(&mut self, simd: S, network: &Network, by_output: &[f64]) {
        let last = network.layers.len();
        for (delta, &derivative) in numbers_mut(&mut self.deltas[last].blocks).iter_mut().zip(by_output) {
            *delta = derivative as f32;
        }
        for (index, layer) in network.layers.iter().enumerate().rev() {
            let [below, above] = &mut self.deltas[index..index + 2] else { unreachable!() };
            pull_back(simd, layer.activation, &self.units[index + 1], above);
            let matrix = &network.parameters[layer.weights..layer.bias];
            match layer.transposed {
                Some(start) => combine_rows(simd, &network.transposed[start..], above, &mut below.blocks),
                None if layer.is_last => combine_rows(simd, matrix, above, &mut below.blocks),
                None => dot_rows(simd, matrix, &above.blocks, below.values_mut()),
            }
        }
    }
}

#[inline(always)]
fn pull_back<S: Simd>(simd: S, activation: Activation, outputs: &Units, deltas: &mut Units) {
    deltas.update(
        simd,
        #[inline(always)]
        |block, delta| activation.pull_back(simd, outputs.blocks[block].load(simd), delta),
    );
}
