//! A 4 × 4 grid (Zhong 2021, chapter 4).
//!
//! Cell (x, y) is state 4x + y, and episodes start at (0, 0). Actions 0 to 3 move to x − 1, x + 1, y − 1 and
//! y + 1. Arriving pays [`arrival_reward`], and arriving at (3, 3) ends the episode. A move into a wall stays
//! put. It pays −1 or, as in Hanna's code, that cell's reward again.

use std::sync::Arc;

use super::{Branch, Domain, DomainEntry, Feedback, Space, Spaces, Table};
use crate::math::Stream;
use crate::setting::{Kind, Setting};

/// Cells along one side.
pub const SIDE: usize = 4;
/// The change in (x, y) of each action.
pub const MOVES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const GOAL: usize = SIDE * SIDE - 1;

const SLIP: Setting = Setting::new(
    "gridworld.slip",
    "Slip",
    Kind::Real(0.0, 1.0),
    "The chance that a uniformly random move replaces the chosen one.",
)
.default("0");

/// What the last cell pays.
pub const PRIZE: Setting = Setting::new(
    "gridworld.goal",
    "Goal’s reward",
    Kind::Real(-1e6, 1e6),
    "What arriving in the far corner pays.",
)
.default("10");
const WALL: Setting = Setting::new(
    "gridworld.wall",
    "Wall",
    Kind::Word(&["step", "cell"]),
    "A move into a wall pays −1 like any step, or the cell's own reward again.",
)
.default("step");

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "gridworld",
    title: "GridWorld",
    help: "Cross a 4 × 4 grid to the far corner, past a trap and a small prize.",
    gamma: 1.0,
    horizon: 100,
    settings: &[SLIP, PRIZE, WALL],
    build: |values| {
        Ok(Arc::new(GridWorld {
            slip: values.real(&SLIP),
            prize: values.real(&PRIZE),
            wall_pays_cell: values.whole(&WALL) == 1,
        }))
    },
};

/// The grid.
#[derive(Clone, Debug)]
pub struct GridWorld {
    /// The chance that a random move replaces the chosen one.
    pub slip: f64,
    /// What the goal pays.
    pub prize: f64,
    /// Whether a move into a wall pays the cell's reward, and not −1.
    pub wall_pays_cell: bool,
}

/// The (x, y) of a state.
pub fn cell(state: usize) -> (usize, usize) {
    (state / SIDE, state % SIDE)
}

/// What arriving in a state pays, if the goal pays `prize`.
pub fn arrival_reward(state: usize, prize: f64) -> f64 {
    match cell(state) {
        (3, 3) => prize,
        (1, 1) => -10.0,
        (1, 3) => 1.0,
        _ => -1.0,
    }
}

impl GridWorld {
    fn outcome(&self, state: usize, direction: usize) -> (usize, f64) {
        let ((x, y), (right, up)) = (cell(state), MOVES[direction]);
        match (x.wrapping_add_signed(right), y.wrapping_add_signed(up)) {
            (x @ ..SIDE, y @ ..SIDE) => (SIDE * x + y, arrival_reward(SIDE * x + y, self.prize)),
            _ => (state, if self.wall_pays_cell { arrival_reward(state, self.prize) } else { -1.0 }),
        }
    }
}

impl Domain for GridWorld {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Discrete(SIDE * SIDE), actions: Space::Discrete(MOVES.len()) }
    }

    fn reset(&self, state: &mut [f64], _: &mut Stream) {
        state[0] = 0.0;
    }

    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback {
        let slips = self.slip > 0.0 && noise.uniform() < self.slip;
        let direction = if slips { noise.index(MOVES.len()) } else { action[0] as usize };
        let (arrived, reward) = self.outcome(state[0] as usize, direction);
        next[0] = arrived as f64;
        Feedback { reward, terminated: arrived == GOAL }
    }

    fn table(&self) -> Option<Table> {
        let mut table = Table { starts: vec![0.0; SIDE * SIDE], branches: Vec::new() };
        table.starts[0] = 1.0;
        for (state, action) in (0..GOAL).flat_map(|state| (0..MOVES.len()).map(move |action| (state, action)))
        {
            for direction in 0..MOVES.len() {
                let intended = if direction == action { 1.0 - self.slip } else { 0.0 };
                let probability = intended + self.slip / MOVES.len() as f64;
                let (arrived, reward) = self.outcome(state, direction);
                let next = (arrived != GOAL).then_some(arrived);
                table.branches.push(Branch { state, action, probability, reward, variance: 0.0, next });
            }
        }
        Some(table)
    }
}
