//! Tries an assignment as a few students would, to find questions that do not test what they mean to.

use std::collections::BTreeSet;

use super::{Ask, Assignment, Attempt, Part, Quantity};
use crate::estimate::{EstimatorEntry, Needs, mc, pdis, pdwis};
use crate::experiment::{Arm, Experiment, Plan, Query, Registry};
use crate::words::duration;

const STUDENTS: [&str; 3] = ["first", "second", "third"];
/// One core does about this many steps of a collector in a second.
const STEPS_PER_SECOND: f64 = 1e6;
/// More work than this, for one student, is too slow to try here, or to mark for a class.
const MOST_STEPS: f64 = 1e7;

/// Warnings about an assignment that has no [problems](Assignment::problems).
pub fn review(assignment: &Assignment, registry: &Registry) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, part) in assignment.parts.iter().enumerate() {
        let attempts = match try_part(part, registry) {
            Ok(attempts) => attempts,
            Err(cause) => {
                warnings.push(format!("Experiment {}: {cause}.", index + 1));
                continue;
            }
        };
        for (number, question) in (assignment.questions_before(index) + 1..).zip(&part.questions) {
            let doubts = question.asks.iter().flat_map(|ask| doubts(ask, &attempts, registry));
            warnings.extend(doubts.map(|doubt| format!("Question {number}: {doubt}.")));
        }
    }
    warnings
}

fn try_part(part: &Part, registry: &Registry) -> Result<Vec<(Plan, Attempt)>, String> {
    let set = part.experiment(registry)?;
    let attempt = |student| {
        let plan = part.plan(&part.link_for(0, &set, student, &Query::default()), registry)?;
        let work = plan.outline.total_work().total();
        if work > MOST_STEPS {
            let time = duration(work / STEPS_PER_SECOND);
            return Err(format!(
                "it takes a core about {time} for each student, and as long again to mark. Lower its trials or its budget"
            ));
        }
        Attempt::run(&plan).map(|attempt| (plan, attempt))
    };
    STUDENTS.into_iter().map(attempt).collect()
}

fn doubts(ask: &Ask, attempts: &[(Plan, Attempt)], registry: &Registry) -> Vec<String> {
    let Some(answers) =
        attempts.iter().map(|(_, attempt)| ask.answer(&attempt.summary)).collect::<Option<Vec<_>>>()
    else {
        return vec!["for some students the results have no such number".into()];
    };
    let mut doubts = Vec::new();
    if answers.iter().all(|&answer| ask.accepts(answer, answers[0])) {
        doubts.push("every student has the same answer".into());
    }
    let passing = attempts
        .iter()
        .zip(answers)
        .flat_map(|((plan, _), right)| passing_rivals(ask, right, plan, registry).unwrap_or_default());
    let passing = Vec::from_iter(passing.collect::<BTreeSet<_>>());
    doubts.extend(
        (!passing.is_empty()).then(|| format!("the answer of {} would pass too", passing.join(", "))),
    );
    doubts
}

/// The other estimators whose answer from the same data is accepted. The plain mean is tried on any data.
fn passing_rivals(ask: &Ask, right: f64, plan: &Plan, registry: &Registry) -> Option<Vec<String>> {
    let curve = &plan.outline.curves[ask.place(&plan.outline.curves)?];
    let arm = plan.experiment.arms.iter().find(|arm| {
        arm.collector.name == curve.collector && arm.params.iter().all(|param| curve.has(param))
    })?;
    let is_rival = |entry: &&EstimatorEntry| {
        let is_quick = entry.reads.is_none() || plan.policy.spaces().is_tabular();
        // Some are the one that is asked for under another name: where every ratio is 1, or an episode is one step.
        let is_same =
            curve.estimator == mc::ENTRY.name && entry.needs == Needs::Ratios && entry.reads.is_none()
                || plan.experiment.task.horizon == 1
                    && [pdis::ENTRY.name, pdwis::ENTRY.name].contains(&entry.name);
        entry.name != curve.estimator
            && !is_same
            && is_quick
            && (entry.name == mc::ENTRY.name || entry.needs.unmet_by(arm.data).is_none())
    };
    if curve.is_diagnostic || matches!(ask.quantity, Quantity::Ess | Quantity::Gain) {
        return None;
    }
    let estimators: Vec<_> = registry.estimators.iter().copied().filter(is_rival).collect();
    let arms = vec![Arm {
        estimators: estimators.iter().copied().map(Into::into).collect(),
        diagnostics: Vec::new(),
        ..arm.clone()
    }];
    let trials = if ask.quantity.is_of_one_trial() { 1 } else { plan.experiment.trials };
    let summary =
        Plan::bundled(Experiment { arms, trials, ..plan.experiment.clone() }).ok()?.summarise().ok()?;
    let passing = estimators
        .iter()
        .enumerate()
        .filter(|(place, _)| ask.value_at(&summary, *place).is_some_and(|value| ask.accepts(value, right)));
    Some(passing.map(|(_, entry)| entry.name.to_uppercase()).collect())
}
