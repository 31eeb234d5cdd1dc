//! Forward and backward passes through a network, in buffers that are reused from step to step.

use fearless_simd::{Level, prelude::*};

use super::carried::Carried;
use super::kernel::{
    Block, Factors, LANES, Weights, blocks_for, combine_rows, dot_rows, mark_nonzero, numbers, numbers_mut,
};
use super::layer::{Layer, Layers, with_layers};
use super::{Activation, Network};

/// The values and derivatives of one input's way through one network.
#[derive(Clone, Debug)]
pub struct Pass {
    pub(super) level: Level,
    last: Layer,
    pub(super) standardised: Vec<f32>,
    /// The input, then each layer's output.
    pub(super) values: Vec<Block>,
    /// A bit for each of `values`, set where a ReLU is on.
    pub(super) active: Vec<u64>,
    /// The derivative by each of `values` before its activation.
    pub(super) deltas: Vec<Block>,
    carried: Option<Carried>,
}

/// The `count` numbers at `place`. Those of a ReLU that is off are 0, both forwards and backwards.
#[inline(always)]
pub(super) fn factors<'a>(
    blocks: &'a [Block],
    active: &'a [u64],
    place: usize,
    count: usize,
    activation: Activation,
) -> Factors<'a> {
    let nonzero = if activation == Activation::Relu { Some(&active[place / 4..]) } else { None };
    Factors { values: &numbers(&blocks[place..])[..count], nonzero }
}

impl Pass {
    /// Buffers for networks of this one's shape.
    pub fn new(network: &Network) -> Self {
        let last = *Layers::of(&network.layers).last;
        let values = vec![Block::default(); last.values_end()];
        let (standardised, active) = (vec![0.0; network.inputs()], vec![0; values.len() / 4]);
        Self {
            level: Level::new(),
            last,
            standardised,
            active,
            deltas: values.clone(),
            values,
            carried: None,
        }
    }

    /// Makes backward passes cheaper where each input is near the last, as in an episode. Only rounding differs.
    /// `is_softmax` promises that the derivatives by the outputs add up to 0.
    pub fn expect_nearby_inputs(&mut self, network: &Network, is_softmax: bool) {
        self.carried = Carried::new(network, is_softmax);
    }

    /// Hears that the network's parameters have changed.
    pub fn forget(&mut self) {
        if let Some(carried) = &mut self.carried {
            carried.uses_left = 0;
        }
    }

    /// The network's output.
    #[inline]
    pub fn forward(&mut self, network: &Network, input: &[f64]) -> &[f32] {
        with_layers!(self.level, network, simd, layers => self.forward_with(simd, network, layers, Weights::plain(&network.parameters), input));
        self.output()
    }

    /// The output that the network would give with `scale · direction` added to its parameters.
    #[inline]
    pub fn forward_tilted(
        &mut self,
        network: &Network,
        direction: &[Block],
        scale: f32,
        input: &[f64],
    ) -> &[f32] {
        with_layers!(self.level, network, simd, layers => self.forward_with(simd, network, layers, Weights { base: &network.parameters, tilt: Some((direction, scale)) }, input));
        self.output()
    }

    /// The output of the last forward pass.
    #[inline]
    pub fn output(&self) -> &[f32] {
        &numbers(&self.values[self.last.writes..])[..self.last.outputs]
    }

    /// What the last layer read in the last forward pass.
    pub fn features(&self) -> &[f32] {
        &numbers(&self.values[self.last.reads..])[..self.last.inputs]
    }

    /// Carries the derivative by each output back through the last [`forward`](Self::forward).
    #[inline]
    pub fn backward(&mut self, network: &Network, by_output: &[f64]) {
        with_layers!(self.level, network, simd, layers => self.backward_with(simd, network, layers, by_output));
    }

