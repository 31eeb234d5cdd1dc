//! Takes one experiment from its link to its summary, by handing jobs to workers.

use std::collections::VecDeque;
use std::rc::Rc;

use yew::Callback;

use super::browser::{fetch_text, now};
use super::pool::Helper;
use super::protocol::{Reply, Request, Source};
use super::{Shared, address, own, saved};
use crate::experiment::{Experiment, Job, Outline, Plan, PlanError, PolicyChoice, Summary};

/// A link starts by itself only if it should take less than this many seconds.
const UNASKED_SECONDS: f64 = 60.0;
/// Seconds to wait for the browser to optimise the engine: for a forecast that decides that, and for any other.
const PATIENCE: (f64, f64) = (1.5, 0.15);
/// A run that takes longer than this many seconds is saved as it goes, this often.
const LONG_SECONDS: f64 = 15.0;
const SAVE_SECONDS: f64 = 1.0;
/// The length of a batch of jobs, in seconds.
const BATCH_SECONDS: f64 = 0.04;
/// A second batch waits in each worker, so that it never idles while the page draws.
const BATCHES_IN_FLIGHT: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Preparing,
    /// It would take long, and waits to be asked.
    Offered,
    Running,
    Stopped,
    Done,
    Failed(String),
}

/// When a prepared run begins.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// If it should be quick, and from where a long run of this link was left.
    IfQuick,
    /// The visitor pressed Run after a failure: from there too, however long it takes.
    Again,
    /// The visitor pressed Run on a finished one: from the beginning.
    Afresh,
    /// Only its length is wanted.
    Never,
}

pub enum Event {
    Loaded(Result<Source, String>),
    /// From the worker at this place.
    Reply(usize, Reply),
}

struct Lane {
    helper: Helper,
    batches: VecDeque<Vec<Job>>,
}

pub struct Runner {
    pub experiment: Shared<Experiment>,
    pub phase: Phase,
    pub plan: Option<Shared<Plan>>,
    pub summary: Option<Shared<Summary>>,
    on_event: Callback<Event>,
    start: Start,
    /// When the summary was last saved.
    saved_at: f64,
    pub source: Option<Shared<Source>>,
    lanes: Vec<Lane>,
    waiting: VecDeque<Job>,
    /// Work done and the seconds that it took a worker, from the forecast and then from every batch.
    pace: (f64, f64),
}

impl Runner {
    pub fn start(experiment: Shared<Experiment>, start: Start, on_event: Callback<Event>) -> Self {
        let (link, policy, on_load) =
            (experiment.link.to_string(), experiment.policy.clone(), on_event.clone());
        wasm_bindgen_futures::spawn_local(
            async move { on_load.emit(Event::Loaded(load(link, policy).await)) },
        );
        let mut runner = Self {
            experiment,
            phase: Phase::Preparing,
            plan: None,
            summary: None,
            on_event,
            start,
            saved_at: now(),
            source: None,
            lanes: Vec::new(),
            waiting: VecDeque::new(),
            pace: (1.0, 0.0),
        };
        // Workers start up while the policy is fetched, and while the first of them runs the pilot.
        let workers = if start == Start::Never { 1 } else { address::workers() };
        runner.spawn(workers).unwrap_or_else(|message| runner.halt(Phase::Failed(message)));
        runner
    }

    pub fn handle(&mut self, event: Event) {
        if !matches!(self.phase, Phase::Preparing | Phase::Running) {
            return;
        }
        let handled = match event {
            Event::Loaded(loaded) => loaded.map(|source| self.prepare(source)),
            Event::Reply(_, Reply::Prepared(outline, seconds)) => self.begin(outline, seconds),
            Event::Reply(_, Reply::Failed(message)) => Err(message),
            Event::Reply(_, Reply::Log { .. } | Reply::Performed(_)) => Ok(()),
            Event::Reply(_, Reply::Reports(reports)) => {
                if let Some(Shared(summary)) = &mut self.summary {
                    // A job that was stopped half-way repeats its first reports, which the summary turns away.
                    reports.into_iter().for_each(|report| drop(Rc::make_mut(summary).add(report)));
                }
                Ok(())
            }
            Event::Reply(lane, Reply::Finished(seconds)) => {
                self.finish_batch(lane, seconds);
                Ok(())
            }
        };
        handled.unwrap_or_else(|message| self.halt(Phase::Failed(message)));
    }

    pub fn stop(&mut self) {
        let is_complete = self.summary.as_ref().is_some_and(|summary| summary.is_complete());
        self.halt(if is_complete { Phase::Done } else { Phase::Stopped });
    }

    /// Goes on from where it waits, and says whether there was anything to go on with.
    pub fn resume(&mut self) -> bool {
        let resumable = !self.waiting.is_empty();
        if resumable {
            self.run().unwrap_or_else(|message| self.halt(Phase::Failed(message)));
        }
        resumable
    }

    /// The expected seconds until it is done.
    pub fn seconds_left(&self) -> f64 {
        self.summary
            .as_ref()
            .map_or(0.0, |summary| (1.0 - summary.progress()) * self.seconds_in_all(summary.outline()))
    }

