//! An underpowered car in a valley, with the equations of Gymnasium's `MountainCarContinuous-v0`.
//!
//! The state is position and velocity. The car starts at rest between −0.6 and −0.4. The action is clipped to
//! ±1 before both force and cost: a step pays −0.1·a², and reaching [`GOAL`] pays 100 more and ends the episode.
//!
//! The discrete version has the engine of Gymnasium's `MountainCar-v0`. Its actions are reverse, neutral and forward,
//! each held for four ticks. Every action pays −1, and the flag is at [`DISCRETE_GOAL`].

use std::sync::Arc;

use super::{Domain, DomainEntry, Feedback, Space, Spaces};
use crate::math::Stream;

/// The ends of the road.
pub const ROAD: (f64, f64) = (-1.2, 0.6);
/// Where the flag stands.
pub const GOAL: f64 = 0.45;
/// Where it stands in the discrete version.
pub const DISCRETE_GOAL: f64 = 0.5;
/// The most that the car moves in one tick.
pub const TOP_SPEED: f64 = 0.07;
const TICKS_HELD: usize = 4;

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "mountaincar",
    title: "MountainCar",
    help: "Rock a weak car back and forth until it climbs to the flag.",
    gamma: 0.99,
    horizon: 200,
    settings: &[],
    build: |_| Ok(Arc::new(MountainCar::USUAL)),
};

/// The registry's entry for three actions.
pub const DISCRETE_ENTRY: DomainEntry = DomainEntry {
    name: "mountaincar-discrete",
    title: "Discrete MountainCar",
    help: "Reach the flag in as few decisions as can be, with reverse, neutral and forward.",
    gamma: 1.0,
    horizon: 100,
    settings: &[],
    build: |_| Ok(Arc::new(Geared(MountainCar { power: 0.001, ..MountainCar::USUAL }))),
};

/// The physics, as changes of velocity in one step.
#[derive(Clone, Debug)]
pub struct MountainCar {
    /// From full throttle.
    pub power: f64,
    /// From the steepest slope.
    pub gravity: f64,
}

impl MountainCar {
    /// Gymnasium's.
    pub const USUAL: Self = Self { power: 0.0015, gravity: 0.0025 };

    /// What an action costs.
    pub fn fuel(action: &[f64]) -> f64 {
        let throttle = action[0].clamp(-1.0, 1.0);
        0.1 * throttle * throttle
    }

    fn tick(&self, [position, velocity]: [f64; 2], throttle: f64) -> [f64; 2] {
        let acceleration = throttle * self.power - self.gravity * libm::cos(3.0 * position);
        let velocity = (velocity + acceleration).clamp(-TOP_SPEED, TOP_SPEED);
        let position = (position + velocity).clamp(ROAD.0, ROAD.1);
        [position, if position == ROAD.0 && velocity < 0.0 { 0.0 } else { velocity }]
    }
}

impl Domain for MountainCar {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Continuous(2), actions: Space::Continuous(1) }
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        (state[0], state[1]) = (noise.between(-0.6, -0.4), 0.0);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], _: &mut Stream) -> Feedback {
        next.copy_from_slice(&self.tick([state[0], state[1]], action[0].clamp(-1.0, 1.0)));
        let terminated = next[0] >= GOAL && next[1] >= 0.0;
        Feedback { reward: if terminated { 100.0 } else { 0.0 } - Self::fuel(action), terminated }
    }
}

struct Geared(MountainCar);

impl Domain for Geared {
    fn spaces(&self) -> Spaces {
        Spaces { actions: Space::Discrete(3), ..self.0.spaces() }
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        self.0.reset(state, noise);
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], _: &mut Stream) -> Feedback {
        let tick = |state: [f64; 2], _| {
            if state[0] >= DISCRETE_GOAL { state } else { self.0.tick(state, action[0] - 1.0) }
        };
        next.copy_from_slice(&(0..TICKS_HELD).fold([state[0], state[1]], tick));
        Feedback { reward: -1.0, terminated: next[0] >= DISCRETE_GOAL }
    }
}
