//! Measures of the data itself (Zhong 2021, sections 3.6, 5.3 and 5.4). They have no true value to be scored by.

use super::{Estimate, Estimator, EstimatorEntry, Evidence, Missing, Needs, Outcome, Reader, SharedFit, ris};
use crate::env::{Space, Transition};
use crate::policy::{Actor, Gradient};

/// The mean of log π_D(a|s) − log π(a|s) over the steps of the finished episodes.
pub const SAMPLING_ERROR: EstimatorEntry = EstimatorEntry {
    name: "kl",
    title: "Sampling error",
    help: "The KL divergence of the data's own policy from π.",
    settings: &[],
    shares: Some(|_| SharedFit::Behaviour(Default::default())),
    build: |_, _| Box::new(Reader(sampling_error)),
    ..ris::ENTRY
};

/// How many pairs of a state and an action the data holds.
pub const PAIRS: EstimatorEntry = EstimatorEntry {
    name: "pairs",
    title: "Distinct state–action pairs",
    help: "How many have been tried, on a tabular domain.",
    in_thesis: true,
    needs: Needs::Tabular,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |context, _| {
        let actions =
            if let Space::Discrete(actions) = context.policy.spaces().actions { actions } else { 0 };
        Box::new(Pairs { seen: vec![false; context.policy.parameter_count()], actions })
    },
};

/// The mean absolute entry of S/i, where S = Σ ∇θ log π(a|s) over all i steps.
pub const GRADIENT: EstimatorEntry = EstimatorEntry {
    name: "gradient",
    title: "Mean absolute gradient",
    help: "The size of the mean score, which ROS and ROA try to cancel.",
    in_thesis: true,
    needs: Needs::Any,
    fits_model: false,
    settings: &[],
    reads: None,
    shares: None,
    build: |context, _| {
        Box::new(MeanScore {
            actor: Actor::new(&context.policy),
            sum: Ok(Gradient::zeros(&context.policy)),
            steps: 0,
        })
    },
};

fn sampling_error(evidence: &Evidence) -> Outcome {
    let steps: usize = evidence.dataset.finished().map(|episode| episode.steps.len()).sum();
    // Rounding can leave a perfect match a hair below zero.
    Estimate::of(
        (-evidence.behaviour(Default::default())?.log_ratios.iter().sum::<f64>() / steps as f64).abs(),
    )
}

#[derive(Clone)]
struct Pairs {
    seen: Vec<bool>,
    actions: usize,
}

impl Estimator for Pairs {
    fn observe(&mut self, step: &Transition, _: f64) {
        self.seen[step.observation[0] as usize * self.actions + step.action[0] as usize] = true;
    }

    fn estimate(&self, _: &Evidence) -> Outcome {
        Estimate::of(self.seen.iter().filter(|seen| **seen).count() as f64)
    }
}

#[derive(Clone)]
struct MeanScore {
    actor: Actor,
    sum: Result<Gradient, Missing>,
    steps: u64,
}

impl Estimator for MeanScore {
    fn observe(&mut self, step: &Transition, _: f64) {
        self.steps += 1;
        if self
            .sum
            .as_mut()
            .is_ok_and(|sum| self.actor.add_score(&step.observation, &step.action, 1.0, sum).is_err())
        {
            self.sum = Err(Missing::Overflow);
        }
    }

    fn estimate(&self, evidence: &Evidence) -> Outcome {
        let norm = self.sum.as_ref().map_err(|missing| *missing)?.numbers().map(f64::abs).sum::<f64>();
        Estimate::of(norm / evidence.context.policy.parameter_count() as f64 / self.steps as f64)
    }
}
