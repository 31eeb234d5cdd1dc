//! A sum of gradients at fixed parameters, of which only the L1 norm is asked.
//!
//! The row of a unit j of the last hidden layer gains wⱼ·d·h in each step that it is on, where h is the layer's input, d
//! the derivative by the output and wⱼ the unit's weight in that. So it is enough to keep U = Σ d·h over all steps,
//! and to take wⱼ·U from the row as the unit turns on, and add it as it turns off. In one step few do either.

use fearless_simd::prelude::*;

use super::block::{Block, blocks_for, numbers};
use super::carried::Followed;
use super::gradient::{NormChange, Sink};
use super::kernel::{Chosen, Factors, add_outer};
use super::layer::{Layer, with_layers};
use super::pass::deltas_of;
use super::{Network, Pass};

/// A sum of the gradients of one network, whose parameters must not change.
#[derive(Clone, Debug)]
pub struct NormedSum {
    /// In the network's layout, but for what is deferred.
    sum: Vec<Block>,
    deferred: Option<Deferred>,
}

/// The sum for the last hidden layer's weights.
#[derive(Clone, Debug)]
struct Deferred {
    weights: Vec<Vec<f32>>,
    /// One for each unit.
    rows: Vec<Block>,
    /// U, for each output that is followed.
    owed: Vec<Block>,
    is_settled: bool,
    active: Vec<u64>,
}

impl NormedSum {
    /// Zeros. `is_softmax` promises that the derivatives by the outputs add up to 0.
    pub fn new(network: &Network, is_softmax: bool) -> Self {
        let deferred = Followed::new(network, is_softmax).map(|(Followed { weights, .. }, layer)| Deferred {
            rows: vec![Block::default(); layer.outputs * blocks_for(layer.inputs)],
            owed: vec![Block::default(); weights.len() * blocks_for(layer.inputs)],
            weights,
            is_settled: true,
            active: vec![0; layer.outputs.div_ceil(64)],
        });
        Self { sum: network.zeros(), deferred }
    }

    /// Adds the gradient of the last backward pass.
    pub fn add(&mut self, network: &Network, pass: &Pass) {
        let Some(deferred) = &mut self.deferred else { return pass.add_gradient(network, &mut self.sum) };
        with_layers!(pass.level, network, simd, layers => {
            pass.emit(simd, layers, &mut self.sum[..layers.last.end()], true);
            if let [.., layer] = layers.inner {
                deferred.add(simd, [layer, layers.last], pass);
            }
        });
    }

    /// ‖sum + gradient‖₁ − ‖sum‖₁ for the last backward pass.
    pub fn norm_change(&mut self, network: &Network, pass: &Pass) -> f32 {
        with_layers!(pass.level, network, simd, layers => {
            let mut change = NormChange::of(simd, &self.sum[..layers.last.end()]);
            pass.emit(simd, layers, &mut change, self.deferred.is_some());
            let mut total = change.total();
            if let (Some(deferred), [.., layer]) = (&mut self.deferred, layers.inner) {
                deferred.settle(simd, layer);
                let mut change = NormChange::of(simd, &deferred.rows);
                let inputs = &pass.values[layer.reads..][..blocks_for(layer.inputs)];
                change.outer(simd, 0, deltas_of(layer, &pass.deltas[layer.writes..], &pass.active), inputs);
                total += change.total();
            }
            total
        })
    }
}

impl Deferred {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, [layer, last]: [&Layer; 2], pass: &Pass) {
        let (words, width) = (layer.outputs.div_ceil(64), blocks_for(layer.inputs));
        let active = &pass.active[layer.writes / 4..][..words];
        let rows = Chosen::Flipped(active, &self.active[..words]);
        let (inputs, by_output) =
            (&pass.values[layer.reads..][..width], numbers(&pass.deltas[last.writes..]));
        for ((owed, weights), derivative) in
            self.owed.chunks_exact_mut(width).zip(&self.weights).zip(by_output)
        {
            add_outer(simd, &mut self.rows, Factors { values: &weights[..layer.outputs], rows }, owed);
            add_outer(simd, owed, Factors { values: &[*derivative], rows: Chosen::All }, inputs);
        }
        self.active[..words].copy_from_slice(active);
        self.is_settled = false;
    }

    /// Pays the units that are on, so that the rows are whole.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, layer: &Layer) {
        if std::mem::replace(&mut self.is_settled, true) {
            return;
        }
        for (owed, weights) in self.owed.chunks_exact(blocks_for(layer.inputs)).zip(&self.weights) {
            let factors = Factors { values: &weights[..layer.outputs], rows: Chosen::Marked(&self.active) };
            add_outer(simd, &mut self.rows, factors, owed);
        }
        self.owed.fill(Block::default());
    }
}
