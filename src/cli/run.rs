//! `rollout-lab run`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::Failure;
use super::input::Subject;
use super::output::Output;
use crate::experiment::{Job, Plan, Registry, Report};
use crate::io::shard::{Header, Identity, Shard};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Print every trial's estimates, in place of their summary
    #[arg(long)]
    per_trial: bool,
    /// How many threads to use. It changes no digit [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Do the I-th of N shares of the work, counting from 0, and print what `merge` needs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn run(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let plan = arguments.subject.plan(registry)?;
    let Some(shard) = arguments.shard else {
        let mut output = Output::new(&plan.outline, arguments.per_trial, out);
        execute(&plan, &plan.outline.jobs(), arguments.threads, |report| output.add(report))?;
        return output.finish();
    };

    shard.check_size(&plan.outline).map_err(Failure::input)?;
    let identity = Identity {
        link: plan.experiment.link.to_string(),
        policy: plan.policy.hash(),
        outline: plan.outline.clone(),
        per_trial: arguments.per_trial,
    };
    let mut out = BufWriter::new(out);
    write_line(&mut out, &Header::new(shard, identity))?;

    let jobs: Vec<_> = plan.outline.jobs().into_iter().filter(|&job| shard.holds(job)).collect();
    execute(&plan, &jobs, arguments.threads, |report| write_line(&mut out, &report))?;
    Ok(out.flush()?)
}

fn write_line(out: &mut impl Write, value: &impl serde::Serialize) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// Does `jobs` on a pool of threads, and hands each job's reports to `take` on this one.
fn execute(
    plan: &Plan,
    jobs: &[Job],
    threads: Option<NonZeroUsize>,
    mut take: impl FnMut(Report) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let wanted = threads.map_or(0, |threads| threads.get().min(jobs.len().max(1)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted).build().map_err(Failure::input)?;
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
    let work = |job| plan.outline.work(job).total().ceil() as u64;
    let bar = ProgressBar::new(jobs.iter().copied().map(work).sum())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);

    // The bound holds the pool back when the reader of standard output is slow.
    let (sender, receiver) = mpsc::sync_channel(256);
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            // Bridging hands jobs out in order, so that few results wait for an earlier one.
            let _stopped_early = jobs.iter().par_bridge().try_for_each(|&job| {
                let mut reports = Vec::new();
                let done = plan.run(job, |report| reports.push(report));
                sender.send(done.map(|()| (job, reports))).ok()
            });
        });
        for done in receiver {
            let (job, reports) = done.map_err(Failure::input)?;
            reports.into_iter().try_for_each(&mut take)?;
            bar.inc(work(job));
        }
        Ok(())
    })
}
