//! One trial's episodes as CSV, a row a step. `docs/files.md` describes the columns.

use std::io::Write;

use crate::experiment::{Arm, Plan, Run};
use crate::policy::Actor;
use crate::setting::Number;

/// Writes every step of an arm's run in a trial, the earlier data first. Returns whether the collector diverged,
/// in which case the log ends at its last step.
pub fn write_log(plan: &Plan, arm: &Arm, trial: u32, out: impl Write) -> csv::Result<bool> {
    let (task, outline, spaces) = (&plan.experiment.task, &plan.outline, plan.policy.spaces());
    let numbered =
        |prefix: &str, count: usize| (0..count).map(|index| format!("{prefix}_{index}")).collect::<Vec<_>>();
    let actions = if spaces.actions.width() == 1 {
        vec!["action".into()]
    } else {
        numbered("action", spaces.actions.width())
    };
    let (has_ratios, has_earlier) = (arm.data.ratios, plan.experiment.earlier > 0);
    let mut header = vec!["episode".to_owned(), "t".into()];
    header.extend(
        numbered("obs", spaces.observations.width()).into_iter().chain(actions).chain(["reward".into()]),
    );
    header.extend(numbered("next_obs", spaces.observations.width()));
    let optional = has_ratios.then_some("behavior_logp").into_iter().chain(has_earlier.then_some("earlier"));
    let rest = ["terminated", "truncated", "target_logp"].into_iter().chain(optional).chain([
        "gamma",
        "horizon",
        "collector",
    ]);
    header.extend(rest.map(Into::into));
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(&header)?;

    let (mut run, mut target, mut episode) = (Run::unscored(plan, arm, trial), Actor::new(&plan.policy), 0.0);
    let (mut diverged, mut cell) = (false, Vec::new());
    while run.is_early() || run.count(outline.unit) < outline.checkpoints[outline.checkpoints.len() - 1] {
        let is_early = f64::from(run.is_early());
        let Ok(target_log) =
            run.step().and_then(|step| Ok(target.at(&step.observation)?.log_probability(&step.action)))
        else {
            diverged = true;
            break;
        };
        let (step, log_ratio) = run.last();
        let moved = step
            .observation
            .iter()
            .chain(&step.action)
            .chain([&step.reward])
            .chain(&step.next_observation)
            .copied();
        let numbers = [episode, step.t.into()].into_iter().chain(moved).chain([
            step.terminated.into(),
            step.truncated.into(),
            target_log,
        ]);
        let optional = has_ratios
            .then(|| target_log - log_ratio.unwrap_or(0.0))
            .into_iter()
            .chain(has_earlier.then_some(is_early));
        for number in numbers.chain(optional).chain([task.gamma, task.horizon.into()]) {
            cell.clear();
            write!(cell, "{}", Number::Real(number))?;
            writer.write_field(&cell)?;
        }
        writer.write_record([arm.collector.name])?;
        episode += f64::from(step.ends_episode());
    }
    writer.flush()?;
    Ok(diverged)
}

/// Roughly how many bytes a trial's log has, at the most.
pub fn log_bytes(plan: &Plan) -> f64 {
    let spaces = plan.policy.spaces();
    let steps = plan.outline.work[plan.outline.work.len() - 1].collecting / plan.experiment.arms.len() as f64;
    steps * (30 + 21 * (2 * spaces.observations.width() + spaces.actions.width() + 3)) as f64
}
