//! A pole hinged on a cart, with the equations of Gymnasium's `CartPole-v1`.
//!
//! The state is the cart's position and velocity, then the pole's angle and angular velocity, each uniform in
//! ±0.05 at the start. Every step pays 1, the last one too. An episode ends past [`TRACK_LIMIT`] or
//! [`ANGLE_LIMIT`].

use std::sync::Arc;

use super::{Domain, DomainEntry, Feedback, Space, Spaces};
use crate::math::Stream;

/// How far the cart may go from the centre, in metres.
pub const TRACK_LIMIT: f64 = 2.4;
/// How far the pole may lean: 12°, in radians.
pub const ANGLE_LIMIT: f64 = 12.0 * std::f64::consts::TAU / 360.0;
const SECONDS_PER_STEP: f64 = 0.02;

/// The registry's entry for two actions.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "cartpole",
    title: "CartPole",
    help: "Push a cart left or right to keep its pole upright.",
    gamma: 0.99,
    horizon: 200,
    settings: &[],
    build: |_| Ok(Arc::new(CartPole::new(Motor::Switched(10.0)))),
};

/// The registry's entry for a continuous force (Zhong et al. 2022).
pub const CONTINUOUS_ENTRY: DomainEntry = DomainEntry {
    name: "cartpole-continuous",
    title: "Continuous CartPole",
    help: "Push a cart with any force to keep its pole upright.",
    build: |_| Ok(Arc::new(CartPole::new(Motor::Proportional(30.0)))),
    ..ENTRY
};

/// How an action becomes a force, in newtons.
#[derive(Clone, Copy, Debug)]
pub enum Motor {
    /// Action 0 pushes left with this force, and action 1 right.
    Switched(f64),
    /// The force is the action times this, with no clipping.
    Proportional(f64),
}

/// The physics, in SI units.
#[derive(Clone, Debug)]
pub struct CartPole {
    /// What pushes the cart.
    pub motor: Motor,
    /// The acceleration of gravity.
    pub gravity: f64,
    /// The cart's mass.
    pub cart_mass: f64,
    /// The pole's mass.
    pub pole_mass: f64,
    /// From the hinge to the pole's centre.
    pub half_length: f64,
}

impl CartPole {
    /// Gymnasium's cart and pole.
    pub fn new(motor: Motor) -> Self {
        Self { motor, gravity: 9.8, cart_mass: 1.0, pole_mass: 0.1, half_length: 0.5 }
    }
}

impl Domain for CartPole {
    fn spaces(&self) -> Spaces {
        let actions = match self.motor {
            Motor::Switched(_) => Space::Discrete(2),
            Motor::Proportional(_) => Space::Continuous(1),
        };
        Spaces { observations: Space::Continuous(4), actions }
    }

    fn reset(&self, state: &mut [f64], noise: &mut Stream) {
        state.fill_with(|| noise.between(-0.05, 0.05));
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], _: &mut Stream) -> Feedback {
        let (position, velocity, angle, spin) = (state[0], state[1], state[2], state[3]);
        let force = match self.motor {
            Motor::Switched(force) => force * (2.0 * action[0] - 1.0),
            Motor::Proportional(gain) => gain * action[0],
        };
        let (sin, cos) = libm::sincos(angle);
        let per_mass = 1.0 / (self.cart_mass + self.pole_mass);
        let leverage = self.pole_mass * self.half_length;
        let push = (force + leverage * spin * spin * sin) * per_mass;
        let inertia = self.half_length * (4.0 / 3.0 - self.pole_mass * cos * cos * per_mass);
        let angular_acceleration = (self.gravity * sin - cos * push) / inertia;
        let acceleration = push - leverage * angular_acceleration * cos * per_mass;

        next[0] = position + SECONDS_PER_STEP * velocity;
        next[1] = velocity + SECONDS_PER_STEP * acceleration;
        next[2] = angle + SECONDS_PER_STEP * spin;
        next[3] = spin + SECONDS_PER_STEP * angular_acceleration;
        Feedback { reward: 1.0, terminated: next[0].abs() > TRACK_LIMIT || next[2].abs() > ANGLE_LIMIT }
    }
}
