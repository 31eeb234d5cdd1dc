//! Forward and backward passes through a network, in buffers that are reused from step to step.

use fearless_simd::{Level, prelude::*};

use super::block::{Block, LANES, Marks, Vector, blocks_for, load, numbers, numbers_mut, places, store};
use super::carried::Carried;
use super::kernel::{Chosen, FEW, Factors, Weights, combine_rows, dot_rows};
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
    /// A bit for each of `values`, set where a ReLU is on. Those that the last layer reads wait for a backward pass.
    pub(super) active: Vec<u64>,
    /// The derivative by each of `values` before its activation.
    pub(super) deltas: Vec<Block>,
    carried: Option<Carried>,
}

/// What `layer` reads. The rows of ReLUs that are off are left out.
#[inline(always)]
pub(super) fn inputs_of<'a>(layer: &Layer, values: &'a [Block], active: &'a [u64]) -> Factors<'a> {
    let rows = match layer.before {
        Activation::Relu => Chosen::Marked(&active[layer.reads / 4..]),
        _ if layer.is_known && layer.inputs <= FEW => Chosen::Few,
        _ => Chosen::All,
    };
    Factors { values: &numbers(&values[layer.reads..])[..layer.inputs], rows }
}

/// The derivatives by the outputs of `layer`, which `deltas` starts with.
#[inline(always)]
pub(super) fn deltas_of<'a>(layer: &Layer, deltas: &'a [Block], active: &'a [u64]) -> Factors<'a> {
    let rows = match layer.activation {
        Activation::Relu if !layer.is_last => Chosen::Marked(&active[layer.writes / 4..]),
        _ if layer.is_known && layer.outputs <= FEW => Chosen::Few,
        _ => Chosen::All,
    };
    Factors { values: &numbers(deltas)[..layer.outputs], rows }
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
    pub fn renew(&mut self, network: &Network) {
        self.carried.iter_mut().for_each(|carried| carried.renew(network));
    }

    /// The network's output.
    pub fn forward(&mut self, network: &Network, input: &[f64]) -> &[f32] {
        with_layers!(self.level, network, simd, layers => self.forward_with(simd, network, layers, Weights::plain(&network.parameters), input));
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
        with_layers!(self.level, network, simd, layers => self.forward_with(simd, network, layers, Weights::tilted(&network.parameters, direction, scale), input));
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
        let Layers { first, last, .. } = layers;
        let (weights, count) = (weights.blocks(0, last.end()), first.inputs);
        let (values, active) =
            (&mut self.values[..last.values_end()], &mut self.active[..last.values_end() / 4]);

        network.read_input(weights, input, &mut self.standardised[..count], numbers_mut(values));
        layers.for_each_hidden(
            #[inline(always)]
            |layer| {
                // A copy stays in registers while the buffers are written.
                let (layer, is_marked) = (&{ *layer }, layer.writes != last.reads);
                let ((below, above), (read, written)) =
                    (values.split_at_mut(layer.writes), active.split_at_mut(layer.writes / 4));
                let (out, bias) =
                    (&mut above[..blocks_for(layer.outputs)], weights.blocks(layer.bias, layer.end()));
                let mut marks = Marks::new(written, layer.outputs);
                combine_rows(
                    simd,
                    weights.blocks(layer.weights, layer.bias),
                    inputs_of(layer, below, read),
                    layer.padded_outputs(),
                    #[inline(always)]
                    |at, sum| {
                        let sum = sum + bias.load::<S, Vector<S>>(simd, at);
                        if is_marked {
                            marks.set_unless::<S>(at, sum.simd_le(0.0));
                        }
                        store::<S>(layer.activation.begin::<S>(sum), numbers_mut(out), at);
                    },
                );
                layer.activation.complete(simd, out);
            },
        );
        let (below, above) = values.split_at_mut(last.writes);
        let (matrix, out) = (weights.blocks(last.weights, last.bias), &mut above[..blocks_for(last.outputs)]);
        let sums = &mut numbers_mut(out)[..last.outputs];
        dot_rows(simd, matrix, &below[last.reads..][..blocks_for(last.inputs)], sums);
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += weights.number(LANES * last.bias + index);
        }
        if last.activation != Activation::Identity {
            for at in places::<S>(last.padded_outputs()) {
                store::<S>(last.activation.begin::<S>(load(simd, numbers(out), at)), numbers_mut(out), at);
            }
            last.activation.complete(simd, out);
        }
    }

    #[inline(always)]
    fn backward_with<S: Simd>(&mut self, simd: S, network: &Network, layers: Layers, by_output: &[f64]) {
        let Layers { first, inner, last } = layers;
        let (values, deltas) = (&self.values[..last.values_end()], &mut self.deltas[..last.values_end()]);
        let (active, parameters) =
            (&mut self.active[..last.values_end() / 4], &network.parameters[..last.end()]);

        let (below, top) = deltas.split_at_mut(last.writes);
        for (delta, &derivative) in numbers_mut(top).iter_mut().zip(&by_output[..last.outputs]) {
            *delta = derivative as f32;
        }
        if last.activation != Activation::Identity {
            for at in places::<S>(last.padded_outputs()) {
                let (outputs, deltas) =
                    (load(simd, numbers(&values[last.writes..]), at), load(simd, numbers(top), at));
                store::<S>(last.activation.pull_back::<S>(outputs, deltas), numbers_mut(top), at);
            }
        }
        let marks = Marks::new(&mut active[last.reads / 4..], last.inputs);
        descend(
            simd,
            last,
            &parameters[last.weights..],
            deltas_of(last, top, &[]),
            values,
            below,
            Some(marks),
        );
        for layer in inner.iter().rev() {
            let (below, above) = deltas.split_at_mut(layer.writes);
            if let Some(carried) = &mut self.carried
                && layer.writes == last.reads
            {
                carried.follow(simd, network, layer, &active[layer.writes / 4..]);
                let (sums, by_output) = (&carried.sums, numbers(&above[last.writes - layer.writes..]));
                let few = |count: usize| Factors { values: &by_output[..count], rows: Chosen::Few };
                if carried.followed.weights.len() == 1 {
                    descend(simd, layer, sums, few(1), values, below, None);
                } else {
                    descend(simd, layer, sums, few(2), values, below, None);
                }
            } else {
                let matrix = &network.transposed[layer.transposed..];
                descend(simd, layer, matrix, deltas_of(layer, above, active), values, below, None);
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

/// Writes the derivatives by a layer's inputs: the rows of `matrix` times `factors`. `marks` gets those that are on.
#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    layer: &Layer,
    matrix: &[Block],
    factors: Factors,
    values: &[Block],
    deltas: &mut [Block],
    mut marks: Option<Marks>,
) {
    let width = layer.padded_inputs();
    let (inputs, out) =
        (&numbers(&values[layer.reads..])[..width], &mut numbers_mut(&mut deltas[layer.reads..])[..width]);
    combine_rows(
        simd,
        Weights::plain(matrix),
        factors,
        width,
        #[inline(always)]
        |at, sum| {
            let inputs = load(simd, inputs, at);
            if let Some(marks) = &mut marks {
                marks.set_unless::<S>(at, inputs.simd_le(0.0));
            }
            store::<S>(layer.before.pull_back::<S>(inputs, sum), out, at);
        },
    );
}
