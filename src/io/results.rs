//! A summary as rows of CSV, in full precision and raw reward units. A number that does not exist is an empty cell.

use std::io::Write;

use serde::{Deserialize, Serialize};

use super::study::StudyRow;
use crate::experiment::{Curve, Gain, Summary};
use crate::words;

const EXACT: &str = "exact";
const DETERMINISTIC: &str = "one deterministic run";

/// One curve at one checkpoint. `docs/command-line.md` describes the columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the columns")]
pub struct Row {
    pub collector: String,
    pub params: String,
    pub estimator: String,
    pub checkpoint: u64,
    pub trials: u32,
    pub mean: Option<f64>,
    pub bias: Option<f64>,
    pub variance: Option<f64>,
    pub mse: Option<f64>,
    pub mse_se: Option<f64>,
    pub truth: Option<f64>,
    pub truth_se: Option<f64>,
    pub gain: Option<f64>,
    pub gain_lower: Option<f64>,
    pub gain_upper: Option<f64>,
    pub ess: Option<f64>,
    pub floor: Option<f64>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub note: String,
    #[serde(skip)]
    pub study: Option<String>,
}

impl Row {
    /// The curve that it belongs to. A diagnostic has no truth.
    pub fn curve(&self) -> Curve {
        let (collector, params, estimator) =
            (self.collector.clone(), self.params.clone(), self.estimator.clone());
        Curve { collector, params, estimator, is_diagnostic: self.truth.is_none() }
    }

    /// The standard error of its mean, if it has two trials or more.
    pub fn standard_error(&self) -> Option<f64> {
        self.variance
            .filter(|_| self.trials > 1)
            .map(|variance| (variance / f64::from(self.trials - 1)).sqrt())
    }

    /// Whether its error is no more than rounding.
    pub fn is_exact(&self) -> bool {
        self.note.split("; ").any(|part| part == EXACT)
    }

    /// The reasons to be careful with it.
    pub fn cautions(&self) -> Vec<String> {
        self.note
            .split("; ")
            .filter(|part| !["", EXACT, DETERMINISTIC].contains(part))
            .map(Into::into)
            .collect()
    }
}

/// One curve's rows.
pub fn rows(summary: &Summary, index: usize) -> impl Iterator<Item = Row> {
    let curve = &summary.outline().curves[index];
    let truth = summary.truth().filter(|_| !curve.is_diagnostic);
    summary.points(index).map(move |point| {
        let (gain, interval, remark) = match point.accuracy.map(|accuracy| (accuracy.exact, accuracy.gain)) {
            Some((true, _)) => (None, None, Some(EXACT)),
            Some((_, Gain::Measured(gain, interval))) => (Some(gain), Some(interval), None),
            Some((_, Gain::Deterministic(gain))) => (Some(gain), None, Some(DETERMINISTIC)),
            _ => (None, None, None),
        };
        Row {
            collector: curve.collector.clone(),
            params: curve.params.clone(),
            estimator: curve.estimator.clone(),
            checkpoint: point.checkpoint,
            trials: point.trials,
            mean: point.moments.map(|(mean, _)| mean),
            bias: point.accuracy.map(|accuracy| accuracy.bias),
            variance: point.moments.map(|(_, variance)| variance),
            mse: point.accuracy.map(|accuracy| accuracy.mse),
            mse_se: point.accuracy.and_then(|accuracy| accuracy.mse_se),
            truth: truth.map(|truth| truth.value),
            truth_se: truth.map(|truth| truth.standard_error),
            gain,
            gain_lower: interval.map(|[lower, _]| lower),
            gain_upper: interval.map(|[_, upper]| upper),
            ess: point.effective_episodes,
            floor: truth.and(summary.floor(point.checkpoint)),
            study: summary.outline().study.clone(),
            unit: summary.outline().unit.name().into(),
            note: words::cautions(&point)
                .into_iter()
                .chain(remark.map(Into::into))
                .collect::<Vec<_>>()
                .join("; "),
        }
    })
}

/// Writes one row for each curve and checkpoint.
pub fn write_summary(summary: &Summary, out: impl Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    (0..summary.outline().curves.len()).flat_map(|curve| rows(summary, curve)).try_for_each(|row| {
        match &summary.outline().study {
            Some(study) => writer.serialize(StudyRow::new(row, study)),
            None => writer.serialize(row),
        }
    })?;
    Ok(writer.flush()?)
}
