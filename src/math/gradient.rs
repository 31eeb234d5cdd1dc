//! The gradient of a backward pass. It is a few outer products and vectors, and is never formed whole.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::kernel::{Block, Units, add_outer, outer_norm_change};
use super::{Network, Pass};

/// Receives a gradient piece by piece, each with the block at which it starts.
trait Sink<S: Simd> {
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>);
    fn outer(&mut self, simd: S, at: usize, rows: &Units, columns: &[Block]);
}

impl<S: Simd> Sink<S> for [Block] {
    #[inline(always)]
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>) {
        let block = &mut self[at];
        block.store(block.load(simd) + values);
    }

    #[inline(always)]
    fn outer(&mut self, simd: S, at: usize, rows: &Units, columns: &[Block]) {
        add_outer(simd, &mut self[at..], rows, columns);
    }
}

struct NormChange<'a, S: Simd> {
    sum: &'a [Block],
    change: f32x16<S>,
}

impl<S: Simd> Sink<S> for NormChange<'_, S> {
    #[inline(always)]
    fn block(&mut self, simd: S, at: usize, values: f32x16<S>) {
        let before = self.sum[at].load(simd);
        self.change += (before + values).abs() - before.abs();
    }

    #[inline(always)]
    fn outer(&mut self, simd: S, at: usize, rows: &Units, columns: &[Block]) {
        self.change += outer_norm_change(simd, &self.sum[at..], rows, columns);
    }
}

impl Pass {
    /// Adds the gradient of the last [`backward`](Self::backward) to `sum`.
    pub fn add_gradient(&self, network: &Network, sum: &mut [Block]) {
        dispatch!(self.level, simd => self.emit(simd, network, sum));
    }

    /// ‖sum + gradient‖₁ − ‖sum‖₁. Summing the differences keeps the digits that two large norms would lose.
    pub fn norm_change(&self, network: &Network, sum: &[Block]) -> f32 {
        dispatch!(self.level, simd => {
            let mut sink = NormChange { sum, change: f32x16::splat(simd, 0.0) };
            self.emit(simd, network, &mut sink);
            sink.change.reduce_sum()
        })
    }

    #[inline(always)]
    fn emit<S: Simd>(&self, simd: S, network: &Network, sink: &mut (impl Sink<S> + ?Sized)) {
        for (block, (delta, input)) in self.deltas[0].blocks.iter().zip(&self.standardised).enumerate() {
            sink.block(simd, block, delta.load(simd) * input.load(simd));
            sink.block(simd, self.standardised.len() + block, delta.load(simd));
        }
        for ((layer, input), delta) in network.layers.iter().zip(&self.units).zip(&self.deltas[1..]) {
            let (rows, columns) = if layer.is_last { (delta, input) } else { (input, delta) };
            sink.outer(simd, layer.weights, rows, &columns.blocks);
            for (block, values) in delta.blocks.iter().enumerate() {
                sink.block(simd, layer.bias + block, values.load(simd));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::super::kernel::numbers;
    use super::super::{Activation, Purpose, Standardiser, Stream};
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

    #[test]
    fn every_vector_width_gives_the_same_bits() {
        let network = network();
        let run = |level| {
            let mut pass = Pass { level, ..Pass::new(&network) };
            let mut sum = network.zeros();
            let mut seen = Vec::new();
            for step in 0..20 {
                let input = [0.3 * f64::from(step), -1.0, 0.5];
                seen.extend_from_slice(pass.forward_tilted(&network, &sum, -0.01, &input));
                seen.extend_from_slice(pass.forward(&network, &input));
                pass.backward(&network, &[1.0, -0.5, 0.25]);
                seen.push(pass.norm_change(&network, &sum));
                pass.add_gradient(&network, &mut sum);
            }
            (seen, sum)
        };
        for level in levels() {
            assert!(run(level) == run(Level::baseline()), "{level:?} differs");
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
