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

/// Reads what [`write_summary`] wrote, with its columns in any order.
pub fn read_rows(text: &str) -> Result<Vec<Row>, String> {
    const NEEDED: [&str; 11] = [
        "collector",
        "params",
        "estimator",
        "checkpoint",
        "trials",
        "mean",
        "variance",
        "mse",
        "mse_se",
        "truth",
        "truth_se",
    ];
    let mut reader =
        csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let header: csv::StringRecord =
        reader.headers().map_err(|error| error.to_string())?.iter().map(str::to_lowercase).collect();
    const OF_STUDY: [&str; 7] = ["method", "metric", "checkpoint", "trials", "mean", "se", "study"];
    let is_study = header.iter().any(|name| name == "metric");
    if let Some(absent) = if is_study { &OF_STUDY[..] } else { &NEEDED }
        .iter()
        .find(|needed| header.iter().all(|name| name != **needed))
    {
        return Err(format!(
            "it has no column named {absent}. It should be the comma-separated output of `run`, without --per-trial"
        ));
    }
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let line = record.position().map_or(0, csv::Position::line);
        if record.len() != header.len() {
            return Err(format!(
                "line {line} has {} cells, and the header has {}",
                record.len(),
                header.len()
            ));
        }
        let row = if is_study {
            record.deserialize::<StudyRow>(Some(&header)).map(Row::from)
        } else {
            record.deserialize(Some(&header))
        };
        let row = row.map_err(|error| {
            let column =
                if let csv::ErrorKind::Deserialize { err, .. } = error.kind() { err.field() } else { None };
            column.map_or(error.to_string(), |column| {
                format!(
                    "line {line}: {} is {:?}, which is not a valid number there",
                    &header[column as usize], &record[column as usize]
                )
            })
        })?;
        let sizes = [row.variance, row.mse, row.mse_se, row.truth_se].map(|size| size.map(f64::sqrt));
        if row.checkpoint == 0
            || !sizes.into_iter().chain([row.mean, row.truth]).flatten().all(f64::is_finite)
        {
            return Err(format!("line {line} holds a number that no run gives"));
        }
        rows.push(row);
    }
    if rows.is_empty() { Err("it has no rows".into()) } else { Ok(rows) }
}
