//! From the arguments to a plan.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Failure;
use crate::experiment::{Experiment, Plan, Registry};
use crate::policy::{MAX_FILE_BYTES, Policy};

/// The arguments that name an experiment.
#[derive(clap::Args)]
pub struct Subject {
    /// A whole URL or only its query, in quotes. `rollout-lab settings` lists the keys
    link: String,
    /// Evaluate this policy file, in place of the link's policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

impl Subject {
    pub fn plan(&self, registry: &Registry) -> Result<Plan, Failure> {
        let experiment = Experiment::parse(&self.link, registry).map_err(Failure::input)?;
        experiment.notes.iter().for_each(|note| eprintln!("note: {note}"));
        let Some(path) = &self.policy else { return Plan::bundled(experiment).map_err(Failure::input) };
        let policy = read_policy(path, &experiment)?;
        Plan::new(experiment, policy, false).map_err(Failure::input)
    }
}

/// Opens a text file, in UTF-8 or in what its byte-order mark says.
pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, Failure> {
    let file = File::open(path).map_err(|error| Failure::in_file(path, error))?;
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file)))
}

/// Reads a whole text file, up to the limit on its size.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let too_large =
        || Failure::in_file(path, format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    // A pipe has no size to check beforehand.
    let text = io::read_to_string(open_text(path)?.take(MAX_FILE_BYTES + 1))
        .map_err(|error| Failure::in_file(path, error))?;
    if text.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(text) }
}

fn read_policy(path: &Path, experiment: &Experiment) -> Result<Policy, Failure> {
    let (policy, domain) =
        Policy::from_json(&read_text(path)?).map_err(|error| Failure::in_file(path, error))?;
    if let Some(domain) = domain.filter(|domain| !domain.eq_ignore_ascii_case(experiment.domain.name)) {
        eprintln!(
            "note: {} was made for env={}, and this link runs {}.",
            path.display(),
            domain.escape_debug(),
            experiment.domain.name
        );
    }
    Ok(policy)
}
