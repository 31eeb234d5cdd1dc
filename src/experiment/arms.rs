//! Which collectors run, with which settings, and which estimators score each.

use std::fmt;

use super::Registry;
use super::reader::{Choice, Reader, listed, name};
use super::settings::{COLLECTORS, CURVES, ESTIMATORS, MAX_CURVES};
use crate::collect::CollectorEntry;
use crate::estimate::EstimatorEntry;
use crate::setting::{Shape, Values};

/// One collector with one choice of its settings. Each of its estimators makes a curve from the same data.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The collector.
    pub collector: &'static CollectorEntry,
    /// Its settings.
    pub values: Values,
    /// Those settings, as in a link.
    pub params: Vec<String>,
    /// The estimators that score its data.
    pub estimators: Vec<&'static EstimatorEntry>,
}

#[derive(Clone, Copy)]
struct Pair(&'static CollectorEntry, &'static EstimatorEntry);

impl Pair {
    fn objection(self) -> Option<String> {
        let (collector, estimator) = (self.0.name.to_uppercase(), self.1.name.to_uppercase());
        self.1
            .needs
            .unmet_by(self.0.data)
            .map(|lack| format!("{collector}–{estimator} is not valid: {collector} {lack}."))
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

/// Reads the methods and their settings. `continuous` says whether the domain's actions are.
pub(super) fn read(reader: &mut Reader, registry: &Registry, continuous: bool) -> Option<Vec<Arm>> {
    let pairs = read_pairs(reader, registry);
    let mut collectors: Vec<&'static CollectorEntry> = Vec::new();
    for collector in pairs.iter().flatten().map(|pair| pair.0).chain(registry.collectors.iter().copied()) {
        if collectors.iter().all(|seen| seen.name != collector.name) {
            collectors.push(collector);
        }
    }

    let mut arms = Vec::new();
    for collector in collectors {
        let own = pairs.iter().flatten().filter(|pair| pair.0.name == collector.name);
        let estimators: Vec<_> = own.map(|pair| pair.1).collect();
        let unused = pairs.is_some() && estimators.is_empty();
        let arm = Arm { collector, values: Values::default(), params: Vec::new(), estimators };
        let swept = sweep(reader, arm, unused, continuous);
        arms.extend(swept.into_iter().filter(|arm| !arm.estimators.is_empty()));
    }
    if arms.iter().map(|arm| arm.estimators.len()).sum::<usize>() > MAX_CURVES {
        reader.complain(
            CURVES.key,
            format!("The methods and sweeps make more than {MAX_CURVES} curves, which is the limit."),
        );
    }
    pairs.and(Some(arms))
}

/// One arm for each combination of the collector's swept settings.
fn sweep(reader: &mut Reader, arm: Arm, unused: bool, continuous: bool) -> Vec<Arm> {
    let collector = arm.collector;
    let mut arms = vec![arm];
    for setting in collector.settings {
        let Some(mut items) = reader.numbers(setting) else { continue };
        let idle = unused || setting.continuous_only && !continuous;
        if idle && reader.problems.iter().all(|problem| problem.key != setting.key) {
            reader.forget(setting);
            items.truncate(1);
            if reader.given(setting) {
                let cause = if unused {
                    format!("{} is not run", collector.name.to_uppercase())
                } else {
                    "the actions are discrete".into()
                };
                reader.notes.push(format!("{} has no effect, because {cause}.", setting.key));
            }
        }
        let choices = items.chunks(if setting.shape == Shape::Sweep { 1 } else { items.len() });
        let combinations = arms.iter().flat_map(|arm| {
            choices.clone().map(|choice| {
                let mut arm = arm.clone();
                arm.values.insert(setting, choice.to_vec());
                arm.params.extend((!idle).then(|| format!("{}={}", setting.key, listed(choice, ","))));
                arm
            })
        });
        // One past the limit is enough to refuse the link.
        arms = combinations.take(MAX_CURVES + 1).collect();
    }
    arms
}

fn read_pairs(reader: &mut Reader, registry: &Registry) -> Option<Vec<Pair>> {
    let collectors: Vec<_> =
        registry.collectors.iter().map(|entry| Choice { name: entry.name, title: entry.title }).collect();
    let estimators: Vec<_> =
        registry.estimators.iter().map(|entry| Choice { name: entry.name, title: entry.title }).collect();
    let parse_pair = |text: &str| {
        let (collector, estimator) =
            text.split_once(':').map_or((text, None), |(left, right)| (left, Some(right)));
        let collector = registry.collector(name(collector.trim(), &collectors)?).expect("the name is listed");
        let estimator = name(estimator.map_or(collector.estimator, str::trim), &estimators)?;
        let pair = Pair(collector, registry.estimator(estimator).expect("the name is listed"));
        pair.objection().map_or(Ok(pair), Err)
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
    let objections: Vec<_> = every.clone().filter_map(Pair::objection).collect();
    let pairs: Vec<_> = every.filter(|pair| pair.objection().is_none()).collect();
    if pairs.is_empty() {
        reader.complain(ESTIMATORS.key, format!("No pair is left to run. {}", objections.join(" ")));
        return None;
    }
    reader.notes.extend(objections.iter().map(|objection| format!("{objection} It is left out.")));
    Some(pairs)
}
