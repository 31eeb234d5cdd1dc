//! Per-decision weighted importance sampling: Σₜ γᵗ · Σᵢ ρᵢₜ·rᵢₜ / Σᵢ ρᵢₜ over the finished episodes. An episode
//! that has ended keeps its last ρ, and pays 0.

use super::{Estimator, EstimatorEntry, Evidence, Needs, Outcome, WeightedSum};
use crate::env::Transition;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "pdwis",
    title: "Per-decision weighted importance sampling",
    help: "Averages each step's rewards, with the ratios up to that step as weights.",
    in_thesis: false,
    needs: Needs::Ratios,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |_, _| Box::new(PerDecisionWeighted::default()),
};

#[derive(Clone, Default)]
pub(super) struct PerDecisionWeighted {
    /// log ρₜ and γᵗ·rₜ of the episode under way.
    episode: Vec<(f64, f64)>,
    /// For each t: the episodes that took step t, and those for which it was the last.
    by_step: Vec<[WeightedSum; 2]>,
}

impl PerDecisionWeighted {
    /// Adds a step whose discounted reward is `term`.
    pub fn push(&mut self, log_weight: f64, term: f64, ends_episode: bool) {
        self.episode.push((log_weight, term));
        if ends_episode {
            self.by_step.resize(self.by_step.len().max(self.episode.len()), Default::default());
            self.by_step[self.episode.len() - 1][1].push(log_weight, 0.0);
            for ([running, _], (log_weight, reward)) in self.by_step.iter_mut().zip(self.episode.drain(..)) {
                running.push(log_weight, reward);
            }
        }
    }
}

impl Estimator for PerDecisionWeighted {
    fn observe(&mut self, step: &Transition, log_weight: f64) {
        self.push(log_weight, step.discount * step.reward, step.ends_episode());
    }

    fn estimate(&self, _: &Evidence) -> Outcome {
        let (mut ended, mut value) = (WeightedSum::default(), 0.0);
        for [running, ending] in &self.by_step {
            // Where every weight is zero, π would not have come this far.
            value += running.merged(&ended).mean().unwrap_or(0.0);
            ended = ended.merged(ending);
        }
        ended.estimate(value)
    }
}
