//! `rollout-lab collect`.

use std::io::Write;

use super::Failure;
use super::input::Subject;
use crate::experiment::Registry;
use crate::experiment::settings::MAX_TRIALS;
use crate::io::log::write_log;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Which trial, counting from 0
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..MAX_TRIALS as i64))]
    trial: u32,
}

pub fn collect(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let plan = arguments.subject.plan(registry)?;
    if plan.experiment.study.is_some() {
        return Err(Failure::input(
            "a study has no log. Name a collector in its place, as in collectors=fixed",
        ));
    }
    let [arm] = &plan.experiment.arms[..] else {
        let count = plan.experiment.arms.len();
        return Err(Failure::input(format!(
            "a log holds one collector's data, and this link has {count} collectors or swept settings. Name one, as in collectors=ros"
        )));
    };
    if write_log(&plan, arm, arguments.trial, out)? {
        say!("note: the collector diverged, and the log ends at its last step.");
    }
    Ok(())
}
