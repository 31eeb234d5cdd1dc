//! Runs estimators on a log, and gives an interval to those that have no formula for one.

use super::episodes::Episode;
use super::log::Log;
use super::{Finding, needs};
use crate::estimate::{
    Dataset, EPISODES_FOR_INTERVAL, Estimate, EstimatorEntry, Evidence, Needs, NoInterval, Outcome, dr,
    is_small_sample, ris,
};
use crate::math::{Tally, student_95};
use crate::setting::Values;

/// Episodes are dealt into this many groups, whose differences measure an estimate's spread.
const GROUPS: usize = 10;
/// Leaving out k of n episodes that lie two deviations from the rest moves a mean by 2k/√n standard errors. This is
/// the most k/√n with which a 95% interval still covers nine times in ten.
const MOST_LEFT_OUT: f64 = 0.25;

/// A spread below this share of an estimate is rounding.
const VANISHED: f64 = 1e-9;

pub fn score(log: &Log, entries: &[&'static EstimatorEntry], lacks_actions: bool) -> Vec<Finding> {
    let usable: Vec<_> = entries.iter().copied().filter(|entry| needs::unmet(log, entry).is_none()).collect();
    let mut outcomes = outcomes(log, &usable, log.episodes.all.iter()).into_iter();
    let finding = |entry: &&'static EstimatorEntry| {
        let outcome = needs::unmet(log, entry).map_or_else(
            || outcomes.next().expect("one for each usable entry").map_err(|missing| missing.to_string()),
            Err,
        );
        let is_behaviours = entry.needs == Needs::OnPolicy && !log.context.data.on_policy;
        let lacks_actions = lacks_actions && entry.needs != Needs::OnPolicy;
        let outcome = outcome.map(|estimate| Estimate {
            interval: interval(log, entry, &estimate, lacks_actions),
            ..estimate
        });
        Finding { estimator: entry.name.into(), outcome, is_behaviours }
    };
    entries.iter().map(finding).collect()
}

/// Estimators that fold see only the finished episodes, as they would at the end of a run.
fn outcomes<'a>(
    log: &Log,
    entries: &[&EstimatorEntry],
    episodes: impl Iterator<Item = &'a Episode> + Clone,
) -> Vec<Outcome> {
    let mut estimators: Vec<_> =
        entries.iter().map(|entry| (entry.build)(&log.context, &Values::defaults(entry.settings))).collect();
    let (mut dataset, keeps_data) =
        (Dataset::new(log.context.policy.spaces()), entries.iter().any(|entry| entry.reads.is_some()));
    log.replay(episodes.clone().filter(|episode| episode.is_finished()), false, |step, log_weight| {
        estimators.iter_mut().for_each(|estimator| estimator.observe(step, log_weight));
    });
    log.replay(episodes.filter(|_| keeps_data), true, |step, log_weight| dataset.push(step, log_weight));
    let evidence = Evidence::new(&log.context, &dataset);
    estimators.iter().map(|estimator| estimator.estimate(&evidence)).collect()
}

fn interval(
    log: &Log,
    entry: &EstimatorEntry,
    estimate: &Estimate,
    lacks_actions: bool,
) -> Result<[f64; 2], NoInterval> {
    // A network's own error is not in the spread of its estimates, and nor is the bias of RIS on long episodes.
    // Leaving episodes out would move others from one critic to another.
    let is_split = [dr::SEQUENTIAL_ENTRY.name, ris::DOUBLY_ROBUST_ENTRY.name].contains(&entry.name);
    let is_counted = log.context.policy.spaces().is_tabular()
        && !is_split
        && (entry.fits_model || log.context.horizon == 1);
    let (finished, uses_every_step) =
        (log.episodes.finished().len(), entry.fits_model && entry.needs == Needs::Any);
    let left_out = if uses_every_step { 0 } else { log.episodes.all.len() - finished };
    match estimate.interval {
        _ if !log.context.data.independent => Err(NoInterval::Dependent),
        _ if (finished as u64) < EPISODES_FOR_INTERVAL => Err(NoInterval::FewEpisodes),
        _ if left_out as f64 > MOST_LEFT_OUT * (finished as f64).sqrt() => Err(NoInterval::LeftOut),
        _ if lacks_actions => Err(NoInterval::MissingActions),
        _ if estimate.effective_episodes.is_some_and(is_small_sample) => Err(NoInterval::FewWeights),
        Err(NoInterval::NoFormula) if entry.reads.is_none() || is_counted => {
            by_groups(log, entry, estimate.value)
        }
        own => own,
    }
}

/// An estimator that folds is run on each group. A model, which a tenth of the data would not fit, is run without each
/// group in turn: the jackknife.
fn by_groups(log: &Log, entry: &EstimatorEntry, value: f64) -> Result<[f64; 2], NoInterval> {
    let is_jackknife = entry.reads.is_some();
    let estimate = |group: usize| {
        let episodes = log
            .episodes
            .all
            .iter()
            .enumerate()
            .filter(move |(number, _)| (number % GROUPS == group) != is_jackknife);
        outcomes(log, &[entry], episodes.map(|(_, episode)| episode))[0].map(|estimate| estimate.value)
    };
    let estimates: Tally =
        (0..GROUPS).map(estimate).collect::<Result<_, _>>().map_err(|_| NoInterval::FewWeights)?;
    let freedom = (GROUPS - 1) as f64;
    let reach = student_95(freedom) * estimates.standard_error() * if is_jackknife { freedom } else { 1.0 };
    if reach > VANISHED * value.abs() {
        Ok([value - reach, value + reach])
    } else {
        Err(NoInterval::NoSpread)
    }
}
