//! Reports in, CSV out. `run` and `merge` share this, and so print the same bytes.

use std::io::{self, Stdout};

use super::Failure;
use crate::experiment::{Outline, Report, Summary};
use crate::io::results::write_summary;
use crate::io::trials::TrialWriter;
use crate::words;

pub struct Output {
    pub summary: Summary,
    trials: Option<TrialWriter<Stdout>>,
}

impl Output {
    pub fn new(outline: &Outline, per_trial: bool) -> Self {
        let trials = per_trial.then(|| TrialWriter::new(outline.clone(), io::stdout()));
        Self { summary: Summary::new(outline.clone()), trials }
    }

    pub fn add(&mut self, report: Report) -> Result<(), Failure> {
        let copy = self.trials.as_mut().map(|trials| (trials, report.clone()));
        self.summary.add(report).map_err(Failure::input)?;
        Ok(copy.map_or(Ok(()), |(trials, report)| trials.add(report))?)
    }

    pub fn finish(self) -> Result<(), Failure> {
        let fingerprint = self.summary.fingerprint().expect("every job has reported");
        match self.trials {
            Some(trials) => trials.finish()?,
            None => write_summary(&self.summary, io::stdout().lock())?,
        }
        words::verdict(&self.summary).iter().for_each(|verdict| say!("{verdict}"));
        say!("fingerprint {fingerprint}");
        Ok(())
    }
}
