//! The gradient of a batch of examples, as a few products of matrices. It is the sum of what a [`Pass`](super::Pass)
//! gives for each, bit for bit. Random examples turn on other units every time, so no row is worth skipping.

use fearless_simd::{Level, dispatch, prelude::*};

use super::block::{Block, LANES, Vector, blocks_for, load, numbers, numbers_mut, places, store};
use super::kernel::{Weights, dot_rows};
use super::layer::Layer;
use super::{Activation, Network};

/// The examples in a batch.
pub(super) const SIZE: usize = 32;
/// The rows of a product that stay in registers together.
const ROWS: usize = 4;

/// Buffers for a network of ReLU layers, the last one linear. Each has a row for each example.
pub(super) struct Batch {
    level: Level,
    standardised: Vec<f32>,
    /// The input, then each layer's output.
    values: Vec<Vec<Block>>,
    /// The derivative by each of `values` before its activation.
    deltas: Vec<Vec<Block>>,
}

impl Batch {
    pub fn new(network: &Network) -> Self {
        let widths = [network.inputs()].into_iter().chain(network.layers.iter().map(|layer| layer.outputs));
        let values: Vec<_> = widths.map(|width| vec![Block::default(); SIZE * blocks_for(width)]).collect();
        Self {
            level: Level::new(),
            standardised: vec![0.0; SIZE * network.inputs()],
            deltas: values.clone(),
            values,
        }
    }

    /// Sets one example's input.
    #[inline]
    pub fn read(&mut self, network: &Network, example: usize, input: &[f64]) {
        let (count, weights) = (network.inputs(), Weights::plain(&network.parameters));
        let values = &mut numbers_mut(&mut self.values[0])[example * LANES * blocks_for(count)..];
        network.read_input(weights, input, &mut self.standardised[example * count..][..count], values);
    }

    /// Writes the gradient. `slope(example, output, derivatives)` writes the loss's derivative by each output.
    pub fn differentiate(
        &mut self,
        network: &Network,
        mut slope: impl FnMut(usize, &[f32], &mut [f64]),
        gradient: &mut [Block],
    ) {
        self.forward(network);
        let (depth, mut by_output) = (network.layers.len(), vec![0.0; network.outputs()]);
        let width = LANES * blocks_for(by_output.len());
        let outputs = numbers(&self.values[depth]).chunks_exact(width);
        for (example, (output, deltas)) in
            outputs.zip(numbers_mut(&mut self.deltas[depth]).chunks_exact_mut(width)).enumerate()
        {
            slope(example, &output[..by_output.len()], &mut by_output);
            deltas.iter_mut().zip(&by_output).for_each(|(delta, &derivative)| *delta = derivative as f32);
        }
        self.backward(network, gradient);
    }

    fn forward(&mut self, network: &Network) {
        dispatch!(self.level, simd => for (depth, layer) in network.layers.iter().enumerate() {
                    let [inputs, outputs] = &mut self.values[depth..depth + 2] else { unreachable!() };
                    ascend(simd, network, layer, inputs, numbers_mut(outputs));
        });
    }

    fn backward(&mut self, network: &Network, gradient: &mut [Block]) {
        gradient.fill(Block::default());
        dispatch!(self.level, simd => for (depth, layer) in network.layers.iter().enumerate().rev() {
            let [below, deltas] = &mut self.deltas[depth..depth + 2] else { unreachable!() };
            descend(simd, network, layer, &self.values[depth], deltas, below);
            write_gradient(simd, layer, &self.values[depth], deltas, gradient);
        });
        let (count, width) = (network.inputs(), LANES * blocks_for(network.inputs()));
        let (gains, offsets) = numbers_mut(gradient).split_at_mut(width);
        for (inputs, deltas) in
            self.standardised.chunks_exact(count).zip(numbers(&self.deltas[0]).chunks_exact(width))
        {
            for (index, (input, delta)) in inputs.iter().zip(deltas).enumerate() {
                gains[index] += delta * input;
                offsets[index] += delta;
            }
        }
    }
}

#[inline(always)]
fn ascend<S: Simd>(simd: S, network: &Network, layer: &Layer, inputs: &[Block], outputs: &mut [f32]) {
    let (weights, bias) = network.parameters[layer.weights..layer.end()].split_at(layer.bias - layer.weights);
    let (bias, width) = (numbers(bias), layer.padded_outputs());
    if !layer.is_last {
        return multiply(
            simd,
            ByExample(inputs, layer.inputs),
            numbers(weights),
            width,
            outputs,
            #[inline(always)]
            |_, at, sum| Activation::Relu.begin::<S>(sum + load(simd, bias, at)),
        );
    }
    for (input, output) in inputs.chunks_exact(blocks_for(layer.inputs)).zip(outputs.chunks_exact_mut(width))
    {
        let output = &mut output[..layer.outputs];
        dot_rows(simd, Weights::plain(weights), input, output);
        output.iter_mut().zip(bias).for_each(|(sum, bias)| *sum += bias);
    }
}

/// Carries the derivatives by a layer's outputs to its inputs.
#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    network: &Network,
    layer: &Layer,
    inputs: &[Block],
    deltas: &[Block],
    below: &mut [Block],
) {
    let (weights, width) = (&network.parameters[layer.weights..layer.bias], layer.padded_inputs());
    if layer.is_first && !layer.is_last {
        for (deltas, below) in
            deltas.chunks_exact(blocks_for(layer.outputs)).zip(numbers_mut(below).chunks_exact_mut(width))
        {
            dot_rows(simd, Weights::plain(weights), deltas, &mut below[..layer.inputs]);
        }
        return;
    }
    let matrix =
        if layer.is_last { weights } else { &network.transposed[layer.transposed..layer.transposed_end()] };
    let is_first = layer.is_first;
    multiply(
        simd,
        ByExample(deltas, layer.outputs),
        numbers(matrix),
        width,
        numbers_mut(below),
        #[inline(always)]
        |row, at, sum| {
            if is_first {
                sum
            } else {
                Activation::Relu.pull_back::<S>(load(simd, numbers(inputs), row * width + at), sum)
            }
        },
    );
}

