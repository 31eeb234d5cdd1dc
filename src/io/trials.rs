//! Every trial's estimates as CSV.

use std::collections::BTreeMap;
use std::io::Write;

use serde::Serialize;

use crate::estimate::Outcome;
use crate::experiment::{InOrder, Outline, Report};

#[derive(Serialize)]
struct TrialRow<'a> {
    collector: &'a str,
    params: &'a str,
    estimator: &'a str,
    trial: u32,
    checkpoint: u64,
    estimate: Option<f64>,
    lower: Option<f64>,
    upper: Option<f64>,
    ess: Option<f64>,
    no_interval: Option<String>,
    note: Option<String>,
}

#[derive(Serialize)]
struct StudyTrialRow<'a> {
    method: &'a str,
    metric: &'a str,
    trial: u32,
    checkpoint: u64,
    value: Option<f64>,
    params: &'a str,
    note: Option<String>,
}

/// Writes one row for each trial, curve and checkpoint, trial by trial, as the reports come.
pub struct TrialWriter<W: Write> {
    writer: csv::Writer<W>,
    outline: Outline,
    under_way: BTreeMap<u32, BTreeMap<u32, Vec<Outcome>>>,
    finished: InOrder<Vec<Vec<Outcome>>>,
}

impl<W: Write> TrialWriter<W> {
    /// A writer for the trials of `outline`.
    pub fn new(outline: Outline, out: W) -> Self {
        Self {
            writer: csv::Writer::from_writer(out),
            outline,
            under_way: BTreeMap::new(),
            finished: InOrder::default(),
        }
    }

    /// Takes a report that a summary has accepted, and writes every trial that is then due.
    pub fn add(&mut self, report: Report) -> csv::Result<()> {
        let Report::Checkpoint { trial, index, outcomes } = report else { return Ok(()) };
        let checkpoints = self.under_way.entry(trial).or_default();
        checkpoints.insert(index, outcomes);
        if checkpoints.len() == self.outline.checkpoints.len() {
            self.finished
                .push(trial, self.under_way.remove(&trial).unwrap_or_default().into_values().collect());
        }
        while let Some(checkpoints) = self.finished.pop() {
            self.write_trial(self.finished.taken() - 1, &checkpoints)?;
        }
        Ok(())
    }

    /// Writes out what is buffered.
    pub fn finish(mut self) -> csv::Result<()> {
        Ok(self.writer.flush()?)
    }

    fn write_trial(&mut self, trial: u32, checkpoints: &[Vec<Outcome>]) -> csv::Result<()> {
        for (index, curve) in self.outline.curves.iter().enumerate() {
            for (&checkpoint, outcomes) in self.outline.checkpoints.iter().zip(checkpoints) {
                let estimate = outcomes[index].ok();
                let interval = estimate.and_then(|estimate| estimate.interval.ok());
                let row = TrialRow {
                    collector: &curve.collector,
                    params: &curve.params,
                    estimator: &curve.estimator,
                    trial,
                    checkpoint,
                    estimate: estimate.map(|estimate| estimate.value),
                    lower: interval.map(|[lower, _]| lower),
                    upper: interval.map(|[_, upper]| upper),
                    ess: estimate.and_then(|estimate| estimate.effective_episodes),
                    note: outcomes[index].err().map(|missing| missing.to_string()),
                    no_interval: estimate
                        .and_then(|estimate| estimate.interval.err())
                        .map(|reason| reason.to_string()),
                };
                if self.outline.study.is_some() {
                    let TrialRow {
                        collector: method, estimator: metric, estimate: value, params, note, ..
                    } = row;
                    self.writer.serialize(StudyTrialRow {
                        method,
                        metric,
                        trial,
                        checkpoint,
                        value,
                        params,
                        note,
                    })?;
                } else {
                    self.writer.serialize(row)?;
                }
            }
        }
        Ok(())
    }
}
