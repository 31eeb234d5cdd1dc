//! Estimates from a user's own log, which needs no domain of ours. `docs/your-data.md` describes it.
//!
//! ```text
//! text → Columns → Rows → Episodes → Log, with π's probabilities → the estimators of experiments → Report
//! ```

mod columns;
mod episodes;
mod log;
mod needs;
mod report;
mod rows;
mod scoring;
mod target;
mod warnings;

pub use columns::{ROLES, header_of};
pub use report::{Finding, Report};
use serde::{Deserialize, Serialize};

use self::columns::Columns;
use self::log::Log;
use crate::estimate::EstimatorEntry;
use crate::experiment::Registry;
use crate::policy::Policy;

/// What the user says of a log, beyond what it says itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The discount γ.
    pub gamma: Option<f64>,
    /// The most steps of an episode.
    pub horizon: Option<u32>,
    /// Pairs of our name for a column and the log's.
    pub columns: Vec<(String, String)>,
    /// The ends to which continuous actions were clipped before they were logged.
    pub action_bounds: Option<[f64; 2]>,
}

/// Scores a log by each of `estimators` that its columns allow. Fails if the log is wrong or ambiguous.
pub fn estimate(
    text: &str,
    policy: Option<Policy>,
    options: &Options,
    estimators: &[&'static EstimatorEntry],
    registry: &Registry,
) -> Result<Report, String> {
    let (sheet, columns) = Columns::find(text, &options.columns)?;
    let log = Log::read(&sheet, columns, policy, options, estimators, registry)?;
    let (warnings, lacks_actions) = warnings::of_data(&log);
    let (findings, weights) = (scoring::score(&log, estimators, lacks_actions), warnings::Weights::of(&log));
    Ok(Report {
        findings,
        warnings: warnings
            .into_iter()
            .chain(weights.iter().flat_map(|weights| weights.warnings(&log)))
            .collect(),
        weight_shares: weights.map(|weights| weights.cumulative_shares()).unwrap_or_default(),
        notes: log.notes,
    })
}
