//! Where a network's layers lie in memory: their parameters, and their values in a pass.

use super::Activation;
use super::block::{LANES, blocks_for};

/// One layer. Places are counted in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    pub activation: Activation,
    /// The activation that its inputs came through.
    pub before: Activation,
    pub is_first: bool,
    /// Whether the compiler knows its sizes.
    pub is_known: bool,
    /// The last layer is narrow, so its rows are outputs. Every other layer's rows are inputs.
    pub is_last: bool,
    pub weights: usize,
    pub bias: usize,
    /// Inner layers keep a transposed copy of their weights, which lets the backward pass skip rows too.
    pub transposed: usize,
    /// Where a pass keeps its inputs and its outputs. Each starts a group of 64 numbers.
    pub reads: usize,
    pub writes: usize,
}

impl Layer {
    /// The layer that follows `previous`, or that reads the network's `inputs` if there is none.
    pub const fn after(
        previous: Option<&Self>,
        inputs: usize,
        outputs: usize,
        activation: Activation,
        is_last: bool,
    ) -> Self {
        let (before, weights, transposed, reads) = match previous {
            Some(previous) => {
                (previous.activation, previous.end(), previous.transposed_end(), previous.writes)
            }
            // A gain and an offset on each input come first.
            None => (Activation::Identity, 2 * blocks_for(inputs), 0, 0),
        };
        let bias =
            weights + if is_last { outputs * blocks_for(inputs) } else { inputs * blocks_for(outputs) };
        let (is_first, writes) = (previous.is_none(), reads + blocks_for(inputs).next_multiple_of(4));
        Self {
            inputs,
            outputs,
            activation,
            before,
            is_first,
            is_known: false,
            is_last,
            weights,
            bias,
            transposed,
            reads,
            writes,
        }
    }

    #[inline(always)]
    pub const fn end(&self) -> usize {
        self.bias + blocks_for(self.outputs)
    }

    #[inline(always)]
    pub const fn transposed_end(&self) -> usize {
        self.transposed
            + if self.is_first || self.is_last { 0 } else { self.outputs * blocks_for(self.inputs) }
    }

    #[inline(always)]
    pub const fn values_end(&self) -> usize {
        self.writes + blocks_for(self.outputs).next_multiple_of(4)
    }

    /// The numbers in a row of its inputs, with padding.
    #[inline(always)]
    pub const fn padded_inputs(&self) -> usize {
        LANES * blocks_for(self.inputs)
    }

    #[inline(always)]
    pub const fn padded_outputs(&self) -> usize {
        LANES * blocks_for(self.outputs)
    }

    pub fn weight_index(&self, output: usize, input: usize) -> usize {
        let (row, column, columns) =
            if self.is_last { (output, input, self.inputs) } else { (input, output, self.outputs) };
        LANES * (self.weights + row * blocks_for(columns)) + column
    }
}

/// The thesis's network: two ReLU layers of 64, and two outputs.
pub(super) const fn of_thesis(inputs: usize, is_known: bool) -> [Layer; 3] {
    let first = Layer::after(None, inputs, 64, Activation::Relu, false);
    let second = Layer::after(Some(&first), 64, 64, Activation::Relu, false);
    let last = Layer::after(Some(&second), 64, 2, Activation::Identity, true);
    [Layer { is_known, ..first }, Layer { is_known, ..second }, Layer { is_known, ..last }]
}

/// Runs `$body` at the processor's vector width, with `$layers` as the network's. The body is compiled apart for the
/// thesis's networks, whose places are then constants. That saves about a fifth of a step, and changes no bit.
macro_rules! with_layers {
    ($level:expr, $network:expr, $simd:ident, $layers:ident => $body:expr) => {
        match $network.thesis_inputs {
            Some(2) => with_layers!(@ $level, const { &$crate::math::layer::of_thesis(2, true) }, $simd, $layers => $body),
            Some(4) => with_layers!(@ $level, const { &$crate::math::layer::of_thesis(4, true) }, $simd, $layers => $body),
            _ => with_layers!(@ $level, &$network.layers, $simd, $layers => $body),
        }
    };
    (@ $level:expr, $known:expr, $simd:ident, $layers:ident => $body:expr) => {
        fearless_simd::dispatch!($level, $simd => {
            let $layers = $crate::math::layer::Layers::of($known);
            $body
        })
    };
}
pub(super) use with_layers;

/// A network's layers, parted so that no loop is left where there are three.
#[derive(Clone, Copy)]
pub(super) struct Layers<'a> {
    /// The same as `last`, if there is no other.
    pub first: &'a Layer,
    pub inner: &'a [Layer],
    pub last: &'a Layer,
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub fn of(layers: &'a [Layer]) -> Self {
        match layers {
            [first, inner @ .., last] => Self { first, inner, last },
            _ => Self { first: &layers[0], inner: &[], last: &layers[0] },
        }
    }

    /// Visits all but the last.
    #[inline(always)]
    pub fn for_each_hidden(self, mut visit: impl FnMut(&Layer)) {
        if !self.first.is_last {
            visit(self.first);
        }
        for layer in self.inner {
            visit(layer);
        }
    }
}
