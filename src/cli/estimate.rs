//! `rollout-lab estimate`.

use std::io::Write;
use std::path::PathBuf;

use super::Failure;
use super::input::{read_bytes, read_policy};
use crate::experiment::Registry;
use crate::io::cells::{decode, typed_range};
use crate::logs::{self, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// A CSV file with a row for each step
    log: PathBuf,
    /// The policy to evaluate. Without it, the log's target_prob or target_logp column stands in
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The discount [default: the log's own, or 1]
    #[arg(long, value_name = "G")]
    gamma: Option<f64>,
    /// The most steps of an episode [default: the log's own, or its longest episode]
    #[arg(long, value_name = "H")]
    horizon: Option<u32>,
    /// Only these [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    estimators: Vec<String>,
    /// Which of the log's columns has one of our roles, as in reward=r or obs=x,v. Give it once for each role
    #[arg(long = "column", value_name = "OURS=THEIRS", value_parser = matches)]
    columns: Vec<(String, String)>,
    /// The ends to which actions were clipped before they were logged. There, a probability is that of the whole tail
    #[arg(long, value_name = "LOW,HIGH", value_parser = typed_range, allow_hyphen_values = true)]
    action_bounds: Option<[f64; 2]>,
}

fn matches(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(ours, theirs)| (ours.trim().to_lowercase(), theirs.into()))
        .ok_or("a match is OURS=THEIRS, as in reward=r")
}

pub fn estimate(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let named = arguments.estimators.iter().map(|name| {
        let known = || registry.estimators.iter().map(|entry| entry.name).collect::<Vec<_>>().join(", ");
        registry
            .estimator(&name.trim().to_lowercase())
            .ok_or_else(|| Failure::input(format!("--estimators: {name:?} is not one of {}", known())))
    });
    let estimators = if arguments.estimators.is_empty() {
        registry.estimators.clone()
    } else {
        named.collect::<Result<_, _>>()?
    };
    let policy = arguments.policy.as_deref().map(read_policy).transpose()?.map(|(policy, _)| policy);
    let columns = arguments
        .columns
        .iter()
        .flat_map(|(ours, theirs)| theirs.split(',').map(|theirs| (ours.clone(), theirs.to_owned())));
    let options = Options {
        gamma: arguments.gamma,
        horizon: arguments.horizon,
        columns: columns.collect(),
        action_bounds: arguments.action_bounds,
    };

    let report =
        logs::estimate(&decode(&read_bytes(&arguments.log)?), policy, &options, &estimators, registry);
    let report = report.map_err(|cause| Failure::in_file(&arguments.log, cause))?;
    report.notes.iter().for_each(|note| say!("note: {note}"));
    report.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    let unavailable = report.findings.iter().filter(|finding| finding.outcome.is_err());
    let unavailable: Vec<_> =
        unavailable.map(|finding| format!("{} is {}", finding.estimator, finding.note())).collect();
    if unavailable.len() == report.findings.len() {
        return Err(Failure::input(unavailable.join("\n")));
    }
    unavailable.iter().for_each(|line| say!("note: {line}."));
    Ok(report.write(out)?)
}
