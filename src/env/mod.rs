//! Domains: one file each, behind one trait.

pub mod arm;
pub mod bandit;
pub mod cartpole;
mod counts;
pub mod gridworld;
pub mod lds;
pub mod mountaincar;
pub mod singlepath;
mod table;
mod walker;

use std::fmt;
use std::sync::Arc;

pub use counts::Counts;
use serde::{Deserialize, Serialize};
pub use table::{Branch, Sensitivity, StateValues, Table};
pub use walker::{Task, Transition, Walker};

use crate::math::Stream;
use crate::setting::{Setting, Values};

/// The set of a domain's observations, or of its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// This many choices. One is passed as a slice that holds its index.
    Discrete(usize),
    /// Slices of this many real numbers.
    Continuous(usize),
}

impl Space {
    /// The length of the slice that holds one element.
    pub fn width(self) -> usize {
        match self {
            Self::Discrete(_) => 1,
            Self::Continuous(width) => width,
        }
    }
}

/// What a domain shows and accepts, and so what a policy must read and return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spaces {
    /// Its observations.
    pub observations: Space,
    /// Its actions.
    pub actions: Space,
}

impl Spaces {
    /// Whether states and actions are both discrete.
    pub fn is_tabular(self) -> bool {
        matches!((self.observations, self.actions), (Space::Discrete(_), Space::Discrete(_)))
    }
}

impl fmt::Display for Spaces {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let observations = match self.observations {
            Space::Discrete(count) => counted(count, "state"),
            Space::Continuous(width) => counted(width, "observed number"),
        };
        let actions = match self.actions {
            Space::Discrete(count) => counted(count, "action"),
            Space::Continuous(width) => counted(width, "continuous action"),
        };
        write!(out, "{observations} and {actions}")
    }
}

/// What one step pays, and whether it ends the episode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feedback {
    /// The step's reward.
    pub reward: f64,
    /// Whether the next state is terminal. A cut at the horizon is not.
    pub terminated: bool,
}

/// The rules of a task. A domain holds its physics and no state, so one value serves every thread.
pub trait Domain: Send + Sync {
    /// Its observations and actions.
    fn spaces(&self) -> Spaces;

    /// Draws a start state.
    fn reset(&self, state: &mut [f64], noise: &mut Stream);

    /// Takes `action` in `state`, and writes the state that follows.
    fn step(&self, state: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback;

    /// The exact dynamics, if the domain is tabular. Only the truth reads them.
    fn table(&self) -> Option<Table> {
        None
    }
}

/// Builds a domain, or says which of its settings do not fit together.
pub type BuildDomain = fn(&Values) -> Result<Arc<dyn Domain>, String>;

/// A domain as the registry lists it.
#[derive(Debug)]
pub struct DomainEntry {
    /// Its name in a link.
    pub name: &'static str,
    /// Its name for a reader.
    pub title: &'static str,
    /// One line on the task.
    pub help: &'static str,
    /// Its default discount.
    pub gamma: f64,
    /// Its default horizon.
    pub horizon: u32,
    /// Its own settings.
    pub settings: &'static [Setting],
    /// Builds it from those settings.
    pub build: BuildDomain,
}

impl DomainEntry {
    /// The task with every default.
    pub fn task(&self) -> Task {
        let domain = (self.build)(&Values::defaults(self.settings)).expect("the defaults fit together");
        Task { domain, gamma: self.gamma, horizon: self.horizon }
    }
}
