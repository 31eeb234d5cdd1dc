//! The policies that ship with the lab: how each is trained, and what was measured of it.
//!
//! `rollout-lab train` writes their files and `index.json` into `www/policies`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::train::{BATCH, CHECK_EPISODES, HIDDEN, Recipe};
use super::{Policy, Rollouts, Starts, written};
use crate::env::{Space, Spaces};

/// The name of the policy that every tabular domain has, whatever its size.
pub const UNIFORM: &str = "uniform";
/// The seed of every bundled policy's training.
pub const SEED: u64 = 0;

/// A policy that ships. A domain's first is its default.
#[derive(Debug)]
pub struct Bundled {
    /// The domain's name.
    pub domain: &'static str,
    /// The policy's name. Once released, a name keeps its weights.
    pub name: &'static str,
    /// How it is made.
    pub making: Making,
}

/// Where a bundled policy's numbers come from.
#[derive(Clone, Copy, Debug)]
pub enum Making {
    /// From REINFORCE.
    Trained(Recipe),
    /// From a function, with a sentence on what it gives.
    Written(fn() -> Policy, &'static str),
}

const fn trained(learning_rate: f64, target: f64, reach_bonus: f64) -> Making {
    Making::Trained(Recipe { learning_rate, target, reach_bonus })
}

macro_rules! bundled {
    ($($domain:literal, $name:literal, $making:expr;)*) => {
        /// Every policy. The trained ones aim at the values of the policies in Zhong (2021) and Zhong et al. (2022).
        pub static ALL: &[Bundled] = &[$(Bundled {
            domain: $domain,
            name: $name,
            making: $making,
        }),*];
        /// Their files. Kept apart, so that the page's first download leaves them out.
        const TEXTS: &[&str] = &[$(include_str!(concat!("../../www/policies/", $domain, "-", $name, ".json"))),*];
    };
}

bundled! {
    "bandit", "early", trained(0.5, 0.78, 0.0);
    "gridworld", "early", trained(0.02, 4.7, 0.0);
    "cartpole", "early", trained(3e-4, 36.0, 0.0);
    "cartpole", "later", trained(3e-4, 73.4, 0.0);
    "mountaincar", "early", trained(3e-4, 7.5, 100.0);
    "cartpole-continuous", "early", trained(3e-4, 35.4, 0.0);
    "gridworld", "hanna", Making::Written(written::gridworld, "π is Hanna’s: it climbs to the top row, and wanders there.");
    "singlepath", "hanna", Making::Written(written::singlepath, "π is Hanna’s: it takes the sure step four times in ten.");
    "lds", "hanna", Making::Written(written::lds, "π is Hanna’s: a Gaussian whose mean is linear in x and its squares.");
    "mountaincar-discrete", "momentum", Making::Written(written::mountaincar, "π pushes along the velocity, but acts at random one time in five.");
    "arm", "reach", Making::Written(written::arm, "π asks for the goal’s angles, with normal noise.");
}

/// One line of `index.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The policy's file.
    pub file: String,
    /// What it reads and returns.
    pub spaces: Spaces,
    /// How many updates its training took.
    pub updates: u64,
    /// Its rollouts on its domain's default settings.
    pub rollouts: Rollouts,
    /// Its returns from repeated starts, on those settings.
    pub starts: Starts,
}

static INDEX: LazyLock<Vec<Record>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../www/policies/index.json"))
        .expect("the index is written by `train`")
});

impl Bundled {
    /// The policies of a domain.
    pub fn of(domain: &str) -> impl Iterator<Item = &'static Self> {
        ALL.iter().filter(move |bundled| bundled.domain == domain)
    }

    /// The name of its file in `www/policies`.
    pub fn file(&self) -> String {
        format!("{}-{}.json", self.domain, self.name)
    }

    /// The text of that file.
    pub fn json(&self) -> &'static str {
        ALL.iter().zip(TEXTS).find(|(other, _)| other.file() == self.file()).map_or("", |(_, text)| text)
    }

    /// What `train` measured of it.
    pub fn record(&self) -> &'static Record {
        INDEX.iter().find(|record| record.file == self.file()).expect("`train` records every bundled policy")
    }

    /// How it was made, in a sentence or two.
    pub fn provenance(&self) -> String {
        let Record { spaces, updates, .. } = self.record();
        let Recipe { learning_rate, target, reach_bonus } = match self.making {
            Making::Trained(recipe) => recipe,
            Making::Written(_, sentence) => return sentence.into(),
        };
        let (model, optimiser) = match (spaces.observations, spaces.actions) {
            (Space::Discrete(_), _) => ("A softmax table".into(), "gradient ascent"),
            (_, Space::Discrete(_)) => {
                (format!("A {} × {} ReLU network with a softmax", HIDDEN[0], HIDDEN[1]), "Adam")
            }
            _ => (format!("A {} × {} ReLU network with a Gaussian", HIDDEN[0], HIDDEN[1]), "Adam"),
        };
        let bonus = if reach_bonus > 0.0 {
            " Training alone also rewarded the furthest position reached."
        } else {
            ""
        };
        format!(
            "{model}, trained by REINFORCE ({optimiser} at {learning_rate}, seed {SEED}) and stopped after {updates} batches of \
             {BATCH} episodes, once {CHECK_EPISODES} fresh rollouts averaged {target} or more.{bonus}"
        )
    }
}

/// The [`UNIFORM`] policy, if these spaces are tabular.
pub fn uniform(spaces: Spaces) -> Option<Policy> {
    match (spaces.observations, spaces.actions) {
        (Space::Discrete(states), Space::Discrete(actions)) => Some(Policy::uniform(states, actions)),
        _ => None,
    }
}
