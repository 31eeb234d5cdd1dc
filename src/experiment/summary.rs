//! Reports, folded in order of number into statistics of constant size.

use serde::{Deserialize, Serialize};

use twox_hash::XxHash64;

use super::point::{Cell, Point};
use super::{FloorPlan, InOrder, Job, Outline, Report, Truth};
use crate::estimate::Outcome;
use crate::policy::{Rollouts, Starts};

/// A report that this experiment has no place for, or has had already.
#[derive(Debug, thiserror::Error)]
#[error("a result is repeated, or belongs to another experiment")]
pub struct StrayReport;

/// Every curve at one checkpoint.
#[derive(Clone, Serialize, Deserialize)]
struct Column {
    trials: InOrder<Vec<Outcome>>,
    cells: Vec<Cell>,
    first: Vec<Outcome>,
    hash: u64,
}

/// The results so far.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    outline: Outline,
    columns: Vec<Column>,
    chunks: InOrder<Rollouts>,
    rollouts: Rollouts,
    floor_chunks: InOrder<Starts>,
    starts: Starts,
    work_done: f64,
}

impl Summary {
    /// No results yet.
    pub fn new(outline: Outline) -> Self {
        let cells = vec![Cell::default(); outline.curves.len()];
        let column = Column { trials: InOrder::default(), cells, first: Vec::new(), hash: 0 };
        let columns = vec![column; outline.checkpoints.len()];
        Self {
            outline,
            columns,
            chunks: InOrder::default(),
            rollouts: Rollouts::default(),
            floor_chunks: InOrder::default(),
            starts: Starts::default(),
            work_done: 0.0,
        }
    }

    /// Takes a report. Any order gives the same bits.
    pub fn add(&mut self, report: Report) -> Result<(), StrayReport> {
        match report {
            Report::Truth { chunk, rollouts } => {
                if chunk >= self.outline.truth.chunks() || !self.chunks.push(chunk, rollouts) {
                    return Err(StrayReport);
                }
                while let Some(next) = self.chunks.pop() {
                    self.rollouts.merge(&next);
                }
                self.work_done += self.outline.work(Job::Truth(chunk)).total();
            }
            Report::Floor { chunk, starts } => {
                if chunk >= self.outline.floor.chunks() || !self.floor_chunks.push(chunk, starts) {
                    return Err(StrayReport);
                }
                while let Some(next) = self.floor_chunks.pop() {
                    self.starts.merge(&next);
                }
                self.work_done += self.outline.work(Job::Floor(chunk)).total();
            }
            Report::Checkpoint { trial, index, outcomes } => {
                let index = index as usize;
                let column = self.columns.get_mut(index).ok_or(StrayReport)?;
                if trial >= self.outline.trials
                    || outcomes.len() != column.cells.len()
                    || !column.trials.push(trial, outcomes)
                {
                    return Err(StrayReport);
                }
                while let Some(outcomes) = column.trials.pop() {
                    for (curve, (cell, outcome)) in column.cells.iter_mut().zip(&outcomes).enumerate() {
                        cell.add(outcome, self.outline.baseline(curve).map(|baseline| &outcomes[baseline]));
                        // No estimate has the bits of a NaN, so those can stand for the reasons.
                        let bits = outcome.map_or_else(
                            |missing| u64::MAX - missing as u64,
                            |estimate| estimate.value.to_bits(),
                        );
                        column.hash = XxHash64::oneshot(column.hash, &bits.to_le_bytes());
                    }
                    if column.first.is_empty() {
                        column.first = outcomes;
                    }
                }
                let before = index.checked_sub(1).map_or(0.0, |before| self.outline.work[before].total());
                self.work_done += self.outline.work[index].total() - before;
            }
        }
        Ok(())
    }

    /// The shape of the results.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.work_done / self.outline.total_work().total()).min(1.0)
    }

    /// How many trials are counted at a checkpoint.
    pub fn trials_at(&self, checkpoint: usize) -> u32 {
        self.columns[checkpoint].trials.taken()
    }

    /// Whether every report has come.
    pub fn is_complete(&self) -> bool {
        self.columns.iter().all(|column| column.trials.taken() == self.outline.trials)
            && self.chunks.taken() == self.outline.truth.chunks()
            && self.floor_chunks.taken() == self.outline.floor.chunks()
    }

    /// The jobs that still have something to report.
    pub fn jobs_left(&self) -> Vec<Job> {
        let is_left = |job: &Job| match *job {
            Job::Trial(trial) => !self.columns.iter().all(|column| column.trials.has(trial)),
            Job::Truth(chunk) => !self.chunks.has(chunk),
            Job::Floor(chunk) => !self.floor_chunks.has(chunk),
        };
        self.outline.jobs().into_iter().filter(is_left).collect()
    }

    /// The true value, as well as it is known so far.
    pub fn truth(&self) -> Option<Truth> {
        self.outline.truth.known().or_else(|| (self.chunks.taken() > 0).then(|| Truth::from(&self.rollouts)))
    }

    /// The least MSE that an unbiased method can reach with so much data, if that is known.
    pub fn floor(&self, checkpoint: u64) -> Option<f64> {
        let of_one_episode = match self.outline.floor {
            FloorPlan::Known(known) => known?,
            FloorPlan::Measured => self
                .starts
                .value_variance()
                .filter(|_| self.floor_chunks.taken() == self.outline.floor.chunks())?,
        };
        Some(of_one_episode / self.outline.episodes_in(checkpoint))
    }

    /// The first trial's outcome for one curve at one checkpoint: what a user with one run would see.
    pub fn first_outcome(&self, curve: usize, checkpoint: usize) -> Option<Outcome> {
        self.columns[checkpoint].first.get(curve).copied()
    }

    /// One curve at one checkpoint.
    pub fn point(&self, curve: usize, checkpoint: usize) -> Point {
        let cells = &self.columns[checkpoint].cells;
        let truth = self.truth().filter(|_| !self.outline.curves[curve].is_diagnostic);
        let baseline = self.outline.baseline(curve).map(|baseline| &cells[baseline]);
        let at = self.outline.checkpoints[checkpoint];
        let unfinished = !self.outline.curves[curve].is_diagnostic
            && self.outline.unfinished_below().is_some_and(|below| at < below);
        cells[curve].point(at, unfinished, truth, baseline)
    }

    /// One curve at every checkpoint.
    pub fn points(&self, curve: usize) -> impl Iterator<Item = Point> {
        (0..self.columns.len()).map(move |checkpoint| self.point(curve, checkpoint))
    }

    /// A short hash of every estimate and of the truth, once all have come.
    pub fn fingerprint(&self) -> Option<String> {
        let truth = self.truth().filter(|_| self.is_complete())?;
        let columns = self.columns.iter().map(|column| column.hash);
        let words = columns.chain([truth.value.to_bits(), truth.standard_error.to_bits()]);
        let hash = XxHash64::oneshot(0, &words.flat_map(u64::to_le_bytes).collect::<Vec<_>>());
        Some(format!("{:04x}-{:04x}-{:04x}", (hash >> 48) as u16, (hash >> 32) as u16, (hash >> 16) as u16))
    }
}
