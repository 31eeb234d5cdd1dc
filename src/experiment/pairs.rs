//! Which estimators score which collectors.

use std::fmt;

use super::Registry;
use super::reader::{Choice, Reader, name};
use super::settings::{COLLECTORS, CURVES, ESTIMATORS};
use crate::collect::CollectorEntry;
use crate::estimate::EstimatorEntry;

#[derive(Clone, Copy)]
pub(super) struct Pair(pub &'static CollectorEntry, pub &'static EstimatorEntry);

impl Pair {
    fn objection(self, earlier: bool) -> Option<String> {
        let (collector, estimator) = (self.0.name.to_uppercase(), self.1.name.to_uppercase());
        let whose = if self.1.needs.unmet_by(self.0.data).is_some() {
            format!("{collector}’s")
        } else {
            "the earlier".into()
        };
        let lack = self.1.needs.unmet_by(self.0.data.after(earlier))?;
        Some(format!("{collector}–{estimator} is not valid: {whose} data {lack}."))
    }
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        (self.0.name, self.1.name) == (other.0.name, other.1.name)
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.0.name, self.1.name)
    }
}

pub(super) fn choices(entries: &[&'static EstimatorEntry]) -> Vec<Choice> {
    entries.iter().map(|entry| Choice { name: entry.name, title: entry.title }).collect()
}

/// `earlier` says whether the trials start from earlier data.
pub(super) fn read(reader: &mut Reader, registry: &Registry, earlier: bool) -> Option<Vec<Pair>> {
    let collectors: Vec<_> =
        registry.collectors.iter().map(|entry| Choice { name: entry.name, title: entry.title }).collect();
    let estimators = choices(&registry.estimators);
    let parse_pair = |text: &str| {
        let (collector, estimator) =
            text.split_once(':').map_or((text, None), |(left, right)| (left, Some(right)));
        let collector = registry.collector(name(collector.trim(), &collectors)?).expect("the name is listed");
        let estimator = name(estimator.map_or(collector.default_estimator(earlier), str::trim), &estimators)?;
        let pair = Pair(collector, registry.estimator(estimator).expect("the name is listed"));
        pair.objection(earlier).map_or(Ok(pair), Err)
    };
    if reader.given(&CURVES) {
        if reader.given(&COLLECTORS) || reader.given(&ESTIMATORS) {
            reader.complain(CURVES.key, "It stands in place of collectors and estimators. Give it, or them.");
        }
        return reader.items(&CURVES, "", parse_pair);
    }

    let chosen = reader.names(&COLLECTORS, COLLECTORS.default, &collectors);
    if !reader.given(&ESTIMATORS) {
        // The full link spells out each pair, so that a changed default cannot change it.
        let default = chosen?.join(",");
        reader.forget(&COLLECTORS);
        return reader.items(&CURVES, &default, parse_pair);
    }
    let (scoring, chosen) = (reader.names(&ESTIMATORS, "", &estimators)?, chosen?);
    let every = chosen.iter().flat_map(|&collector| {
        scoring.iter().filter_map(move |&estimator| {
            Some(Pair(registry.collector(collector)?, registry.estimator(estimator)?))
        })
    });
    let objections: Vec<_> = every.clone().filter_map(|pair| pair.objection(earlier)).collect();
    let pairs: Vec<_> = every.filter(|pair| pair.objection(earlier).is_none()).collect();
    if pairs.is_empty() {
        reader.complain(ESTIMATORS.key, format!("No pair is left to run. {}", objections.join(" ")));
        return None;
    }
    reader.notes.extend(objections.iter().map(|objection| format!("{objection} It is left out.")));
    Some(pairs)
}
