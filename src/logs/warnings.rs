//! Signs that a log's estimates are weak.

use super::episodes::End;
use super::log::{Clipping, Log};
use crate::env::Space;
use crate::estimate::{WeightedSum, is_small_sample};
use crate::math::Tally;
use crate::policy::{Actor, Distribution};
use crate::words::{counted, grouped, significant};

/// If the data lacks more of π's actions than this share, the bias may be wider than any interval.
const NOTABLE_SHARE: f64 = 0.002;
/// The mean ratio of a step is doubted if it is this far from 1, and so many standard errors.
const RATIO_DOUBT: (f64, f64) = (0.02, 5.0);
/// In a plot of the weights.
const MOST_POINTS: f64 = 100.0;

/// Warnings that need no weights, and whether the data lacks actions that π takes.
pub fn of_data(log: &Log) -> (Vec<String>, bool) {
    let mut warnings = Vec::new();
    let count = |end| log.episodes.all.iter().filter(|episode| episode.end == end).count() as u64;
    for (end, what) in [(End::CutEarly, "cut before the horizon"), (End::Unfinished, "unfinished")] {
        let left_out =
            "Only FQE and MB use such steps, and the other estimators lean towards short episodes.";
        warnings.extend((count(end) > 0).then(|| {
            format!(
                "{} of {} {what}. {left_out}",
                counted(count(end), "episode"),
                grouped(log.episodes.all.len() as u64)
            )
        }));
    }
    let (mut lacking_share, example) = untaken(log).unwrap_or_default();
    if lacking_share > NOTABLE_SHARE {
        let share = significant(100.0 * lacking_share, 2);
        warnings.push(format!("The data lacks actions that π takes, {example}: {share}% of π's choices in the logged states. No estimate can allow for them."));
    }
    if let Some(mean) = doubtful_mean_ratio(log) {
        let cause = if mean < 1.0 {
            "The data lacks actions that π takes, or a probability is wrong"
        } else {
            "A probability is wrong"
        };
        warnings.extend((lacking_share <= NOTABLE_SHARE || mean > 1.0).then(|| {
            format!("{cause}: a step's ratio π/b averages {}, and should average 1.", significant(mean, 3))
        }));
        lacking_share = lacking_share.max((1.0 - mean).abs());
    }
    (warnings, lacking_share > NOTABLE_SHARE)
}

/// The mean over steps of π's chance of an action that the data never takes: in that state, or for a network in any.
fn untaken(log: &Log) -> Option<(f64, String)> {
    let spaces = log.context.policy.spaces();
    let (Space::Discrete(actions), true) = (spaces.actions, log.has_policy) else { return None };
    let (observation, taken) = (log.rows.by_row("obs"), log.rows.all("action"));
    let state = |row: usize| {
        if spaces.is_tabular() { observation(row).first().map_or(0, |&state| state as usize) } else { 0 }
    };
    let mut seen =
        vec![false; if spaces.is_tabular() { log.context.policy.parameter_count() } else { actions }];
    taken.iter().enumerate().for_each(|(row, &action)| seen[state(row) * actions + action as usize] = true);
    let is_whole: Vec<_> = seen.chunks(actions).map(|row| !row.contains(&false)).collect();

    let (mut actor, mut lacking) = (Actor::new(&log.context.policy), vec![0.0; seen.len()]);
    for row in (0..taken.len()).filter(|&row| !is_whole[state(row)]) {
        let Ok(Distribution::Categorical(policy)) =
            actor.at(Some(observation(row)).filter(|own| !own.is_empty()).unwrap_or(&[0.0]))
        else {
            return None;
        };
        let cells = state(row) * actions..;
        cells
            .zip(policy.probabilities())
            .filter(|(cell, _)| !seen[*cell])
            .for_each(|(cell, chance)| lacking[cell] += chance);
    }
    let worst = (0..lacking.len()).max_by(|&left, &right| lacking[left].total_cmp(&lacking[right]))?;
    let example = if spaces.is_tabular() {
        format!("most of all in state {}", worst / actions)
    } else {
        format!("such as action {worst}")
    };
    Some((lacking.iter().sum::<f64>() / taken.len() as f64, example))
}

/// Under any behaviour policy that can take all of π's actions, a step's ratio has the mean 1.
fn doubtful_mean_ratio(log: &Log) -> Option<f64> {
    let ratios = log.log_ratios.as_ref().filter(|_| !matches!(log.clipping, Clipping::Suspected(_)))?;
    let ratios: Tally = ratios.iter().map(|&log_ratio| libm::exp(log_ratio)).collect();
    let gap = (ratios.mean() - 1.0).abs();
    (gap > RATIO_DOUBT.0 && gap > RATIO_DOUBT.1 * ratios.standard_error()).then(|| ratios.mean())
}

/// The finished episodes' importance weights.
pub struct Weights {
    /// Each one's share of the total, with its place among the log's ids, the heaviest first.
    shares: Vec<(f64, usize)>,
    effective: f64,
}

impl Weights {
    pub fn of(log: &Log) -> Option<Self> {
        let ratios = log.log_ratios.as_ref().filter(|_| !matches!(log.clipping, Clipping::Suspected(_)))?;
        let episodes = log.episodes.finished().iter();
        let mut shares: Vec<(f64, _)> = episodes
            .map(|episode| (log.episodes.rows(episode).map(|row| ratios[row]).sum(), episode.id))
            .collect();
        shares.sort_by(|left, right| right.0.total_cmp(&left.0));
        let (largest, mut sum) =
            (Some(shares.first()?.0).filter(|largest| largest.is_finite())?, WeightedSum::default());
        shares.iter().for_each(|(log_weight, _)| sum.push(*log_weight, 0.0));
        shares.iter_mut().for_each(|(weight, _)| *weight = libm::exp(*weight - largest));
        let total: f64 = shares.iter().map(|(weight, _)| weight).sum();
        shares.iter_mut().for_each(|(weight, _)| *weight /= total);
        Some(Self { shares, effective: sum.effective_count() })
    }

    pub fn warnings(&self, log: &Log) -> Vec<String> {
        let ((share, heaviest), count) = (self.shares[0], self.shares.len() as u64);
        let small = is_small_sample(self.effective).then(|| {
            format!(
                "The effective sample is small: the weights make {} worth {}.",
                counted(count, "episode"),
                significant(self.effective, 3)
            )
        });
        let dominant = (share > 0.5 && count > 1).then(|| {
            format!("One episode, {}, holds {:.0}% of the weight.", log.rows.ids[heaviest], 100.0 * share)
        });
        small.into_iter().chain(dominant).collect()
    }

    /// For some numbers k, evenly spread on a log scale: the share of the weight that the k heaviest episodes hold.
    pub fn cumulative_shares(&self) -> Vec<(f64, f64)> {
        let (count, mut total, mut next) = (self.shares.len() as f64, 0.0, 1.0);
        let point = |(rank, (share, _)): (u32, &(f64, usize))| {
            total += share;
            let rank = f64::from(rank);
            (rank >= next || rank == count).then(|| {
                next = rank * libm::pow(count, 1.0 / MOST_POINTS);
                (rank, total)
            })
        };
        (1..).zip(&self.shares).filter_map(point).collect()
    }
}
