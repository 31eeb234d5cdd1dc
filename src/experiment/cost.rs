//! What a trial will cost, in time and in memory.

use super::{Arm, Experiment, Study, Work};
use crate::env::Task;
use crate::estimate::{Dataset, ris};
use crate::policy::Policy;

/// Reading one step of a tabular dataset costs about this many plain steps.
const TABULAR_READ: f64 = 0.5;

/// What RIS holds for a history, besides a count for each action.
const HISTORY_BYTES: usize = 80;

/// About what a study holds for each step that it keeps.
const STUDY_STEP_BYTES: f64 = 128.0;

/// The work up to each checkpoint, given each collector's expected steps there, earlier ones included.
pub(super) fn work(experiment: &Experiment, policy: &Policy, steps: &[f64]) -> Vec<Work> {
    let readers = || experiment.arms.iter().flat_map(Arm::measures).filter_map(|entry| entry.reads);
    let mut plain = 0.0;
    let up_to = |&steps: &f64| {
        plain += readers()
            .map(|cost| if let Policy::Tabular(_) = policy { TABULAR_READ * steps } else { cost(steps) })
            .sum::<f64>();
        Work { collecting: experiment.arms.len() as f64 * steps, plain }
    };
    steps.iter().map(up_to).collect()
}

/// The most bytes that a trial of so many steps and episodes holds: every arm's dataset, and one fit.
pub(super) fn bytes(experiment: &Experiment, policy: &Policy, steps: f64, episodes: f64) -> f64 {
    let keeping =
        experiment.arms.iter().filter(|arm| arm.measures().any(|entry| entry.reads.is_some())).count();
    let of_fit = match policy {
        Policy::Neural(network, _) if keeping > 0 => {
            4 * (network.feature_count() + 1).next_multiple_of(16).max(64) + 4 * network.outputs()
        }
        Policy::Tabular(rows)
            if experiment
                .arms
                .iter()
                .flat_map(Arm::measures)
                .any(|measure| ris::counts_histories(measure.entry, &measure.values)) =>
        {
            HISTORY_BYTES + 8 * rows[0].probabilities().len()
        }
        _ => 0,
    };
    keeping as f64 * Dataset::bytes(policy.spaces(), steps, episodes) + steps * of_fit as f64
}

/// A study's work up to each checkpoint, in a unit of its own, and the most bytes that it holds.
pub(super) fn of_study(study: &Study, task: &Task, checkpoints: &[u64]) -> (Vec<Work>, f64) {
    let (mut from, mut work, mut kept) = (0, Work::default(), 0);
    let up_to = |&to: &u64| {
        let cost = (study.entry.cost)(std::mem::replace(&mut from, to), to);
        (work.collecting, kept) = (work.collecting + cost.work, kept.max(cost.kept));
        work
    };
    (checkpoints.iter().map(up_to).collect(), kept as f64 * f64::from(task.horizon) * STUDY_STEP_BYTES)
}
