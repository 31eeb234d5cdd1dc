//! The command line. Results go to standard output, and everything else to standard error.

/// A line on standard error. `eprintln!` would abort if that is full or closed, and lose the results.
macro_rules! say {
    ($($words:tt)*) => {
        drop(std::io::Write::write_all(&mut std::io::stderr(), (format!($($words)*) + "\n").as_bytes()))
    };
}

mod collect;
mod estimate;
mod failure;
mod input;
mod mark;
mod merge;
mod output;
mod plot;
mod presets;
mod run;
mod train;
mod whole;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use failure::Failure;

use crate::experiment::Registry;
use crate::words;

const EXAMPLES: &str = "\
Examples:
  rollout-lab run 'env=cartpole&trials=100' > results.csv
  rollout-lab run 'env=gridworld&collectors=os,ros&ros.alpha=10,1000' --per-trial
  rollout-lab plot results.csv > figure.svg";

/// Compare ways of collecting data for policy evaluation.
#[derive(Parser)]
#[command(name = "rollout-lab", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Write the results to this file, which is then whole or absent [default: standard output]
    #[arg(long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a link's experiment, and print its results as CSV
    Run(run::Arguments),
    /// Join the shards of one run, and print what that run would have
    Merge(merge::Arguments),
    /// Print one trial's episodes as a log
    Collect(collect::Arguments),
    /// Estimate a policy's value from a log of your own
    Estimate(estimate::Arguments),
    /// Draw saved results together, as SVG
    Plot(plot::Arguments),
    /// Rerun students' hand-ins, and print their marks as CSV
    Mark(mark::Arguments),
    /// List the links of the thesis's figures and tables
    Presets,
    /// List the keys of a link, with their ranges and defaults
    Settings,
    /// Train the bundled policies afresh, and measure their values
    Train(train::Arguments),
}

/// Runs the program with the domains and methods of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    let Arguments { command, output } = Arguments::parse();
    let done = match output {
        Some(path) => whole::write_whole(&path, |out| command.run(registry, out)),
        None => command.run(registry, &mut io::stdout()),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Command {
    fn run(&self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        match self {
            Self::Run(arguments) => run::run(arguments, registry, out),
            Self::Merge(arguments) => merge::merge(arguments, out),
            Self::Collect(arguments) => collect::collect(arguments, registry, out),
            Self::Estimate(arguments) => estimate::estimate(arguments, registry, out),
            Self::Plot(arguments) => plot::plot(arguments, registry, out),
            Self::Mark(arguments) => mark::mark(arguments, registry, out),
            Self::Presets => presets::presets(registry, out),
            Self::Settings => Ok(out.write_all(words::reference(registry).as_bytes())?),
            Self::Train(arguments) => train::train(arguments, registry, out),
        }
    }
}
