//! `rollout-lab merge`.

use std::collections::VecDeque;
use std::io::BufRead;
use std::path::PathBuf;

use super::Failure;
use super::input::open_text;
use super::output::Output;
use crate::io::shard::Header;

#[derive(clap::Args)]
pub struct Arguments {
    /// The output of `run --shard`, one file for each shard, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// Print every trial's estimates, even if the shards were run without this flag
    #[arg(long)]
    per_trial: bool,
}

pub fn merge(arguments: &Arguments) -> Result<(), Failure> {
    let (mut headers, mut readers) = (Vec::new(), VecDeque::new());
    for path in &arguments.shards {
        let mut lines = open_text(path)?.lines();
        let first =
            lines.next().transpose().map_err(|error| Failure::in_file(path, error))?.unwrap_or_default();
        headers.push(Header::parse(&first).map_err(|error| Failure::in_file(path, error))?);
        readers.push_back((path, (2..).zip(lines)));
    }
    check_complete(&headers, &arguments.shards)?;

    let run = &headers[0].run;
    let mut output = Output::new(&run.outline, run.per_trial || arguments.per_trial);
    // Taking turns keeps the trials nearly in order, and so memory flat.
    while let Some((path, mut lines)) = readers.pop_front() {
        let Some((number, line)) = lines.next() else { continue };
        let line = line.map_err(|error| Failure::in_file(path, error))?;
        if !line.trim().is_empty() {
            let damaged = |_| Failure::in_file(path, format!("line {number} is damaged or cut short"));
            output.add(serde_json::from_str(&line).map_err(damaged)?)?;
        }
        readers.push_back((path, lines));
    }

    if let Some(job) = output.summary.jobs_left().first()
        && let Some(place) = headers.iter().position(|header| header.shard.holds(*job))
    {
        return Err(Failure::in_file(&arguments.shards[place], "it is cut short"));
    }
    output.finish()
}

fn check_complete(headers: &[Header], paths: &[PathBuf]) -> Result<(), Failure> {
    let is_alike = |a: &Header, b: &Header| a.run == b.run && a.shard.count == b.shard.count;
    // The stray one may be the first.
    let usual = headers.windows(2).position(|pair| is_alike(&pair[0], &pair[1])).unwrap_or(0);
    let first = &headers[usual];
    for (place, (header, path)) in headers.iter().zip(paths).enumerate() {
        if !is_alike(header, first) {
            return Err(Failure::in_file(
                path,
                format!("it is from another run than {}", paths[usual].display()),
            ));
        }
        if headers[..place].iter().any(|earlier| earlier.shard == header.shard) {
            return Err(Failure::in_file(path, format!("shard {} is given twice", header.shard.index)));
        }
    }
    match (0..first.shard.count).find(|&index| headers.iter().all(|header| header.shard.index != index)) {
        Some(index) => Err(Failure::input(format!("shard {index}/{} is missing", first.shard.count))),
        None => Ok(()),
    }
}
