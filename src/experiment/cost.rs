//! What a trial will cost, in time and in memory.

use super::settings::MAX_TRIAL_BYTES;
use super::{Arm, Experiment, Measure, PlanError, Study, Work};
use crate::env::Task;
use crate::estimate::behaviour::Fit;
use crate::estimate::{Dataset, SharedFit, ris};
use crate::policy::Policy;

/// Reading one step costs about this many plain steps, where no network is fitted to it.
const BARE_READ: f64 = 0.5;

/// What RIS holds for a history, besides a count for each action.
const HISTORY_BYTES: usize = 80;

/// About what a study holds for each step that it keeps.
const STUDY_STEP_BYTES: f64 = 128.0;

/// The work up to each checkpoint, given each collector's expected steps there, earlier ones included, and its
/// episodes at the last. Fails if the trial would not fit in memory.
pub(super) fn of_comparison(
    experiment: &Experiment,
    policy: &Policy,
    steps: &[f64],
    episodes: f64,
) -> Result<Vec<Work>, PlanError> {
    fits_in_memory(bytes(&experiment.arms, policy, steps[steps.len() - 1], episodes))?;
    let mut plain = 0.0;
    let up_to = |&steps: &f64| {
        for (measure, is_first) in experiment.arms.iter().flat_map(measures) {
            plain += match (measure.reads, policy) {
                (None, _) => 0.0,
                (Some(cost), Policy::Neural(..)) if is_first => cost(steps),
                _ => BARE_READ * steps,
            };
        }
        Work { collecting: experiment.arms.len() as f64 * steps, plain }
    };
    Ok(steps.iter().map(up_to).collect())
}

/// The same for a study, in a unit of its own.
pub(super) fn of_study(study: &Study, task: &Task, checkpoints: &[u64]) -> Result<Vec<Work>, PlanError> {
    let (mut from, mut work, mut kept) = (0, Work::default(), 0);
    let up_to = |&to: &u64| {
        let cost = (study.entry.cost)(std::mem::replace(&mut from, to), to);
        (work.collecting, kept) = (work.collecting + cost.work, kept.max(cost.kept));
        work
    };
    let work = checkpoints.iter().map(up_to).collect();
    fits_in_memory(kept as f64 * f64::from(task.horizon) * STUDY_STEP_BYTES).map(|()| work)
}

fn shared_fit(measure: &Measure) -> Option<SharedFit> {
    measure.shares.map(|fit| fit(&measure.values))
}

/// Each measure of an arm, and whether it is the first to ask for its fit.
fn measures(arm: &Arm) -> impl Iterator<Item = (&Measure, bool)> {
    arm.measures().enumerate().map(|(place, measure)| {
        let fit = shared_fit(measure);
        (measure, fit.is_none() || arm.measures().take(place).all(|earlier| shared_fit(earlier) != fit))
    })
}

/// The most bytes that a trial of so many steps and episodes holds: every arm's dataset, one fit under way, and the
/// fits of π_D that an arm has made before it.
fn bytes(arms: &[Arm], policy: &Policy, steps: f64, episodes: f64) -> f64 {
    let (mut keeping, mut most_fits, mut counts_histories) = (0, 1, false);
    for arm in arms {
        let (mut keeps, mut fits) = (false, 0);
        for (measure, is_first) in measures(arm) {
            keeps |= measure.reads.is_some();
            fits += u32::from(is_first && matches!(shared_fit(measure), Some(SharedFit::Behaviour(_))));
            counts_histories |= ris::counts_histories(measure.entry, &measure.values);
        }
        (keeping, most_fits) = (keeping + u32::from(keeps), most_fits.max(fits));
    }
    let under_way = match policy {
        Policy::Neural(network, _) if keeping > 0 => {
            4 * (network.feature_count() + 1).next_multiple_of(16).max(64) + 4 * network.outputs()
        }
        Policy::Tabular(rows) if counts_histories => HISTORY_BYTES + 8 * rows[0].probabilities().len(),
        _ => 0,
    };
    f64::from(keeping) * Dataset::bytes(policy.spaces(), steps, episodes)
        + steps * under_way as f64
        + f64::from(most_fits - 1) * Fit::bytes(steps, episodes)
}

fn fits_in_memory(bytes: f64) -> Result<(), PlanError> {
    if bytes > MAX_TRIAL_BYTES as f64 { Err(PlanError::TooLarge(bytes / f64::from(1 << 30))) } else { Ok(()) }
}
