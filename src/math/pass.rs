//! Forward and backward passes through a network, in buffers that are reused from step to step.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::kernel::{
    Block, Finish, LANES, Tilted, Units, Weights, blocks_for, combine_rows, dot_rows, numbers_mut,
};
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
        let (clip, offsets) =
            (network.standardiser.clip.unwrap_or(f32::INFINITY), LANES * self.standardised.len());
        let standardiser = network.standardiser.scale.iter().zip(&network.standardiser.shift);
        let inputs = numbers_mut(&mut self.standardised).iter_mut().zip(input).zip(standardiser).enumerate();
        self.units[0].fill(inputs.map(
            #[inline(always)]
            |(index, ((out, &x), (scale, shift)))| {
                let mapped = x as f32 * scale + shift;
                *out = if mapped.abs() > clip { clip.copysign(mapped) } else { mapped };
                *out * weights.number(index) + weights.number(offsets + index)
            },
        ));
        for (index, layer) in network.layers.iter().enumerate() {
            let [input, output] = &mut self.units[index..index + 2] else { unreachable!() };
            let (matrix, bias) = (
                weights.window(layer.weights, layer.weight_blocks()),
                weights.window(layer.bias, blocks_for(layer.outputs)),
            );
            if !layer.is_last {
                combine_rows(simd, matrix, input, output, Activate(bias, layer.activation));
                continue;
            }
            dot_rows(simd, matrix, &input.blocks, output.values_mut());
            for (index, sum) in output.values_mut().iter_mut().enumerate() {
                *sum += bias.number(index);
            }
            if layer.activation != Activation::Identity {
                output.update(
                    simd,
                    #[inline(always)]
                    |_, sum| layer.activation.apply(simd, sum),
                );
            }
        }
    }

    #[inline(always)]
    fn backward_with<S: Simd>(&mut self, simd: S, network: &Network, by_output: &[f64]) {
        let last = network.layers.len();
        self.deltas[last].fill(by_output.iter().map(|&derivative| derivative as f32));
        let (activation, outputs) = (network.layers[last - 1].activation, &self.units[last].blocks);
        if activation != Activation::Identity {
            self.deltas[last].update(
                simd,
                #[inline(always)]
                |block, delta| activation.pull_back(simd, outputs[block].load(simd), delta),
            );
        }
        for (index, layer) in network.layers.iter().enumerate().rev() {
            let [below, above] = &mut self.deltas[index..index + 2] else { unreachable!() };
            let matrix = layer
                .transposed
                .map_or(&network.parameters[layer.weights..], |start| &network.transposed[start..]);
            let activation =
                index.checked_sub(1).map_or(Activation::Identity, |before| network.layers[before].activation);
            if layer.is_last || layer.transposed.is_some() {
                combine_rows(simd, matrix, above, below, PullBack(&self.units[index].blocks, activation));
            } else {
                dot_rows(simd, matrix, &above.blocks, below.values_mut());
            }
        }
    }
}

/// Adds the biases, and applies the activation.
#[derive(Clone, Copy)]
struct Activate<W>(W, Activation);

impl<S: Simd, W: Weights> Finish<S> for Activate<W> {
    #[inline(always)]
    fn apply<const TILE: usize>(self, simd: S, first: usize, sums: &mut [f32x16<S>; TILE]) {
        let bias = self.0.window(first, TILE);
        for (block, sum) in sums.iter_mut().enumerate() {
            *sum += bias.load(simd, block);
        }
        if self.1 == Activation::Relu {
            for sum in sums {
                *sum = Activation::Relu.apply(simd, *sum);
            }
        } else {
            for sum in sums {
                *sum = self.1.apply(simd, *sum);
            }
        }
    }
}

/// Carries derivatives back through an activation, given what it returned.
#[derive(Clone, Copy)]
struct PullBack<'a>(&'a [Block], Activation);

impl<S: Simd> Finish<S> for PullBack<'_> {
    #[inline(always)]
    fn apply<const TILE: usize>(self, simd: S, first: usize, sums: &mut [f32x16<S>; TILE]) {
        for (sum, output) in sums.iter_mut().zip(&self.0[first..first + TILE]) {
            *sum = self.1.pull_back(simd, output.load(simd), *sum);
        }
    }
}
