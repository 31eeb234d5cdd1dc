//! Why an estimator cannot score a log.

use super::log::{Clipping, Log};
use crate::env::Space;
use crate::estimate::{EstimatorEntry, Needs};

/// What the log lacks for an estimator, if anything. The plain mean needs nothing, but may not be π's value.
pub fn unmet(log: &Log, entry: &EstimatorEntry) -> Option<String> {
    let has = |role| log.rows.columns.has(role);
    let (weighs, reads) = (entry.needs == Needs::Ratios, entry.reads.is_some());
    let has_one_state = log.context.policy.spaces().observations == Space::Discrete(1);
    let is_one_step = log.context.horizon == 1;
    let lack = match log.clipping {
        _ if weighs && !has("behavior_prob") && !has("behavior_logp") => {
            "it needs the behaviour policy's probabilities, in behavior_prob or behavior_logp"
        }
        _ if weighs && log.log_ratios.is_none() => {
            "it needs π, as a policy file or in target_prob or target_logp"
        }
        _ if reads && !log.has_policy => "it needs π as a policy file",
        Clipping::Suspected(row) if weighs || reads => {
            return Some(format!(
                "the action on line {} seems to have been clipped, and its density is then the wrong weight. Log actions as they were \
                 sampled, or give their bounds, as with --action-bounds=-1,1",
                log.rows.line(row)
            ));
        }
        Clipping::Declared if reads => "it needs the actions as they were sampled, before any clipping",
        _ if entry.fits_model && !has("terminated") && !is_one_step => {
            "it needs the terminated column, to tell an episode's end from a time limit"
        }
        _ if entry.fits_model && !has("next_obs") && !has_one_state && !is_one_step => {
            "it needs the next_obs columns"
        }
        _ => return None,
    };
    Some(lack.into())
}
