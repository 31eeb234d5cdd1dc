//! An underpowered car in a valley, with the equations of Gymnasium's `MountainCarContinuous-v0`.
//!
//! The state is position and velocity. The car starts at rest between −0.6 and −0.4. The action is clipped to
//! ±1 before both force and cost: a step pays −0.1·a², and reaching [`GOAL`] pays 100 more and ends the episode.

use std::sync::Arc;

use super::{Domain, DomainEntry, Feedback, Space, Spaces};
use crate::math::Stream;

/// The ends of the road.
pub const ROAD: (f64, f64) = (-1.2, 0.6);
/// Where the flag stands.
pub const GOAL: f64 = 0.45;
const TOP_SPEED: f64 = 0.07;

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "mountaincar",
    title: "MountainCar",
    help: "Rock a weak car back and forth until it climbs to the flag.",
    gamma: 0.99,
    horizon: 200,
    settings: &[],
    build: |_| Ok(Arc::new(MountainCar { power: 0.0015, gravity: 0.0025 })),
};

/// The physics, as changes of velocity in one step.
#[derive(Clone, Debug)]
pub struct MountainCar {
    /// From full throttle.
    pub power: f64,
    /// From the steepest slope.
    pub gravity: f64,
}

impl Domain for MountainCar {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Continuous(2), actions: Space::Continuous(1) }
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        (state[0], state[1]) = (noise.between(-0.6, -0.4), 0.0);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], _: &mut Stream) -> Feedback {
        let throttle = action[0].clamp(-1.0, 1.0);
        let acceleration = throttle * self.power - self.gravity * libm::cos(3.0 * state[0]);
        let velocity = (state[1] + acceleration).clamp(-TOP_SPEED, TOP_SPEED);
        let position = (state[0] + velocity).clamp(ROAD.0, ROAD.1);
        let hit_wall = position == ROAD.0 && velocity < 0.0;
        (next[0], next[1]) = (position, if hit_wall { 0.0 } else { velocity });

        let terminated = position >= GOAL && velocity >= 0.0;
        Feedback { reward: if terminated { 100.0 } else { 0.0 } - 0.1 * throttle * throttle, terminated }
    }
}
