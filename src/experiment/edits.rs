//! The link that follows from changing one control.

use super::point::TRIALS_FOR_GAIN;
use super::settings::{
    BUDGET, COLLECTORS, CURVES, DIAGNOSTICS, EARLIER, ENV, EPISODES, ESTIMATORS, GAMMA, HORIZON, METHODS,
    POLICY, SEED, STEPS, STUDY, TRIALS, TRUTH, TRUTH_SE,
};
use super::{Experiment, Query, Reading, Registry, Schedule};
use crate::collect::{balanced, revar};
use crate::estimate::{dr, mb};
use crate::setting::Setting;

/// A critic takes about a second to fit, and a run should start unasked.
const TRIALS_WITH_CRITIC: u32 = 40;

impl Query {
    /// This link with one key changed, or back at its default if `value` is empty, less what the change outdates.
    pub fn edited(&self, key: &str, value: &str, registry: &Registry) -> Self {
        let mut edited = self.clone();
        let is_zero = |count: Option<&str>| matches!(count.map(str::trim), None | Some("" | "0"));
        let of_domain =
            registry.domains.iter().flat_map(|entry| entry.settings).any(|setting| setting.key == key);
        if key == STUDY.key {
            edited.retain(|other| other == SEED.key);
        } else if key == ENV.key {
            // Step sizes and budgets that suit one domain are wrong for another.
            edited.retain(|other| {
                [STUDY, ENV, CURVES, COLLECTORS, ESTIMATORS, DIAGNOSTICS, EARLIER, SEED]
                    .iter()
                    .any(|kept| kept.key == other)
            });
            edited.set(key, value);
            edited.drop_unfit_curves(registry);
        } else if key.starts_with(POLICY.key) {
            edited.retain(|other| {
                !other.starts_with(POLICY.key) && other != TRUTH.key && other != TRUTH_SE.key
            });
        } else if of_domain || [GAMMA, HORIZON].iter().any(|moving| moving.key == key) {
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
            let names = || value.split([',', ':']);
            let of_collectors = registry
                .collectors
                .iter()
                .filter(|entry| names().any(|name| name == entry.name))
                .flat_map(|entry| entry.settings);
            let of_estimators = registry
                .estimators
                .iter()
                .filter(|entry| names().any(|name| name == entry.name))
                .flat_map(|entry| entry.settings);
            let used = of_collectors.chain(of_estimators);
            edited.retain(|other| {
                let is_other = |setting: &Setting| setting.key == other;
                other != COLLECTORS.key
                    && other != ESTIMATORS.key
                    && (used.clone().any(is_other) || !registry.method_settings().any(is_other))
            });
        } else if key == METHODS.key
            && let Some(study) = self.get(STUDY.key).and_then(|name| registry.study(name))
        {
            let owners = |other: &str| {
                study
                    .methods
                    .iter()
                    .filter(|method| method.settings.iter().any(|setting| setting.key == other))
                    .collect::<Vec<_>>()
            };
            edited.retain(|other| {
                owners(other).is_empty()
                    || owners(other).iter().any(|method| value.split(',').any(|name| name == method.name))
            });
        }
        if key.starts_with(POLICY.key) {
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

    /// Takes out the collectors that need a table, if the link does not run with them.
    fn drop_unfit_curves(&mut self, registry: &Registry) {
        if Reading::new(self, registry).experiment.is_ok() {
            return;
        }
        for key in [CURVES.key, COLLECTORS.key] {
            let fits = |item: &&str| {
                item.split(':')
                    .next()
                    .and_then(|name| registry.collector(name))
                    .is_none_or(|entry| !entry.needs_table)
            };
            match self.get(key).map(|list| list.split(',').filter(fits).collect::<Vec<_>>().join(",")) {
                Some(kept) if !kept.is_empty() => self.set(key, &kept),
                _ => self.retain(|other| other != key),
            }
        }
    }
}

impl Experiment {
    /// Each collector and estimator that is paired, once.
    pub fn pairs(&self) -> Vec<(&'static str, &'static str)> {
        let mut pairs = Vec::new();
        for pair in self
            .arms
            .iter()
            .flat_map(|arm| arm.estimators.iter().map(|estimator| (arm.collector.name, estimator.name)))
        {
            pairs.extend((!pairs.contains(&pair)).then_some(pair));
        }
        pairs
    }

    /// The collector and the estimator that need the least data on this kind of domain.
    pub fn best_pair(&self) -> (&'static str, &'static str) {
        if self.task.domain.spaces().is_tabular() {
            (revar::ENTRY.name, mb::ENTRY.name)
        } else {
            (balanced::TWIN_ENTRY.name, dr::CROSS_FITTED_ENTRY.name)
        }
    }

    /// This link with the best pair added, unless it has that.
    pub fn with_best_pair(&self, registry: &Registry) -> Option<Query> {
        let (pairs, best) = (self.pairs(), self.best_pair());
        if pairs.contains(&best) || self.study.is_some() {
            return None;
        }
        let curves: Vec<_> = pairs
            .iter()
            .chain([&best])
            .map(|(collector, estimator)| format!("{collector}:{estimator}"))
            .collect();
        let mut link = self.link.edited(CURVES.key, &curves.join(","), registry);
        if !self.task.domain.spaces().is_tabular() {
            link.set(TRIALS.key, &self.trials.min(TRIALS_WITH_CRITIC).to_string());
        }
        Some(link)
    }

    /// A link for about `share` of this one's work: fewer trials first, down to the fewest that give a gain, and then
    /// shorter ones.
    pub fn preview(&self, share: f64) -> Query {
        let trials =
            (f64::from(self.trials) * share).floor().max(TRIALS_FOR_GAIN.into()).min(self.trials.into());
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
