//! The gradient of a backward pass. It is a few outer products and vectors, and is never formed whole.

use fearless_simd::{f32x16, prelude::*};

use super::kernel::{Block, Factors, LANES, add_outer, blocks_for, numbers, numbers_mut, outer_norm_change};
use super::layer::{Layers, with_layers};
use super::pass::factors;
use super::{Activation, Network, Pass};

/// Receives a gradient piece by piece, each with the number or the block at which it starts.
trait Sink<S: Simd> {
    fn number(&mut self, at: usize, value: f32);
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>);
    fn outer(&mut self, simd: S, at: usize, rows: Factors, columns: &[Block]);
}

impl<S: Simd> Sink<S> for [Block] {
    #[inline(always)]
    fn number(&mut self, at: usize, value: f32) {
        numbers_mut(self)[at] += value;
    }

    #[inline(always)]
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>) {
        let block = &mut self[at];
        block.store(block.load(simd) + values);
    }

    #[inline(always)]
    fn outer(&mut self, simd: S, at: usize, rows: Factors, columns: &[Block]) {
        add_outer(simd, &mut self[at..], rows, columns);
    }
}

struct NormChange<'a, S: Simd> {
    sum: &'a [Block],
    change: f32x16<S>,
    of_numbers: f32,
}

impl<S: Simd> Sink<S> for NormChange<'_, S> {
    #[inline(always)]
    fn number(&mut self, at: usize, value: f32) {
        let before = numbers(self.sum)[at];
        self.of_numbers += (before + value).abs() - before.abs();
    }

    #[inline(always)]
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>) {
        let before = self.sum[at].load(simd);
        self.change += (before + values).abs() - before.abs();
    }

    #[inline(always)]
    fn outer(&mut self, simd: S, at: usize, rows: Factors, columns: &[Block]) {
        self.change += outer_norm_change(simd, &self.sum[at..], rows, columns);
    }
}

impl Pass {
    /// Adds the gradient of the last [`backward`](Self::backward) to `sum`.
    #[inline]
    pub fn add_gradient(&self, network: &Network, sum: &mut [Block]) {
        with_layers!(self.level, network, simd, layers => self.emit(simd, layers, &mut sum[..layers.last.end()]));
    }

    /// ‖sum + gradient‖₁ − ‖sum‖₁. Summing the differences keeps the digits that two large norms would lose.
    pub fn norm_change(&self, network: &Network, sum: &[Block]) -> f32 {
        with_layers!(self.level, network, simd, layers => {
            let mut sink = NormChange { sum: &sum[..layers.last.end()], change: f32x16::splat(simd, 0.0), of_numbers: 0.0 };
            self.emit(simd, layers, &mut sink);
            sink.change.reduce_sum() + sink.of_numbers
        })
    }

