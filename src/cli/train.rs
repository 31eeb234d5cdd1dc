//! `rollout-lab train`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Failure;
use super::whole::write_whole;
use crate::experiment::{MAX_TRUTH_CHUNKS, Registry, Truth, floor_chunk, truth_chunk};
use crate::policy::bundled::{self, Bundled, Making, Record};
use crate::policy::train::reinforce;
use crate::policy::{Diverged, Policy, Rollouts, Starts};

/// 4,096 starts.
const RECORDED_FLOOR_CHUNKS: u32 = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the policies and their index.json. The bundled ones are in www/policies
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Make only these files, such as lds-hanna.json. The index keeps what is on record of the others
    #[arg(long, value_name = "FILES", value_delimiter = ',')]
    only: Vec<String>,
}

pub fn train(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(unknown) =
        arguments.only.iter().find(|file| bundled::ALL.iter().all(|bundled| bundled.file() != **file))
    {
        let files: Vec<_> = bundled::ALL.iter().map(Bundled::file).collect();
        return Err(Failure::input(format!("--only: {unknown:?} is not one of {}", files.join(", "))));
    }
    fs::create_dir_all(&arguments.out)?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["env", "policy", "updates", "mean_length", "value", "value_se"])?;
    let mut index = Vec::new();
    for bundled in bundled::ALL {
        if !arguments.only.is_empty() && !arguments.only.contains(&bundled.file()) {
            index.push(bundled.record().clone());
            continue;
        }
        let (json, record) = make(bundled, registry)?;
        save(&arguments.out.join(&record.file), &json)?;
        let (length, truth) = (record.rollouts.mean_length(), Truth::from(&record.rollouts));
        table.serialize((
            bundled.domain,
            bundled.name,
            record.updates,
            length,
            truth.value,
            truth.standard_error,
        ))?;
        table.flush()?;
        index.push(record);
    }
    let index = serde_json::to_string_pretty(&index).map_err(io::Error::from)?;
    save(&arguments.out.join("index.json"), &index)
}

fn save(path: &Path, json: &str) -> Result<(), Failure> {
    write_whole(path, |file| Ok(writeln!(file, "{json}")?))
}

fn make(bundled: &Bundled, registry: &Registry) -> Result<(String, Record), Failure> {
    let task = registry.domain(bundled.domain).expect("every bundled policy has its domain").task();
    let (trained, updates) = match bundled.making {
        Making::Trained(recipe) => reinforce(&task, &recipe, bundled::SEED).map_err(Failure::input)?,
        Making::Written(write, _) => (write().into(), 0),
    };
    let json = trained.to_json(Some(bundled.domain));
    // Saving rounds the input's gain into its scale, so the value is measured on what was saved.
    let policy = Arc::new(Policy::from_json(&json).map_err(Failure::input)?.0);
    let rollouts =
        merged(MAX_TRUTH_CHUNKS, |chunk| truth_chunk(&task, &policy, bundled::SEED, chunk), Rollouts::merge)?;
    let starts = merged(
        RECORDED_FLOOR_CHUNKS,
        |chunk| floor_chunk(&task, &policy, bundled::SEED, chunk),
        Starts::merge,
    )?;
    Ok((json, Record { file: bundled.file(), spaces: policy.spaces(), updates, rollouts, starts }))
}

/// Plays chunks on every core, and merges them in order of number.
fn merged<T: Default + Send>(
    count: u32,
    play: impl Fn(u32) -> Result<T, Diverged> + Sync,
    merge: fn(&mut T, &T),
) -> Result<T, Failure> {
    let chunks: Vec<_> =
        (0..count).into_par_iter().map(&play).collect::<Result<_, _>>().map_err(Failure::input)?;
    let mut all = T::default();
    chunks.iter().for_each(|chunk| merge(&mut all, chunk));
    Ok(all)
}
