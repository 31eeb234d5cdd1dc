//! A direction in a policy's parameters.

use super::Policy;
use crate::math::{Block, add_scaled};

/// A vector with one number for each of a policy's parameters θ.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// A tabular policy's, state by state.
    pub table: Vec<f64>,
    /// A network's, in its layout.
    pub network: Vec<Block>,
}

impl Gradient {
    /// Zeros in the shape of `policy`.
    pub fn zeros(policy: &Policy) -> Self {
        match policy {
            Policy::Tabular(_) => Self { table: vec![0.0; policy.parameter_count()], network: Vec::new() },
            Policy::Neural(network, _) => Self { table: Vec::new(), network: network.zeros() },
        }
    }

    /// Sets every number to zero.
    pub fn clear(&mut self) {
        self.table.fill(0.0);
        self.network.fill(Block::default());
    }

    /// Its numbers, with any padding.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.table.iter().copied().chain(self.network.iter().flat_map(|block| block.0).map(f64::from))
    }

    /// Adds `scale · other`.
    pub fn add_scaled(&mut self, other: &Self, scale: f64) {
        self.table.iter_mut().zip(&other.table).for_each(|(ours, theirs)| *ours += scale * theirs);
        add_scaled(&mut self.network, &other.network, scale as f32);
    }
}
