//! The link that follows from changing one control.

use super::point::TRIALS_FOR_GAIN;
use super::settings::{
    BUDGET, COLLECTORS, CURVES, DIAGNOSTICS, EARLIER, ENV, EPISODES, ESTIMATORS, GAMMA, HORIZON, METHODS,
    POLICY, SEED, STEPS, STUDY, TRIALS, TRUTH, TRUTH_SE,
};
use super::{Experiment, Query, Reading, Registry, Schedule};
use crate::collect::{balanced, revar};
use crate::estimate::{dr, mb};
use crate::setting::{Applies, Setting};

/// A critic takes about a second to fit, and a run should start unasked.
const TRIALS_WITH_CRITIC: u32 = 40;

impl Query {
    /// This link with one key changed, or back at its default if `value` is empty, less what the change outdates.
    pub fn edited(&self, key: &str, value: &str, registry: &Registry) -> Self {
        let (mut edited, is_cleared) = (self.clone(), value.trim().is_empty());
        edited.retain(|other| !self.outdates(key, value, other, registry));
        if is_cleared {
            edited.retain(|other| other != key && (key != TRUTH.key || other != TRUTH_SE.key));
        } else {
            edited.set(key, value);
        }
        if key == ENV.key {
            edited.drop_unfit_curves(registry);
        } else if let Some(curves) = self.get(CURVES.key).filter(|_| self.switches_earlier(key, value)) {
            // Earlier data changes which estimators are valid, so each collector goes back to its default.
            let collectors: Vec<_> = curves.split(',').filter_map(|pair| pair.split(':').next()).collect();
            edited.set(CURVES.key, &collectors.join(","));
        }
        edited
    }

    /// Whether giving `key` this value leaves the key `other` wrong, or without effect.
    fn outdates(&self, key: &str, value: &str, other: &str, registry: &Registry) -> bool {
        let is_truth = is_among(other, &[TRUTH, TRUTH_SE]);
        let of_method = registry.method_settings().find(|setting| setting.key == other);
        if key == STUDY.key {
            other != SEED.key
        } else if key == ENV.key {
            // Step sizes and budgets that suit one domain are wrong for another.
            !is_among(other, &[STUDY, ENV, CURVES, COLLECTORS, ESTIMATORS, DIAGNOSTICS, EARLIER, SEED])
        } else if key.starts_with(POLICY.key) {
            let varies =
                |setting: &Setting| self.get(ENV.key).is_some_and(|name| setting.varies_by_policy(name));
            other.starts_with(POLICY.key) || is_truth || of_method.is_some_and(varies)
        } else if self.switches_earlier(key, value) {
            other == ESTIMATORS.key
                || of_method.is_some_and(|setting| setting.applies == Applies::ToEarlierData)
        } else if key == CURVES.key {
            let collectors = registry.collectors.iter().map(|entry| (entry.name, entry.settings));
            let estimators = registry.estimators.iter().map(|entry| (entry.name, entry.settings));
            is_among(other, &[COLLECTORS, ESTIMATORS])
                || is_orphaned(other, collectors.chain(estimators), value)
        } else if key == METHODS.key {
            let study = self.get(STUDY.key).and_then(|name| registry.study(name));
            let methods = study.map_or(&[][..], |study| study.methods);
            is_orphaned(other, methods.iter().map(|method| (method.name, method.settings)), value)
        } else {
            let of_domain = registry.domains.iter().any(|entry| is_among(key, entry.settings));
            is_truth && (of_domain || is_among(key, &[GAMMA, HORIZON]))
        }
    }

    /// Whether giving `key` this value turns earlier data on or off.
    fn switches_earlier(&self, key: &str, value: &str) -> bool {
        let is_zero = |count: &str| matches!(count.trim(), "" | "0");
        key == EARLIER.key && is_zero(value) != self.get(key).is_none_or(is_zero)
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

fn is_among(key: &str, settings: &[Setting]) -> bool {
    settings.iter().any(|setting| setting.key == key)
}

/// Whether `key` belongs to some of `methods`, and the list `chosen` names none of those.
fn is_orphaned<'a>(key: &str, methods: impl Iterator<Item = (&'a str, &'a [Setting])>, chosen: &str) -> bool {
    let mut owners = methods.filter(|(_, settings)| is_among(key, settings)).peekable();
    owners.peek().is_some() && owners.all(|(owner, _)| chosen.split([',', ':']).all(|name| name != owner))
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