#[inline(always)]
fn write_gradient<S: Simd>(
    simd: S,
    layer: &Layer,
    inputs: &[Block],
    deltas: &[Block],
    gradient: &mut [Block],
) {
    let (weights, bias) = gradient[layer.weights..layer.end()].split_at_mut(layer.bias - layer.weights);
    let (left, right) = if layer.is_last { (deltas, inputs) } else { (inputs, deltas) };
    multiply(
        simd,
        ByUnit(left),
        numbers(right),
        LANES * right.len() / SIZE,
        numbers_mut(weights),
        #[inline(always)]
        |_, _, sum| sum,
    );
    for (block, bias) in bias.iter_mut().enumerate() {
        let mut sum = bias.load(simd);
        for deltas in deltas.chunks_exact(blocks_for(layer.outputs)) {
            sum += deltas[block].load(simd);
        }
        bias.store(sum);
    }
}

/// The left side of a product. Given a row, it yields each term of that row and the next few.
trait Left: Copy {
    fn terms(self, row: usize) -> impl Iterator<Item = [f32; ROWS]>;
}

/// A row for each example, of so many units.
#[derive(Clone, Copy)]
struct ByExample<'a>(&'a [Block], usize);
/// Its transpose, with padding.
#[derive(Clone, Copy)]
struct ByUnit<'a>(&'a [Block]);

impl Left for ByExample<'_> {
    #[inline(always)]
    fn terms(self, row: usize) -> impl Iterator<Item = [f32; ROWS]> {
        let Self(blocks, units) = self;
        let rows: [_; ROWS] = std::array::from_fn(
            #[inline(always)]
            |next| &numbers(&blocks[(row + next) * blocks_for(units)..])[..units],
        );
        (0..units).map(
            #[inline(always)]
            move |unit| [rows[0][unit], rows[1][unit], rows[2][unit], rows[3][unit]],
        )
    }
}

impl Left for ByUnit<'_> {
    #[inline(always)]
    fn terms(self, row: usize) -> impl Iterator<Item = [f32; ROWS]> {
        let examples = numbers(self.0).chunks_exact(LANES * self.0.len() / SIZE);
        examples.map(
            #[inline(always)]
            move |units| units.as_chunks().0[row / ROWS],
        )
    }
}

/// `out = left · right`, where `out` and `right` have rows of `width` numbers. Each vector goes through
/// `finish(row, place, sum)`.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    left: impl Left,
    right: &[f32],
    width: usize,
    out: &mut [f32],
    finish: impl Fn(usize, usize, Vector<S>) -> Vector<S>,
) {
    let length = LANES.min(2 * Vector::<S>::LEN);
    for (group, out) in out.chunks_mut(ROWS * width).enumerate() {
        for first in (0..width / length).map(|tile| tile * length) {
            let mut sums = [[Vector::<S>::splat(simd, 0.0); 2]; ROWS];
            for (factors, right) in left.terms(ROWS * group).zip(right.chunks_exact(width)) {
                let right = &right[first..first + length];
                for (sums, factor) in sums.iter_mut().zip(factors) {
                    for (sum, at) in sums.iter_mut().zip(places::<S>(length)) {
                        *sum += load(simd, right, at) * factor;
                    }
                }
            }
            for (row, sums) in sums.iter().enumerate() {
                let Some(out) = out.get_mut(row * width + first..row * width + first + length) else {
                    continue;
                };
                for (&sum, at) in sums.iter().zip(places::<S>(length)) {
                    store::<S>(finish(ROWS * group + row, first + at, sum), out, at);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::gradient::tests::levels;
    use super::super::{Pass, Purpose, Standardiser, Stream};
    use super::*;

    #[test]
    fn a_batch_gives_the_bits_of_its_passes_at_every_width() {
        let mut stream = Stream::new(0, 0, 0, Purpose::Training);
        for (inputs, widths) in [(5, &[64, 30, 2][..]), (1, &[3]), (17, &[7, 1]), (3, &[48, 33, 70, 19])] {
            let network = Network::random(Standardiser::identity(inputs), widths, &mut stream);
            let examples: Vec<Vec<_>> =
                (0..SIZE).map(|_| (0..inputs).map(|_| stream.normal()).collect()).collect();
            let slope = |example: usize, output: &[f32], slope: &mut [f64]| {
                slope
                    .iter_mut()
                    .zip(output)
                    .for_each(|(slope, &output)| *slope = f64::from(output) - examples[example][0]);
            };
            let (mut pass, mut by_output, mut expected) =
                (Pass::new(&network), vec![0.0; network.outputs()], network.zeros());
            for (example, input) in examples.iter().enumerate() {
                slope(example, pass.forward(&network, input), &mut by_output);
                pass.backward(&network, &by_output);
                pass.add_gradient(&network, &mut expected);
            }
            for level in levels() {
                let (mut batch, mut gradient) = (Batch { level, ..Batch::new(&network) }, expected.clone());
                examples.iter().enumerate().for_each(|(example, input)| batch.read(&network, example, input));
                batch.differentiate(&network, slope, &mut gradient);
                assert!(gradient == expected, "{widths:?} differs at {level:?}");
            }
        }
    }
}
