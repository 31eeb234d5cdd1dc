//! A linear dynamical system (Hanna, Niekum and Stone, 2019).
//!
//! x has four coordinates, and starts at 0. An action u adds (u₁/2, u₂/2, u₁, u₂) and normal noise, within ±10. A step
//! pays minus the distance from [`TARGET`]. The observation is x and then its squares, which the paper's policies read.

use std::sync::Arc;

use super::{Domain, DomainEntry, Feedback, Space, Spaces};
use crate::math::Stream;

/// Where x should be.
pub const TARGET: [f64; 4] = [5.0, 0.0, 5.0, 0.0];
/// How far a coordinate can go.
pub const EDGE: f64 = 10.0;

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "lds",
    title: "Linear system",
    help: "Steer a noisy point towards a target for twenty steps.",
    gamma: 1.0,
    horizon: 20,
    settings: &[],
    build: |_| Ok(Arc::new(LinearSystem { noise: 0.05 })),
};

/// The system.
#[derive(Clone, Debug)]
pub struct LinearSystem {
    /// The deviation of each coordinate's noise.
    pub noise: f64,
}

impl Domain for LinearSystem {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Continuous(2 * TARGET.len()), actions: Space::Continuous(2) }
    }

    fn reset(&self, state: &mut [f64], _: &mut Stream) {
        state.fill(0.0);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback {
        let mut squared_distance = 0.0;
        for (axis, push) in [action[0] / 2.0, action[1] / 2.0, action[0], action[1]].into_iter().enumerate() {
            let x = (state[axis] + push + self.noise * noise.normal()).clamp(-EDGE, EDGE);
            (next[axis], next[TARGET.len() + axis]) = (x, x * x);
            squared_distance += (x - TARGET[axis]) * (x - TARGET[axis]);
        }
        Feedback { reward: -squared_distance.sqrt(), terminated: false }
    }
}