    fn seconds_in_all(&self, outline: &Outline) -> f64 {
        let workers = address::workers().min((outline.trials + outline.truth.chunks()) as usize);
        outline.total_work().total() * self.pace.1 / self.pace.0 / workers as f64
    }

    fn save(&mut self) {
        let is_long = |summary: &&Shared<Summary>| {
            summary.progress() > 0.0 && self.seconds_in_all(summary.outline()) > LONG_SECONDS
        };
        if let Some((source, summary)) = self.source.as_ref().zip(self.summary.as_ref().filter(is_long)) {
            saved::save(&source.link, summary);
        }
        self.saved_at = now();
    }

    fn prepare(&mut self, source: Source) {
        self.source = Some(Shared::new(source.clone()));
        let patience = if self.start == Start::IfQuick { PATIENCE.0 } else { PATIENCE.1 };
        self.lanes[0].helper.send(&Request::Prepare(source, patience));
    }

    fn begin(&mut self, outline: Outline, seconds: f64) -> Result<(), String> {
        let Some(source) = &self.source else { return Ok(()) };
        let policy = source.policy(&self.experiment)?.into();
        let restored = matches!(self.start, Start::IfQuick | Start::Again)
            .then(|| saved::restore(&source.link, &outline))
            .flatten();
        let summary = restored.unwrap_or_else(|| Summary::new(outline.clone()));
        self.waiting = summary.jobs_left().into();
        let share = BATCH_SECONDS / seconds.max(BATCH_SECONDS);
        self.pace = (share * outline.total_work().total(), share * seconds);
        self.summary = Some(Shared::new(summary));
        self.plan = Some(Shared::new(Plan { experiment: (*self.experiment).clone(), policy, outline }));
        match self.start {
            _ if self.waiting.is_empty() => self.halt(Phase::Done),
            Start::Again | Start::Afresh => self.run()?,
            Start::IfQuick if self.seconds_left() < UNASKED_SECONDS => self.run()?,
            _ => self.halt(Phase::Offered),
        }
        Ok(())
    }

    fn run(&mut self) -> Result<(), String> {
        let workers = address::workers().min(self.waiting.len());
        self.lanes.truncate(workers);
        self.spawn(workers)?;
        if let (Some(source), Some(plan)) = (&self.source, &self.plan) {
            self.lanes
                .iter()
                .for_each(|lane| lane.helper.send(&Request::Join((**source).clone(), plan.outline.clone())));
        }
        self.phase = Phase::Running;
        (0..BATCHES_IN_FLIGHT).for_each(|_| (0..workers).for_each(|lane| self.send_batch(lane)));
        Ok(())
    }

    fn spawn(&mut self, workers: usize) -> Result<(), String> {
        for place in self.lanes.len()..workers {
            let helper = Helper::spawn(self.on_event.reform(move |reply| Event::Reply(place, reply)))?;
            self.lanes.push(Lane { helper, batches: VecDeque::new() });
        }
        Ok(())
    }

    fn send_batch(&mut self, lane: usize) {
        let Some(plan) = &self.plan else { return };
        let (mut batch, mut room) = (Vec::new(), BATCH_SECONDS * self.pace.0 / self.pace.1.max(1e-9));
        while let Some(job) = (room > 0.0).then(|| self.waiting.pop_front()).flatten() {
            room -= plan.outline.work(job).total();
            batch.push(job);
        }
        if !batch.is_empty() {
            self.lanes[lane].helper.send(&Request::Work(batch.clone()));
            self.lanes[lane].batches.push_back(batch);
        }
    }

    fn finish_batch(&mut self, lane: usize, seconds: f64) {
        let (Some(summary), Some(batch)) =
            (&self.summary, self.lanes.get_mut(lane).and_then(|lane| lane.batches.pop_front()))
        else {
            return;
        };
        self.pace.0 += batch.iter().map(|&job| summary.outline().work(job).total()).sum::<f64>();
        self.pace.1 += seconds;
        if summary.is_complete() {
            self.halt(Phase::Done);
        } else {
            self.send_batch(lane);
            if now() - self.saved_at > SAVE_SECONDS {
                self.save();
            }
        }
    }

    /// Ends every worker, and takes back the jobs that they had not finished.
    fn halt(&mut self, phase: Phase) {
        self.lanes.clear();
        self.waiting = self.summary.as_ref().map(|summary| summary.jobs_left()).unwrap_or_default().into();
        if std::mem::replace(&mut self.phase, phase) == Phase::Running {
            self.save();
        }
    }
}

async fn load(link: String, policy: PolicyChoice) -> Result<Source, String> {
    let policy = match policy {
        PolicyChoice::Bundled(bundled) => Some(fetch_text(&format!("policies/{}", bundled.file())).await?),
        PolicyChoice::File(hash) => Some(own::text(hash).ok_or(PlanError::NoFile(hash).to_string())?),
        _ => None,
    };
    Ok(Source { link, policy })
}
