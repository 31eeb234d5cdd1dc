//! What an experiment shows, and what it found.

use super::{counted, curve_labels, grouped, significant};
use crate::experiment::{
    Accuracy, Experiment, Gain, Origin, Outline, Point, Schedule, Summary, TRIALS_FOR_GAIN, Truth,
};
use crate::math::sorted_by;

/// With more curves than this, a verdict names only the best and the worst.
const NAMED_IN_FULL: usize = 4;

/// Two plain sentences on what a link shows.
pub fn introduction(experiment: &Experiment) -> String {
    if let Some(study) = &experiment.study {
        return format!(
            "{}. {} The means are over {}.",
            study.entry.title,
            study.entry.help,
            counted(experiment.trials.into(), "trial")
        );
    }
    let ways = match experiment.arms.len() {
        1 => "One way of collecting data tries".to_owned(),
        count @ 2..=6 => {
            format!("{} ways of collecting data race", ["Two", "Three", "Four", "Five", "Six"][count - 2])
        }
        count => format!("{count} ways of collecting data race"),
    };
    let last = |counts: &[u64]| counts.last().copied().unwrap_or(0);
    let data = match &experiment.schedule {
        Schedule::Budget(budget) => format!("about {}", counted(*budget, "episode")),
        Schedule::Steps(steps) => counted(last(steps), "step"),
        Schedule::Episodes(episodes) => counted(last(episodes), "episode"),
    };
    let earlier = if experiment.earlier > 0 {
        format!(" after {}", counted(experiment.earlier, "off-policy episode"))
    } else {
        String::new()
    };
    format!(
        "{ways} to find one {} policy’s value. A trial gives each {data}{earlier}, and the error is taken over {}.",
        experiment.domain.title,
        counted(experiment.trials.into(), "trial")
    )
}

/// The true value, with where it comes from.
pub fn truth(truth: &Truth) -> String {
    let error = if truth.standard_error > 0.0 {
        format!(" ± {}", significant(truth.standard_error, 2))
    } else {
        String::new()
    };
    let origin = match truth.origin {
        Origin::Exact => "exact".into(),
        Origin::Given => "given in the link".into(),
        Origin::Rollouts(count) => format!("from {} rollouts", grouped(count)),
    };
    format!("{}{error} ({origin})", significant(truth.value, 5))
}

/// Each reason to be careful with a point.
pub fn cautions(point: &Point) -> Vec<String> {
    let all = point.trials + point.missing.values().sum::<u32>();
    let missing = point
        .missing
        .iter()
        .map(|(reason, count)| format!("{reason} in {count} of {}", counted(all.into(), "trial")));
    let flagged = |flag: fn(&Accuracy) -> bool| point.accuracy.as_ref().is_some_and(flag);
    let flags = [
        (point.favours_short_episodes, "so few steps favour short episodes"),
        (
            flagged(|accuracy| accuracy.biased) && !point.favours_short_episodes,
            "biased far beyond its standard error",
        ),
        (
            flagged(|accuracy| accuracy.within_truth_noise),
            "the true value is too uncertain to measure so small an error",
        ),
    ];
    missing.chain(flags.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.into())).collect()
}

/// A gain as a table shows it.
pub fn gain(gain: Gain) -> String {
    match gain {
        Gain::Measured(ratio, [lower, upper]) => {
            format!("{}× ({} to {})", significant(ratio, 3), significant(lower, 3), significant(upper, 3))
        }
        Gain::Deterministic(ratio) => format!("{}× (one deterministic run)", significant(ratio, 3)),
        Gain::Exact => "exact".into(),
        Gain::NoBaseline => "–".into(),
        Gain::TrialsMissing => "none: trials are missing".into(),
        Gain::FewTrials => format!("needs {TRIALS_FOR_GAIN} trials"),
        Gain::TruthTooCoarse => "none: the truth is too uncertain".into(),
    }
}

/// A checkpoint with its unit, such as "800 steps".
pub fn amount_of_data(outline: &Outline, checkpoint: usize) -> String {
    counted(outline.checkpoints[checkpoint], outline.unit.name().trim_end_matches('s'))
}

/// The last checkpoint that any trial has reached.
pub fn furthest_checkpoint(summary: &Summary) -> Option<usize> {
    (0..summary.outline().checkpoints.len()).rfind(|&checkpoint| summary.trials_at(checkpoint) > 0)
}