    #[inline(always)]
    fn forward_with<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        layers: Layers,
        weights: Weights,
        input: &[f64],
    ) {
        let (Layers { first, last, .. }, standardiser) = (layers, &network.standardiser);
        let (weights, count) = (weights.window(0, last.end()), first.inputs);
        let (values, active) =
            (&mut self.values[..last.values_end()], &mut self.active[..last.values_end() / 4]);

        let (input, scale, shift) =
            (&input[..count], &standardiser.scale[..count], &standardiser.shift[..count]);
        for (index, kept) in self.standardised[..count].iter_mut().enumerate() {
            let mapped = input[index] as f32 * scale[index] + shift[index];
            *kept = standardiser.clip.map_or(mapped, |clip| mapped.clamp(-clip, clip));
            numbers_mut(values)[index] =
                *kept * weights.number(index) + weights.number(LANES * blocks_for(count) + index);
        }
        layers.for_each_hidden(
            #[inline(always)]
            |layer| {
                let (below, above) = values.split_at_mut(layer.writes);
                let out = &mut above[..blocks_for(layer.outputs)];
                let (matrix, bias) = (
                    weights.window(layer.weights, layer.bias - layer.weights),
                    weights.window(layer.bias, out.len()),
                );
                combine_rows(
                    simd,
                    matrix,
                    factors(below, active, layer.reads, layer.inputs, layer.before),
                    out,
                );
                for (block, sum) in out.iter_mut().enumerate() {
                    sum.store(sum.load(simd) + bias.load(simd, block));
                }
                layer.activation.apply_to(simd, out);
                mark_nonzero(simd, out, layer.outputs, &mut active[layer.writes / 4..]);
            },
        );
        let (below, above) = values.split_at_mut(last.writes);
        let (matrix, out) =
            (weights.window(last.weights, last.bias - last.weights), &mut numbers_mut(above)[..last.outputs]);
        dot_rows(simd, matrix, &below[last.reads..][..blocks_for(last.inputs)], out);
        for (index, sum) in out.iter_mut().enumerate() {
            *sum += weights.number(LANES * last.bias + index);
        }
        last.activation.apply_to(simd, &mut above[..blocks_for(last.outputs)]);
    }

    #[inline(always)]
    fn backward_with<S: Simd>(&mut self, simd: S, network: &Network, layers: Layers, by_output: &[f64]) {
        let Layers { first, inner, last } = layers;
        let (values, deltas) = (&self.values[..last.values_end()], &mut self.deltas[..last.values_end()]);
        let (active, parameters) = (&self.active[..last.values_end() / 4], &network.parameters[..last.end()]);

        let top = &mut deltas[last.writes..][..blocks_for(last.outputs)];
        for (delta, &derivative) in numbers_mut(top).iter_mut().zip(&by_output[..last.outputs]) {
            *delta = derivative as f32;
        }
        last.activation.pull_back_through(simd, &values[last.writes..], top);
        descend(simd, last, &parameters[last.weights..], values, active, deltas);
        for layer in inner.iter().rev() {
            if let Some(carried) = &mut self.carried
                && layer.writes == last.reads
            {
                carried.follow(
                    simd,
                    network,
                    [layer, last],
                    &values[layer.writes..],
                    &active[layer.writes / 4..],
                );
                let (below, top) = deltas.split_at_mut(last.writes);
                let out = &mut below[layer.reads..][..blocks_for(layer.inputs)];
                carried.combine(simd, &numbers(top)[..last.outputs], out);
                layer.before.pull_back_through(simd, &values[layer.reads..], out);
            } else {
                descend(simd, layer, &network.transposed[layer.transposed..], values, active, deltas);
            }
        }
        if !first.is_last {
            let (below, above) = deltas.split_at_mut(first.writes);
            dot_rows(
                simd,
                Weights::plain(&parameters[first.weights..]),
                &above[..blocks_for(first.outputs)],
                &mut numbers_mut(below)[..first.inputs],
            );
        }
    }
}

/// Carries the derivatives by a layer's outputs to its inputs. `matrix` has a row for each output.
#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    layer: &Layer,
    matrix: &[Block],
    values: &[Block],
    active: &[u64],
    deltas: &mut [Block],
) {
    let (below, above) = deltas.split_at_mut(layer.writes);
    let out = &mut below[layer.reads..][..blocks_for(layer.inputs)];
    let skipping = if layer.is_last { Activation::Identity } else { layer.activation };
    combine_rows(
        simd,
        Weights::plain(matrix),
        factors(above, &active[layer.writes / 4..], 0, layer.outputs, skipping),
        out,
    );
    layer.before.pull_back_through(simd, &values[layer.reads..], out);
}
