//! A many-armed bandit (Zhong 2021, chapter 4).
//!
//! There is one state, and an action is an arm. An arm pays a Gaussian reward, and ends the episode.

use std::sync::Arc;

use super::{Branch, Domain, DomainEntry, Feedback, Space, Spaces, Table};
use crate::math::Stream;
use crate::setting::{Kind, Setting, Values};

// The default arms were drawn once, uniformly from (0, 1).
const MEANS: Setting =
    Setting::new("bandit.means", "Arm means", Kind::Real(-1e6, 1e6), "The mean reward of each arm.")
        .list()
        .default(
            "0.5,0.98,0.54,0.06,0.34,0.66,0.63,0.52,0.39,0.62,0.46,0.75,0.28,0.65,0.18,\
         0.37,0.18,0.97,0.13,0.8,0.33,0.69,0.91,0.78,0.19,0.4,0.13,0.94,0.1,0.88",
        );
const DEVIATIONS: Setting = Setting::new(
    "bandit.stds",
    "Arm deviations",
    Kind::Real(0.0, 1e6),
    "The standard deviation of each arm's reward, or one for all arms.",
)
.list()
.default(
    "0.43,0.61,0.72,0.13,0.46,0.56,0.41,0.79,0.82,0.27,0.71,0.62,0.57,0.67,0.34,\
     0.08,0.71,0.02,0.12,0.93,0.52,0.91,0.86,0.81,0.01,0.79,0.64,0.43,0.32,0.94",
);

/// The registry's entry.
pub const ENTRY: DomainEntry = DomainEntry {
    name: "bandit",
    title: "Bandit",
    help: "Pull one arm, and receive its noisy reward.",
    gamma: 1.0,
    horizon: 1,
    settings: &[MEANS, DEVIATIONS],
    build: |values| Ok(Arc::new(Bandit::new(values)?)),
};

/// The arms.
#[derive(Clone, Debug)]
pub struct Bandit {
    means: Vec<f64>,
    deviations: Vec<f64>,
}

impl Bandit {
    fn new(values: &Values) -> Result<Self, String> {
        let (means, mut deviations) = (values.reals(&MEANS), values.reals(&DEVIATIONS));
        if let [shared] = deviations[..] {
            deviations.resize(means.len(), shared);
        }
        if means.len() != deviations.len() {
            return Err(format!(
                "bandit.means lists {} arms and bandit.stds lists {}. Give one deviation for each arm, or one for all.",
                means.len(),
                deviations.len()
            ));
        }
        Ok(Self { means, deviations })
    }
}

impl Domain for Bandit {
    fn spaces(&self) -> Spaces {
        Spaces { observations: Space::Discrete(1), actions: Space::Discrete(self.means.len()) }
    }

    fn reset(&self, state: &mut [f64], _: &mut Stream) {
        state[0] = 0.0;
    }

    fn step(&self, _: &[f64], action: &[f64], next: &mut [f64], noise: &mut Stream) -> Feedback {
        let arm = action[0] as usize;
        next[0] = 0.0;
        Feedback { reward: self.means[arm] + self.deviations[arm] * noise.normal(), terminated: true }
    }

    fn table(&self) -> Option<Table> {
        let arms = self.means.iter().zip(&self.deviations).enumerate();
        let branches = arms.map(|(action, (&reward, deviation))| Branch {
            state: 0,
            action,
            probability: 1.0,
            reward,
            variance: deviation * deviation,
            next: None,
        });
        Some(Table { starts: vec![1.0], branches: branches.collect() })
    }
}
