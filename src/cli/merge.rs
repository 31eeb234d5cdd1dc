//! `rollout-lab merge`.

use std::collections::{BTreeSet, VecDeque};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::Failure;
use super::input::read_text;
use super::output::Output;
use crate::io::shard::Header;

/// Shards of more bytes than this, all told, wait in a temporary file.
const HELD_IN_MEMORY: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The output of `run --shard`, one file for each shard, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// Print every trial's estimates, even if the shards were run without this flag
    #[arg(long)]
    per_trial: bool,
}

pub fn merge(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    // There may be more shards than a process can have open, so all are copied into one file.
    let mut copies = tempfile::spooled_tempfile(HELD_IN_MEMORY);
    let (mut headers, mut turns) = (Vec::new(), VecDeque::new());
    for path in &arguments.shards {
        let (text, mut start, mut lines) = (read_text(path)?, copies.stream_position()?, Vec::new());
        let (first, reports) = text.split_once('\n').unwrap_or((&text, ""));
        headers.push(Header::parse(first).map_err(|error| Failure::in_file(path, error))?);
        copies.write_all(reports.as_bytes())?;
        for (number, line) in (2..).zip(reports.split_inclusive('\n')) {
            lines.extend((!line.trim().is_empty()).then_some((number, start, line.len())));
            start += line.len() as u64;
        }
        turns.push_back((path, lines.into_iter()));
    }
    check_complete(&headers, &arguments.shards)?;

    let run = &headers[0].run;
    let mut output = Output::new(&run.outline, run.per_trial || arguments.per_trial, out);
    // Taking turns keeps the trials nearly in order, so that few wait for an earlier one.
    while let Some((path, mut lines)) = turns.pop_front() {
        let Some((number, start, length)) = lines.next() else { continue };
        let mut line = vec![0; length];
        copies.seek(SeekFrom::Start(start))?;
        copies.read_exact(&mut line)?;
        let damaged = |_| Failure::in_file(path, format!("line {number} is damaged or cut short"));
        output.add(serde_json::from_slice(&line).map_err(damaged)?)?;
        turns.push_back((path, lines));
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
    let (first, mut given) = (&headers[usual], BTreeSet::new());
    for (header, path) in headers.iter().zip(paths) {
        if !is_alike(header, first) {
            return Err(Failure::in_file(
                path,
                format!("it is from another run than {}", paths[usual].display()),
            ));
        }
        if !given.insert(header.shard.index) {
            return Err(Failure::in_file(path, format!("shard {} is given twice", header.shard.index)));
        }
    }
    match (0..first.shard.count).find(|index| !given.contains(index)) {
        Some(index) => Err(Failure::input(format!("shard {index}/{} is missing", first.shard.count))),
        None => Ok(()),
    }
}
