//! π_D, the policy most likely to have made some episodes: one file for each way of fitting it.

mod counts;
mod linear;
mod network;
mod refit;

use super::{Dataset, Episode, Missing};
use crate::env::Space;
use crate::policy::{Head, Policy, greedy_logits};

/// The kind of policy that π_D is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// On a table: how many earlier steps it reads.
    pub history: usize,
    /// On continuous states: its form.
    pub form: Form,
}

/// A form of π_D for continuous states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// π with its last layer refitted.
    #[default]
    Refit,
    /// A Gaussian by least squares. With discrete actions, a network with no hidden layer.
    Linear,
    /// A network with this many hidden layers, stopped early.
    Network(usize),
}

/// π_D's view of the episodes that it may weight.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Those episodes.
    pub episodes: Vec<Episode>,
    /// log π(a|s) − log π_D(a|s) at each step of the dataset, if it is one of theirs.
    pub log_ratios: Vec<f64>,
}

impl Fit {
    /// Fits π_D to some finished episodes of `dataset`.
    pub fn new(
        policy: &Policy,
        dataset: &Dataset,
        mut episodes: Vec<Episode>,
        model: Model,
    ) -> Result<Self, Missing> {
        if episodes.is_empty() {
            return Err(Missing::NoEpisode);
        }
        let log_ratios = match (policy, model.form, policy.spaces().actions) {
            (Policy::Tabular(rows), ..) => Some(counts::log_ratios(rows, dataset, &episodes, model.history)),
            (_, Form::Refit, _) => refit::log_ratios(policy, dataset, &episodes),
            (_, Form::Linear, Space::Continuous(_)) => linear::log_ratios(policy, dataset, &episodes),
            (_, Form::Linear, _) => network::log_ratios(policy, dataset, &mut episodes, 0),
            (_, Form::Network(layers), _) => network::log_ratios(policy, dataset, &mut episodes, layers),
        };
        Ok(Self { episodes, log_ratios: log_ratios.ok_or(Missing::Overflow)? })
    }

    /// The bytes that it holds for so many steps and episodes.
    pub fn bytes(steps: f64, episodes: f64) -> f64 {
        steps * size_of::<f64>() as f64 + episodes * size_of::<Episode>() as f64
    }

    /// log ρ of a whole episode.
    pub fn log_weight(&self, episode: &Episode) -> f64 {
        self.log_ratios[episode.steps.clone()].iter().sum()
    }

    /// Each step's index, with log ρₜ up to there.
    pub fn steps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.episodes.iter().flat_map(|episode| {
            episode.steps.clone().scan(0.0, |log_weight, index| {
                *log_weight += self.log_ratios[index];
                Some((index, *log_weight))
            })
        })
    }
}

fn steps(episodes: &[Episode]) -> impl Iterator<Item = usize> + Clone {
    episodes.iter().flat_map(|episode| episode.steps.clone())
}

/// Appends π's output in the form that a change can be added to.
fn push_output(head: Head, output: &[f32], outputs: &mut Vec<f32>) {
    match head {
        Head::Greedy { epsilon } => {
            outputs.extend((0..output.len()).map(greedy_logits(output, epsilon)).map(|logit| logit as f32))
        }
        _ => outputs.extend_from_slice(output),
    }
}