/// The finding at the furthest checkpoint, in a sentence or a few.
pub fn verdict(summary: &Summary) -> Option<String> {
    let (outline, checkpoint) = (summary.outline(), furthest_checkpoint(summary)?);
    if outline.study.is_some() {
        return super::study::findings(summary);
    }
    summary.truth()?;
    let labels = curve_labels(&outline.curves);
    let scored = labels.iter().enumerate().filter(|(curve, _)| !outline.curves[*curve].is_diagnostic);
    let points: Vec<_> = scored.map(|(curve, label)| (label, summary.point(curve, checkpoint))).collect();
    let complete = points.iter().filter(|(_, point)| point.missing.is_empty());
    let ranked =
        sorted_by(complete.filter_map(|(label, point)| Some((*label, point.accuracy?))), |(_, accuracy)| {
            accuracy.mse
        });

    let (exact, mut clear): (Vec<_>, Vec<_>) = ranked
        .iter()
        .filter(|(_, accuracy)| is_clear(accuracy.gain))
        .partition(|(_, accuracy)| matches!(accuracy.gain, Gain::Exact));
    if clear.len() > NAMED_IN_FULL {
        clear.drain(NAMED_IN_FULL - 2..clear.len() - 1);
    }
    let mut in_steps = outline.has_monte_carlo().then_some(("OS–MC needs ", " the steps"));
    let exact: Vec<_> = exact.iter().map(|(label, _)| label.as_str()).collect();
    let mut findings = Vec::from_iter(said_of(&exact, 2 * NAMED_IN_FULL, "exact"));
    findings
        .extend(clear.iter().filter_map(|(label, accuracy)| finding(label, accuracy.gain, &mut in_steps)));
    let unclear = ranked
        .iter()
        .filter(|(_, accuracy)| matches!(accuracy.gain, Gain::Measured(..)) && !is_clear(accuracy.gain));
    let unclear: Vec<_> = unclear.map(|(label, _)| label.as_str()).collect();
    findings.extend(said_of(&unclear, 2, "not clearly different from OS"));
    if findings.is_empty() {
        findings.push(ranked.first().map_or(
            "no method has an estimate in every trial".into(),
            |(label, accuracy)| {
                let lowest = if ranked.len() > 1 { ", the lowest measured" } else { "" };
                format!("{label} is typically off by {}{lowest}", significant(accuracy.mse.sqrt(), 2))
            },
        ));
    }
    let troubles = points.iter().filter_map(|(label, point)| {
        let (reason, count) = point.missing.iter().next_back().unzip();
        let missing = reason
            .zip(count)
            .map(|(reason, &count)| format!(" {label}: {reason} in {}.", counted(count.into(), "trial")));
        let biased = point.accuracy.filter(|accuracy| accuracy.biased);
        missing
            .or(biased.map(|accuracy| format!(" {label} is biased, by {}.", significant(accuracy.bias, 2))))
    });
    let at = amount_of_data(outline, checkpoint);
    Some(format!("After {at}, {}.{}", findings.join("; "), troubles.take(NAMED_IN_FULL).collect::<String>()))
}

/// "A, B and C are …", with a count in place of more than `most` names.
fn said_of(labels: &[&str], most: usize, what: &str) -> Option<String> {
    Some(match labels.split_last()? {
        (only, []) => format!("{only} is {what}"),
        (last, others) if labels.len() <= most => format!("{} and {last} are {what}", others.join(", ")),
        _ => format!("{} methods are {what}", labels.len()),
    })
}

fn is_clear(gain: Gain) -> bool {
    match gain {
        Gain::Measured(ratio, [lower, upper]) => lower > 1.0 && ratio >= 1.05 || upper < 1.0 && ratio <= 0.95,
        other => matches!(other, Gain::Deterministic(_) | Gain::Exact),
    }
}

/// The error of OS–MC falls as 1/steps, so a gain over it is also a ratio of steps. `in_steps` holds the words that say
/// so, which only the first such finding needs.
fn finding(label: &str, gain: Gain, in_steps: &mut Option<(&str, &str)>) -> Option<String> {
    let (ratio, interval) = match gain {
        Gain::Measured(ratio, interval) => (ratio, Some(interval)),
        Gain::Deterministic(ratio) => (ratio, None),
        _ => return None,
    };
    let shown = |ratio: f64, inverted: bool| significant(if inverted { 1.0 / ratio } else { ratio }, 2);
    let (is_worse, factor) = (ratio < 1.0, shown(ratio, ratio < 1.0));
    let range = interval.map_or("one deterministic run".into(), |ends| {
        format!(
            "{} to {}",
            shown(ends[usize::from(is_worse)], is_worse),
            shown(ends[usize::from(!is_worse)], is_worse)
        )
    });
    Some(match in_steps.as_mut().filter(|_| !is_worse).map(std::mem::take) {
        Some((subject, object)) => format!("{subject}{factor} times{object} ({range}) to match {label}"),
        None => format!(
            "{label} has {factor}× {} error than OS ({range})",
            if is_worse { "more" } else { "less" }
        ),
    })
}
