//! The link that follows from changing one control.

use super::settings::{
    BUDGET, COLLECTORS, CURVES, DIAGNOSTICS, EARLIER, ENV, EPISODES, ESTIMATORS, GAMMA, HORIZON, POLICY,
    SEED, STEPS, TRIALS, TRUTH, TRUTH_SE,
};
use super::{Experiment, Query, Registry, Schedule};
use crate::setting::Setting;

/// A preview keeps this many trials, the fewest that give a gain, for as long as it can shorten them instead.
const PREVIEW_TRIALS: f64 = 30.0;

impl Query {
    /// This link with one key changed, or back at its default if `value` is empty, less what the change outdates.
    pub fn edited(&self, key: &str, value: &str, registry: &Registry) -> Self {
        let mut edited = self.clone();
        let is_zero = |count: Option<&str>| matches!(count.map(str::trim), None | Some("" | "0"));
        let of_domain =
            registry.domains.iter().flat_map(|entry| entry.settings).any(|setting| setting.key == key);
        if key == ENV.key {
            // Step sizes and budgets that suit one domain are wrong for another.
            edited.retain(|other| {
                [ENV, CURVES, COLLECTORS, ESTIMATORS, DIAGNOSTICS, EARLIER, SEED]
                    .iter()
                    .any(|kept| kept.key == other)
            });
        } else if of_domain || [POLICY, GAMMA, HORIZON].iter().any(|moving| moving.key == key) {
            edited.retain(|other| other != TRUTH.key && other != TRUTH_SE.key);
        } else if key == EARLIER.key && is_zero(Some(value)) != is_zero(self.get(key)) {
            // Earlier data changes which estimators are valid, so each collector goes back to its default.
            if let Some(curves) = self.get(CURVES.key) {
                edited.set(
                    CURVES.key,
                    &curves
                        .split(',')
                        .filter_map(|pair| pair.split(':').next())
                        .collect::<Vec<_>>()
                        .join(","),
                );
            }
            edited.retain(|other| other != ESTIMATORS.key && !other.ends_with(".earlier"));
        } else if key == CURVES.key {
            let runs = |name: &str| value.split(',').any(|pair| pair.split(':').next() == Some(name));
            let idle = || {
                registry.collectors.iter().filter(|entry| !runs(entry.name)).flat_map(|entry| entry.settings)
            };
            edited.retain(|other| {
                other != COLLECTORS.key
                    && other != ESTIMATORS.key
                    && idle().all(|setting| setting.key != other)
            });
        }
        if key == POLICY.key {
            let varies = |setting: &&Setting| {
                setting.by_domain.iter().any(|(scope, _)| {
                    scope.split_once('/').is_some_and(|(domain, _)| Some(domain) == self.get(ENV.key))
                })
            };
            let by_policy = || registry.collectors.iter().flat_map(|entry| entry.settings).filter(varies);
            edited.retain(|other| by_policy().all(|setting| setting.key != other));
        }
        if value.trim().is_empty() {
            edited.retain(|other| other != key && (key != TRUTH.key || other != TRUTH_SE.key));
        } else {
            edited.set(key, value);
        }
        edited
    }
}

impl Experiment {
    /// A link for about `share` of this one's work: fewer trials first, then shorter ones.
    pub fn preview(&self, share: f64) -> Query {
        let trials = (f64::from(self.trials) * share).floor().max(PREVIEW_TRIALS).min(self.trials.into());
        let length_share = (share * f64::from(self.trials) / trials).min(1.0);
        let shortened = |counts: &[u64]| {
            let most = (counts[counts.len() - 1] as f64 * length_share).max(1.0) as u64;
            let kept: Vec<_> = counts.iter().filter(|&&count| count <= most).map(u64::to_string).collect();
            if kept.is_empty() { most.to_string() } else { kept.join(",") }
        };
        let mut link = self.link.clone();
        link.set(TRIALS.key, &trials.to_string());
        match &self.schedule {
            Schedule::Budget(_) if length_share == 1.0 => {}
            Schedule::Budget(budget) => link.set(
                BUDGET.key,
                &(1u64 << ((*budget as f64 * length_share).max(1.0) as u64).ilog2()).to_string(),
            ),
            Schedule::Steps(steps) => link.set(STEPS.key, &shortened(steps)),
            Schedule::Episodes(episodes) => link.set(EPISODES.key, &shortened(episodes)),
        }
        link
    }
}
