//! An arm of two joints, each of which chases the angle that it is given.
//!
//! The state is the two angles q, then their changes ω in the last step. Both angles start within ±0.1. An action a
//! gives ω′ = inertia·ω + gain·(a − q) and q′ = q + ω′. A step pays minus the distance of q′ from [`GOAL`].

use std::sync::Arc;

use super::{Domain, DomainEntry, Feedback, Space, Spaces};
use crate::math::Stream;

/// The angles to reach, in radians.
pub const GOAL: [f64; 2] = [1.2, 0.9];
/// Far beyond any useful action. It keeps a wild policy's states finite.
const WIDEST_ACTION: f64 = 100.0;

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "arm",
    title: "Two-joint arm",
    help: "Swing two joints to their goal, and hold them there.",
    gamma: 1.0,
    horizon: 50,
    settings: &[],
    build: |_| Ok(Arc::new(Arm { inertia: 0.0, gain: 0.9 })),
};

/// The physics.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The share of a joint's motion that carries on into the next step.
    pub inertia: f64,
    /// The share of the way to its action that a joint at rest covers in one step.
    pub gain: f64,
}

impl Domain for Arm {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Continuous(4), actions: Space::Continuous(2) }
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        state.copy_from_slice(&[noise.between(-0.1, 0.1), noise.between(-0.1, 0.1), 0.0, 0.0]);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], _: &mut Stream) -> Feedback {
        let [first, second] = [0, 1].map(|joint| {
            let pull = action[joint].clamp(-WIDEST_ACTION, WIDEST_ACTION) - state[joint];
            next[2 + joint] = self.inertia * state[2 + joint] + self.gain * pull;
            next[joint] = state[joint] + next[2 + joint];
            next[joint] - GOAL[joint]
        });
        Feedback { reward: -(first * first + second * second).sqrt(), terminated: false }
    }
}
