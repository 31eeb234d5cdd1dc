//! A chain of six states (Hanna, Niekum and Stone, 2019), short enough that every episode can be listed.
//!
//! Episodes start in state 0, and end in state 5. Action 0 pays 1 and advances. Action 1 pays 0, and may stay put.

use std::sync::Arc;

use super::{Branch, Domain, DomainEntry, Feedback, Space, Spaces, Table};
use crate::math::Stream;
use crate::setting::{Kind, Setting};

/// The last state.
pub const END: usize = 5;
const STAY: Setting = Setting::new(
    "singlepath.stay",
    "Stay",
    Kind::Real(0.0, 1.0),
    "The chance that action 1 does not advance.",
)
.default("0.5");

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "singlepath",
    title: "SinglePath",
    help: "Walk five steps along a chain, of which the sure ones pay.",
    gamma: 1.0,
    horizon: END as u32,
    settings: &[STAY],
    build: |values| Ok(Arc::new(SinglePath { stay: values.real(&STAY) })),
};

/// The chain.
#[derive(Clone, Debug)]
pub struct SinglePath {
    /// The chance that action 1 does not advance.
    pub stay: f64,
}

impl Domain for SinglePath {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Discrete(END + 1), actions: Space::Discrete(2) }
    }

    fn reset(&self, state: &mut [f64], _: &mut Stream) {
        state[0] = 0.0;
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback {
        next[0] = state[0] + f64::from(noise.uniform() > self.stay * action[0]);
        Feedback { reward: 1.0 - action[0], terminated: next[0] == END as f64 }
    }

    fn table(&self) -> Option<Table> {
        let of_state = |state| {
            [(0, 1.0, state + 1), (1, self.stay, state), (1, 1.0 - self.stay, state + 1)].map(
                |(action, probability, next)| Branch {
                    state,
                    action,
                    probability,
                    reward: f64::from(action == 0),
                    variance: 0.0,
                    next: (next != END).then_some(next),
                },
            )
        };
        Some(Table {
            starts: (0..=END).map(|state| f64::from(state == 0)).collect(),
            branches: (0..END).flat_map(of_state).collect(),
        })
    }
}
