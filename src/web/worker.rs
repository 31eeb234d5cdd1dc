//! A Web Worker: does the jobs that the page sends.

use gloo_events::EventListener;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::browser::now;
use super::protocol::{Reply, Request, Source, decode, encode};
use crate::experiment::{Experiment, Job, Plan, Registry, Run};
use crate::io::log::write_log;
use crate::math::{Purpose, Stream};
use crate::policy::Rollouts;

/// Reports are gathered for this many seconds, so that quick trials do not flood the page.
const REPORT_INTERVAL: f64 = 0.03;
/// Seconds of work in one sample of its speed.
const SAMPLE: f64 = 0.008;
/// The browser speeds code up as it runs, so a forecast above this many seconds is checked by more samples.
const DOUBTFUL: f64 = 30.0;

const NOT_JOINED: &str = "A worker was given work before its experiment.";
const STEPS_PER_ROUND: u64 = 200;
/// A study's speed is sampled on this many episodes, at the most.
const SAMPLE_EPISODES: u64 = 16;

/// Performs the desk's task of some name, given its bytes and any file that came with it.
pub type Serve = fn(&str, &[u8], &JsValue, &Registry) -> Vec<u8>;

/// Serves the page, with the domains and methods of `registry`.
pub fn start(registry: Registry, desk: Option<Serve>) {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Failed(format!("A worker crashed: {panic}")))));
    let mut plan = None;
    let listener = EventListener::new(&scope(), "message", move |event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        match (decode(&message.get(0)), desk) {
            (Request::Task(name, task), Some(perform)) => {
                send(&Reply::Performed(perform(&name, &task, &message.get(1), &registry)))
            }
            (request, _) => {
                serve(request, &mut plan, &registry).unwrap_or_else(|message| send(&Reply::Failed(message)))
            }
        }
    });
    listener.forget();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(reply: &Reply) {
    scope().post_message(&encode(reply)).expect("bytes can always be posted");
}

fn serve(request: Request, plan: &mut Option<Plan>, registry: &Registry) -> Result<(), String> {
    let read = |source: &Source| {
        let experiment =
            Experiment::parse(&source.link, registry).map_err(|problems| problems.to_string())?;
        source.policy(&experiment).map(|policy| (experiment, policy))
    };
    match request {
        Request::Prepare(source, patience) => {
            let (experiment, policy) = read(&source)?;
            let prepared = Plan::new(experiment, policy, true).map_err(|error| error.to_string())?;
            send(&Reply::Prepared(prepared.outline.clone(), forecast(&prepared, patience)));
        }
        Request::Join(source, outline) => {
            let (experiment, policy) = read(&source)?;
            *plan = Some(Plan { experiment, policy: policy.into(), outline });
        }
        Request::Task(name, _) => return Err(format!("This worker cannot {name}.")),
        Request::Work(jobs) => work(plan.as_ref().ok_or(NOT_JOINED)?, &jobs)?,
        Request::Log { arm, trial } => {
            let (plan, mut csv) = (plan.as_ref().ok_or(NOT_JOINED)?, Vec::new());
            let diverged = write_log(plan, &plan.experiment.arms[arm], trial, &mut csv)
                .map_err(|error| error.to_string())?;
            send(&Reply::Log { csv, diverged });
        }
    }
    Ok(())
}

fn work(plan: &Plan, jobs: &[Job]) -> Result<(), String> {
    let started = now();
    let (mut reports, mut sent) = (Vec::new(), started);
    for &job in jobs {
        let done = plan.run(job, |report| {
            reports.push(report);
            if now() - sent > REPORT_INTERVAL {
                send(&Reply::Reports(std::mem::take(&mut reports)));
                sent = now();
            }
        });
        done.map_err(|error| format!("The true value cannot be measured: {error}."))?;
    }
    send(&Reply::Reports(reports));
    send(&Reply::Finished(now() - started));
    Ok(())
}

/// The seconds that one worker would need for the whole experiment.
fn forecast(plan: &Plan, patience: f64) -> f64 {
    let (work, experiment) = (plan.outline.total_work(), &plan.experiment);
    if let Some(study) = &experiment.study {
        let (started, episodes) = (now(), plan.outline.checkpoints[0].min(SAMPLE_EPISODES));
        plan.start_study(study, 0)(episodes);
        return (now() - started) * work.total() / (study.entry.cost)(0, episodes).work;
    }
    let mut runs: Vec<_> = experiment.arms.iter().map(|arm| Run::unscored(plan, arm, 0)).collect();
    let (mut fastest, deadline) = (f64::INFINITY, now() + patience);
    loop {
        let collecting = seconds_per_step(|| {
            runs.iter_mut().for_each(|run| (0..STEPS_PER_ROUND).for_each(|_| _ = run.step()));
            STEPS_PER_ROUND * runs.len() as u64
        });
        let plain = seconds_per_step(|| {
            let stream = |episode| Stream::new(0, 0, episode, Purpose::Pilot);
            let next =
                |played: &Rollouts| (played.steps < STEPS_PER_ROUND).then(|| stream(played.returns.count()));
            Rollouts::play(&experiment.task, &plan.policy, next).map_or(1, |played| played.steps)
        });
        fastest = fastest.min(collecting * work.collecting + plain * work.plain);
        if fastest < DOUBTFUL || now() > deadline {
            return fastest;
        }
    }
}

/// Times `round`, which returns how many steps it took.
fn seconds_per_step(mut round: impl FnMut() -> u64) -> f64 {
    let (started, mut steps) = (now(), 0);
    while steps == 0 || now() - started < SAMPLE {
        steps += round();
    }
    (now() - started) / steps as f64
}
