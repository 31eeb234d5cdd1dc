//! A link's study: which of its methods run, and with which settings.

use super::reader::{Choice, Reader};
use super::settings::{METHODS, STUDY};
use super::sweep::{Situation, Variant};
use super::{Curve, Plan, Registry};
use crate::env::Spaces;
use crate::estimate::Outcome;
use crate::setting::Values;
use crate::study::{Context, Method, StudyEntry};

/// A study as a link sets it.
#[derive(Clone, Debug)]
pub struct Study {
    /// Its entry.
    pub entry: &'static StudyEntry,
    /// What runs.
    pub entrants: Vec<Entrant>,
}

/// One method with one choice of its settings.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// The method.
    pub method: &'static Method,
    /// Its settings.
    pub values: Values,
    params: Vec<String>,
    metrics: Vec<&'static str>,
}

impl Study {
    pub(super) fn curves(&self) -> impl Iterator<Item = Curve> {
        self.entrants.iter().flat_map(|entrant| {
            entrant.metrics.iter().map(|&metric| Curve {
                collector: entrant.method.name.into(),
                params: entrant.params.join("&"),
                estimator: metric.into(),
                is_diagnostic: true,
            })
        })
    }
}

impl Plan {
    /// What a study's method with these settings is given in a trial.
    pub fn study_context(&self, values: &Values, trial: u32) -> Context {
        Context {
            domain: self.experiment.domain.name,
            task: self.experiment.task.clone(),
            policy: self.policy.clone(),
            values: values.clone(),
            seed: self.experiment.seed,
            trial: trial.into(),
            return_scale: self.outline.return_scale(),
            truth: self.outline.truth.known().map_or(f64::NAN, |truth| truth.value),
        }
    }

    /// A trial of a study. Given each checkpoint in turn, it gives an outcome for each curve.
    pub fn start_study(&self, study: &Study, trial: u32) -> impl FnMut(u64) -> Vec<Outcome> + use<> {
        let start = |entrant: &Entrant| {
            ((entrant.method.start)(self.study_context(&entrant.values, trial)), entrant.metrics.len())
        };
        let mut trials: Vec<_> = study.entrants.iter().map(start).collect();
        move |episodes| {
            trials
                .iter_mut()
                .flat_map(|(trial, metrics)| trial(episodes).into_iter().take(*metrics))
                .collect()
        }
    }
}

pub(super) fn read_entry(reader: &mut Reader, registry: &Registry) -> Option<&'static StudyEntry> {
    let choices: Vec<_> =
        registry.studies.iter().map(|entry| Choice { name: entry.name, title: entry.title }).collect();
    registry.study(reader.names(&STUDY, "", &choices)?[0])
}

/// `spaces` are the domain's, unless its own settings are wrong.
pub(super) fn read(reader: &mut Reader, entry: &'static StudyEntry, spaces: Option<Spaces>) -> Option<Study> {
    let metrics = |method: &Method| {
        let has_table = spaces.is_none_or(Spaces::is_tabular);
        Vec::from_iter(
            method
                .metrics
                .iter()
                .copied()
                .filter(|name| entry.metric(name).is_some_and(|metric| has_table || !metric.needs_table)),
        )
    };
    let usable = || entry.methods.iter().filter(|method| !metrics(method).is_empty());
    let choices: Vec<_> = usable().map(|method| Choice { name: method.name, title: method.title }).collect();
    let names =
        reader.names(&METHODS, &Vec::from_iter(usable().map(|method| method.name)).join(","), &choices);

    let mut entrants = Vec::new();
    for method in usable().filter(|method| names.as_ref().is_none_or(|names| names.contains(&method.name))) {
        let variants = reader.variants(method.settings, Situation { spaces, earlier: false });
        entrants.extend(variants.into_iter().map(|Variant { values, params }| Entrant {
            method,
            values,
            params,
            metrics: metrics(method),
        }));
    }
    entry.methods.iter().for_each(|method| reader.pass_over_method(method.name, method.settings));
    names.and(Some(Study { entry, entrants }))
}
