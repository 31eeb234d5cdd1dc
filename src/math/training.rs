//! Training a network: Adam (Kingma and Ba, 2015), which REINFORCE uses too, and a loop over examples.

use fearless_simd::{Level, dispatch, prelude::*};

use super::batch::{self, Batch};
use super::{Block, Network, Pass, Standardiser, Stream, Tally};

const DECAY: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
const STANDARDISING_ROWS: usize = 4096;

/// Running means of a gradient and of its square.
#[derive(Clone, Debug)]
pub struct Adam {
    moments: Vec<[Block; 2]>,
    decayed: [f32; 2],
}

impl Adam {
    /// An optimiser for gradients of `blocks` blocks.
    pub fn new(blocks: usize) -> Self {
        Self { moments: vec![Default::default(); blocks], decayed: [1.0; 2] }
    }

    /// Turns a gradient, in place, into Adam's step for a learning rate of 1.
    pub fn normalise(&mut self, gradient: &mut [Block]) {
        self.decayed = [self.decayed[0] * DECAY[0], self.decayed[1] * DECAY[1]];
        let [first_correction, second_correction] = self.decayed.map(|decayed| 1.0 / (1.0 - decayed));
        dispatch!(Level::new(), simd => {
            for (block, [first, second]) in gradient.iter_mut().zip(&mut self.moments) {
                let slope = block.load(simd);
                let mean = first.load(simd) * DECAY[0] + slope * (1.0 - DECAY[0]);
                let square = second.load(simd) * DECAY[1] + slope * slope * (1.0 - DECAY[1]);
                // A dead unit's means decay into subnormal numbers, which are many times slower.
                let zero = fearless_simd::f32x16::splat(simd, 0.0);
                first.store(mean.abs().simd_lt(1e-30).select(zero, mean));
                second.store(square.simd_lt(1e-30).select(zero, square));
                block.store(mean * first_correction / ((square * second_correction).sqrt() + EPSILON));
            }
        });
    }
}

/// A network that is being fitted to examples.
pub struct Trainer {
    network: Network,
    pass: Pass,
    batch: Batch,
    adam: Adam,
}

impl Trainer {
    /// Examples in one update.
    pub const BATCH: usize = batch::SIZE;

    /// A random ReLU network whose inputs are standardised over `inputs`, which are given row after row.
    pub fn new(inputs: &[f64], width: usize, layers: &[usize], stream: &mut Stream) -> Self {
        let stride = width * (inputs.len() / width).div_ceil(STANDARDISING_ROWS);
        let columns: Vec<Tally> =
            (0..width).map(|column| inputs[column..].iter().step_by(stride).copied().collect()).collect();
        let network = Network::random(Standardiser::fitted(&columns), layers, stream);
        Self {
            pass: Pass::new(&network),
            batch: Batch::new(&network),
            adam: Adam::new(network.zeros().len()),
            network,
        }
    }

    /// Makes every output 0, to begin with.
    pub fn silence(&mut self) {
        let last = self.network.layers[self.network.layers.len() - 1].weights;
        self.network.parameters[last..].fill(Block::default());
    }

    /// The network's output for one input. [`Pass::features`] then holds its last hidden layer.
    pub fn predict(&mut self, input: &[f64]) -> &Pass {
        self.pass.forward(&self.network, input);
        &self.pass
    }

    /// Takes Adam's steps over `examples` rows of `inputs`, at a rate that falls from `learning_rate` to 0.
    /// `pick` gives a row and its example's number, and `slope(number, output, out)`  writes the loss's derivative
    /// by each output.
    pub fn fit(
        &mut self,
        inputs: &[f64],
        examples: usize,
        learning_rate: f32,
        mut pick: impl FnMut() -> (usize, usize),
        mut slope: impl FnMut(usize, &[f32], &mut [f64]),
    ) {
        let (width, updates) = (self.network.inputs(), examples.div_ceil(Self::BATCH));
        let (mut gradient, mut picked) = (self.network.zeros(), [0; Self::BATCH]);
        for update in 0..updates {
            for (example, picked) in picked.iter_mut().enumerate() {
                let (row, number) = pick();
                self.batch.read(&self.network, example, &inputs[row * width..][..width]);
                *picked = number;
            }
            self.batch.differentiate(
                &self.network,
                |example, output, out| slope(picked[example], output, out),
                &mut gradient,
            );
            self.adam.normalise(&mut gradient);
            self.network.shift(&gradient, -learning_rate * (1.0 - update as f32 / updates as f32));
        }
    }
}
