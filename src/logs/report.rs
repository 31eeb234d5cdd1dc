//! What a log's estimators found, in words, as CSV and as a figure.

use std::io::Write;

use serde::{Deserialize, Serialize};

use crate::chart::{Axis, Figure, Form, Mark, Series, Style};
use crate::estimate::Estimate;

/// Everything that is said of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// One for each estimator that was asked for.
    pub findings: Vec<Finding>,
    /// Reasons to doubt them.
    pub warnings: Vec<String>,
    /// What was read, and what was assumed.
    pub notes: Vec<String>,
    /// Pairs of a number of episodes and the share of the importance weight that so many of the heaviest hold.
    pub weight_shares: Vec<(f64, f64)>,
}

/// One estimator's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Its name.
    pub estimator: String,
    /// Its estimate, or why it has none.
    pub outcome: Result<Estimate, String>,
    /// Whether it is the value of the policy that made the log, which may not be π.
    pub is_behaviours: bool,
}

impl Finding {
    /// Whose value it is, and why it lacks an estimate or an interval.
    pub fn note(&self) -> String {
        let lack = match &self.outcome {
            Ok(estimate) => estimate.interval.err().map(|reason| format!("no interval: {reason}")),
            Err(reason) => Some(format!("unavailable: {reason}")),
        };
        self.is_behaviours
            .then(|| "the behaviour policy's value".to_owned())
            .into_iter()
            .chain(lack)
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl Report {
    /// Writes a row for each finding. No cell holds text of the log's.
    pub fn write(&self, out: impl Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(["estimator", "estimate", "lower", "upper", "ess", "note"])?;
        for finding in &self.findings {
            let estimate = finding.outcome.as_ref().ok();
            let (lower, upper) =
                estimate.and_then(|estimate| estimate.interval.ok()).map(<(f64, f64)>::from).unzip();
            let effective = estimate.and_then(|estimate| estimate.effective_episodes);
            writer.serialize((
                &finding.estimator,
                estimate.map(|estimate| estimate.value),
                lower,
                upper,
                effective,
                finding.note(),
            ))?;
        }
        Ok(writer.flush()?)
    }

    /// How the weight gathers in the heaviest episodes, beside equal weights.
    pub fn weights_figure(&self) -> Option<Figure> {
        let &(count, _) = self.weight_shares.last().filter(|(count, _)| *count > 1.0)?;
        let series = |label: &str, collector, dashes, share: fn(f64, f64, f64) -> f64| Series {
            label: label.into(),
            style: Style { collector, dashes, ..Style::default() },
            form: Form::Line,
            marks: self
                .weight_shares
                .iter()
                .map(|&(x, own)| Mark { x, y: share(own, x, count), band: None, cautions: Vec::new() })
                .collect(),
        };
        let x = Axis::covering("Heaviest episodes", true, [1.0, count], 0.02);
        let y = Axis::covering("Share of the weight", false, [0.0, 1.0], 0.03);
        Some(Figure::new(
            x,
            y,
            vec![
                series("This log", 0, 0, |own, _, _| own),
                series("Equal weights", Style::GREY, 1, |_, rank, count| rank / count),
            ],
        ))
    }
}
