//! A study's summary as rows of CSV.

use serde::{Deserialize, Serialize};

use super::results::Row;

/// One method's metric at one checkpoint. `docs/command-line.md` describes the columns.
#[derive(Serialize, Deserialize)]
pub(super) struct StudyRow {
    method: String,
    metric: String,
    checkpoint: u64,
    trials: u32,
    mean: Option<f64>,
    se: Option<f64>,
    #[serde(default)]
    params: String,
    study: String,
    #[serde(default)]
    note: String,
}

impl StudyRow {
    pub fn new(row: Row, study: &str) -> Self {
        let (se, Row { collector: method, estimator: metric, checkpoint, trials, mean, params, note, .. }) =
            (row.standard_error(), row);
        Self { method, metric, checkpoint, trials, mean, se, params, study: study.into(), note }
    }
}

impl From<StudyRow> for Row {
    fn from(
        StudyRow { method, metric, checkpoint, trials, mean, se, params, note, study }: StudyRow,
    ) -> Self {
        let variance = se.map(|se| se * se * f64::from(trials.saturating_sub(1)));
        Self {
            collector: method,
            estimator: metric,
            checkpoint,
            trials,
            mean,
            variance,
            params,
            note,
            study: Some(study),
            unit: "episodes".into(),
            ..Self::default()
        }
    }
}
