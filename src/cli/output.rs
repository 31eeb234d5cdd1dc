//! Reports in, CSV out. `run` and `merge` share this, and so print the same bytes.

use std::io::Write;

use super::Failure;
use crate::experiment::{Outline, Report, Summary};
use crate::io::results::write_summary;
use crate::io::trials::TrialWriter;
use crate::words;

pub struct Output<'a> {
    pub summary: Summary,
    table: Table<'a>,
}

enum Table<'a> {
    Summary(&'a mut dyn Write),
    Trials(Box<TrialWriter<&'a mut dyn Write>>),
}

impl<'a> Output<'a> {
    pub fn new(outline: &Outline, per_trial: bool, out: &'a mut dyn Write) -> Self {
        let table = if per_trial {
            Table::Trials(TrialWriter::new(outline.clone(), out).into())
        } else {
            Table::Summary(out)
        };
        Self { summary: Summary::new(outline.clone()), table }
    }

    pub fn add(&mut self, report: Report) -> Result<(), Failure> {
        let Table::Trials(trials) = &mut self.table else {
            return self.summary.add(report).map_err(Failure::input);
        };
        self.summary.add(report.clone()).map_err(Failure::input)?;
        Ok(trials.add(report)?)
    }

    pub fn finish(self) -> Result<(), Failure> {
        let fingerprint = self
            .summary
            .fingerprint()
            .ok_or_else(|| Failure::input("the results lack a trial or the true value"))?;
        match self.table {
            Table::Summary(out) => write_summary(&self.summary, out)?,
            Table::Trials(trials) => trials.finish()?,
        }
        words::verdict(&self.summary).iter().for_each(|verdict| say!("{verdict}"));
        say!("fingerprint {fingerprint}");
        Ok(())
    }
}
