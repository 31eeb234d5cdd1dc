//! From the arguments to a plan.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::experiment::{Experiment, Plan, Registry};
use crate::io::cells::{decode, too_large};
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
        experiment.notes.iter().for_each(|note| say!("note: {note}"));
        let Some(path) = &self.policy else { return Plan::bundled(experiment).map_err(Failure::input) };
        let (policy, domain) = read_policy(path)?;
        if let Some(domain) = domain.filter(|domain| !domain.eq_ignore_ascii_case(experiment.domain.name)) {
            say!(
                "note: {} was made for env={}, and this link runs {}.",
                path.display(),
                domain.escape_debug(),
                experiment.domain.name
            );
        }
        Plan::with_file(experiment, policy).map_err(Failure::input)
    }
}

/// Reads a whole file, up to the limit on its size.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let (file, failed) = (File::open(path), |error| Failure::in_file(path, error));
    let (file, size) =
        file.and_then(|file| file.metadata().map(|metadata| (file, metadata.len()))).map_err(failed)?;
    let mut bytes = Vec::new();
    // A pipe has no size to check beforehand.
    if size <= MAX_FILE_BYTES {
        bytes.reserve_exact(size as usize);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
        Err(Failure::in_file(path, too_large()))
    } else {
        Ok(bytes)
    }
}

/// The same as text.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    Ok(decode(&read_bytes(path)?).into())
}

/// A policy, and the domain that its file names.
pub fn read_policy(path: &Path) -> Result<(Policy, Option<String>), Failure> {
    Policy::from_json(&read_text(path)?).map_err(|error| Failure::in_file(path, error))
}
