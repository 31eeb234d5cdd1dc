//! The gradient of a backward pass. It is a few outer products and vectors, and is never formed whole.

use fearless_simd::{f32x16, prelude::*};

use super::block::{Block, LANES, blocks_for, numbers, numbers_mut};
use super::kernel::{Factors, add_outer, outer_norm_change};
use super::layer::{Layers, with_layers};
use super::pass::{deltas_of, inputs_of};
use super::{Network, Pass};

/// Receives a gradient piece by piece, each with the number or the block at which it starts.
pub(super) trait Sink<S: Simd> {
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

/// How the L1 norm of a sum would change. Summing the differences keeps the digits that two large norms would lose.
pub(super) struct NormChange<'a, S: Simd> {
    sum: &'a [Block],
    change: f32x16<S>,
    of_numbers: f32,
}

impl<'a, S: Simd> NormChange<'a, S> {
    #[inline(always)]
    pub fn of(simd: S, sum: &'a [Block]) -> Self {
        Self { sum, change: f32x16::splat(simd, 0.0), of_numbers: 0.0 }
    }

    #[inline(always)]
    pub fn total(&self) -> f32 {
        self.change.reduce_sum() + self.of_numbers
    }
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
    pub fn add_gradient(&self, network: &Network, sum: &mut [Block]) {
        with_layers!(self.level, network, simd, layers => self.emit(simd, layers, &mut sum[..layers.last.end()], false));
    }

    /// `defers` leaves out the weights of the last hidden layer.
    #[inline(always)]
    pub(super) fn emit<S: Simd>(
        &self,
        simd: S,
        layers: Layers,
        sink: &mut (impl Sink<S> + ?Sized),
        defers: bool,
    ) {
        let Layers { first, last, .. } = layers;
        let (values, deltas) = (&self.values[..last.values_end()], &self.deltas[..last.values_end()]);
        let active = &self.active[..last.values_end() / 4];
        layers.for_each_hidden(
            #[inline(always)]
            |layer| {
                let columns = &deltas[layer.writes..][..blocks_for(layer.outputs)];
                if !(defers && layer.writes == last.reads) {
                    sink.outer(simd, layer.weights, inputs_of(layer, values, active), columns);
                }
                for (block, delta) in columns.iter().enumerate() {
                    sink.block(simd, layer.bias + block, delta.load(simd));
                }
            },
        );
        let rows = deltas_of(last, &deltas[last.writes..], active);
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
pub(super) mod tests {
    use fearless_simd::Level;

    use super::super::{Activation, NormedSum, Purpose, Standardiser, Stream};
    use super::*;

    pub fn levels() -> Vec<Level> {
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

    fn wide() -> Network {
        Network::random(
            Standardiser::identity(4),
            &[20, 40, 70, 2],
            &mut Stream::new(0, 0, 0, Purpose::Training),
        )
    }

    /// Every kind of pass along a smooth path: what they gave, and the sum of the gradients.
    fn walk(network: &Network, mut pass: Pass) -> (Vec<f32>, Vec<Block>) {
        let (mut seen, mut sum, mut normed) = (Vec::new(), network.zeros(), NormedSum::new(network, true));
        for step in (0..100).map(f64::from) {
            let input = [2.0 * libm::sin(0.2 * step), -1.0, 0.03 * step, 0.5];
            seen.extend_from_slice(pass.forward_tilted(network, &sum, -0.001, &input));
            seen.extend_from_slice(pass.forward(network, &input));
            pass.backward(network, &[libm::cos(step), -libm::cos(step), 0.25]);
            seen.push(normed.norm_change(network, &pass));
            normed.add(network, &pass);
            pass.add_gradient(network, &mut sum);
        }
        (seen, sum)
    }

    #[test]
    fn every_vector_width_gives_the_same_bits() {
        for network in [network(), of_thesis(), wide()] {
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
        for (mut network, is_softmax) in [(of_thesis(), true), (of_thesis(), false), (wide(), true)] {
            let mut pass = Pass::new(&network);
            pass.expect_nearby_inputs(&network, is_softmax);
            pass.forward(&network, &[1.0; 4]);
            pass.backward(&network, &[1.0, -1.0]);
            network.shift(&walk(&network, Pass::new(&network)).1, 0.1);
            pass.renew(&network);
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
        let norm = |sum: &[Block]| numbers(sum).iter().map(|&x| f64::from(x.abs())).sum::<f64>();
        for (network, is_softmax) in
            [(network(), false), (of_thesis(), true), (of_thesis(), false), (wide(), true)]
        {
            let (mut pass, mut sum) = (Pass::new(&network), network.zeros());
            let mut normed = NormedSum::new(&network, is_softmax);
            for step in (0..60).map(f64::from) {
                pass.forward(&network, &[libm::sin(0.3 * step), 1.0, -0.1 * step, 0.5]);
                let other = if is_softmax { -libm::cos(step) } else { 0.5 };
                pass.backward(&network, &[libm::cos(step), other, -1.0]);
                let (before, predicted) =
                    (norm(&sum), (step % 7.0 < 2.0).then(|| normed.norm_change(&network, &pass)));
                pass.add_gradient(&network, &mut sum);
                normed.add(&network, &pass);
                let error = predicted.map_or(0.0, |predicted| norm(&sum) - before - f64::from(predicted));
                assert!(error.abs() < 1e-5 * norm(&sum), "at step {step}");
            }
        }
    }
}