    #[inline(always)]
    fn emit<S: Simd>(&self, simd: S, layers: Layers, sink: &mut (impl Sink<S> + ?Sized)) {
        let Layers { first, last, .. } = layers;
        let (values, deltas) = (&self.values[..last.values_end()], &self.deltas[..last.values_end()]);
        let active = &self.active[..last.values_end() / 4];
        layers.for_each_hidden(
            #[inline(always)]
            |layer| {
                let columns = &deltas[layer.writes..][..blocks_for(layer.outputs)];
                sink.outer(
                    simd,
                    layer.weights,
                    factors(values, active, layer.reads, layer.inputs, layer.before),
                    columns,
                );
                for (block, delta) in columns.iter().enumerate() {
                    sink.block(simd, layer.bias + block, delta.load(simd));
                }
            },
        );
        let rows = factors(deltas, active, last.writes, last.outputs, Activation::Identity);
        sink.outer(simd, last.weights, rows, &values[last.reads..][..blocks_for(last.inputs)]);
        for (index, &delta) in rows.values.iter().enumerate() {
            sink.number(LANES * last.bias + index, delta);
        }
        for (index, (&input, &delta)) in
            self.standardised[..first.inputs].iter().zip(numbers(deltas)).enumerate()
        {
            sink.number(index, delta * input);
            sink.number(LANES * blocks_for(first.inputs) + index, delta);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::super::{Purpose, Standardiser, Stream};
    use super::*;

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lower: [Option<Level>; 0] = [];
        [best, Level::baseline()].into_iter().chain(lower.into_iter().flatten()).collect()
    }

    fn network() -> Network {
        let mut stream = Stream::new(0, 0, 0, Purpose::Training);
        let (input, mut layers) =
            Network::random(Standardiser::identity(3), &[70, 37, 130, 3], &mut stream).to_dense();
        layers[1].activation = Activation::Tanh;
        Network::new(input, &layers).unwrap()
    }

    fn of_thesis() -> Network {
        Network::random(Standardiser::identity(4), &[64, 64, 2], &mut Stream::new(0, 0, 0, Purpose::Training))
    }

    /// Every kind of pass along a smooth path: what they gave, and the sum of the gradients.
    fn walk(network: &Network, mut pass: Pass) -> (Vec<f32>, Vec<Block>) {
        let (mut seen, mut sum) = (Vec::new(), network.zeros());
        for step in (0..100).map(f64::from) {
            let input = [2.0 * libm::sin(0.2 * step), -1.0, 0.03 * step, 0.5];
            seen.extend_from_slice(pass.forward_tilted(network, &sum, -0.001, &input));
            seen.extend_from_slice(pass.forward(network, &input));
            pass.backward(network, &[libm::cos(step), -libm::cos(step), 0.25]);
            seen.push(pass.norm_change(network, &sum));
            pass.add_gradient(network, &mut sum);
        }
        (seen, sum)
    }

    #[test]
    fn every_vector_width_gives_the_same_bits() {
        for network in [network(), of_thesis()] {
            let run = |level| {
                let mut pass = Pass::new(&network);
                pass.level = level;
                pass.expect_nearby_inputs(&network, true);
                walk(&network, pass)
            };
            for level in levels() {
                assert!(run(level) == run(Level::baseline()), "{level:?} differs");
            }
        }
    }

    #[test]
    fn a_shape_that_is_compiled_apart_gives_the_same_bits() {
        let (known, unknown) = (of_thesis(), Network { thesis_inputs: None, ..of_thesis() });
        assert_eq!(known.thesis_inputs, Some(4));
        assert!(walk(&known, Pass::new(&known)) == walk(&unknown, Pass::new(&unknown)));
    }

    #[test]
    fn carried_sums_give_the_plain_gradient_but_for_rounding() {
        let wide = Network::random(
            Standardiser::identity(4),
            &[20, 40, 70, 2],
            &mut Stream::new(0, 0, 0, Purpose::Training),
        );
        for (mut network, is_softmax) in [(of_thesis(), true), (of_thesis(), false), (wide, true)] {
            let mut pass = Pass::new(&network);
            pass.expect_nearby_inputs(&network, is_softmax);
            pass.forward(&network, &[1.0; 4]);
            pass.backward(&network, &[1.0, -1.0]);
            network.shift(&walk(&network, Pass::new(&network)).1, 0.1);
            pass.forget();
            let (plain, carried) = (walk(&network, Pass::new(&network)).1, walk(&network, pass).1);
            assert!(plain != carried, "nothing was carried");
            let largest = numbers(&plain).iter().fold(0.0, |largest: f32, x| largest.max(x.abs()));
            assert!(
                numbers(&plain).iter().zip(numbers(&carried)).all(|(a, b)| (a - b).abs() < 1e-5 * largest)
            );
        }
    }

    #[test]
    fn norm_change_is_the_difference_of_two_norms() {
        let network = network();
        let norm = |sum: &[Block]| numbers(sum).iter().map(|&x| f64::from(x.abs())).sum::<f64>();
        let (mut pass, mut sum) = (Pass::new(&network), network.zeros());
        for step in 0..5 {
            pass.forward(&network, &[f64::from(step), 1.0, -2.0]);
            pass.backward(&network, &[1.0 - f64::from(step), 0.5, -1.0]);
            let (before, predicted) = (norm(&sum), pass.norm_change(&network, &sum));
            pass.add_gradient(&network, &mut sum);
            assert!((norm(&sum) - before - f64::from(predicted)).abs() < 1e-5 * norm(&sum));
        }
    }
}
