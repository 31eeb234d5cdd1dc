//! What the page's first download can run. It lists every method, but holds the code of only the simplest.

use crate::collect::CollectorEntry;
use crate::estimate::EstimatorEntry;
use crate::experiment::settings::STUDY;
use crate::experiment::{Experiment, Query, Registry, registry};

const LEFT_OUT: &str = "the whole page is loaded for this method";

static COLLECTORS: [CollectorEntry; registry::COLLECTORS.len()] = {
    let (mut entries, mut place) = (registry::COLLECTORS, 0);
    while place < entries.len() {
        if !entries[place].in_thesis {
            entries[place].build = |_, _| unreachable!("{LEFT_OUT}");
        }
        place += 1;
    }
    entries
};
static ESTIMATORS: [EstimatorEntry; registry::ESTIMATORS.len()] = without_readers(registry::ESTIMATORS);
static DIAGNOSTICS: [EstimatorEntry; registry::DIAGNOSTICS.len()] = without_readers(registry::DIAGNOSTICS);

const fn without_readers<const COUNT: usize>(
    mut entries: [EstimatorEntry; COUNT],
) -> [EstimatorEntry; COUNT] {
    let mut place = 0;
    while place < COUNT {
        if entries[place].reads.is_some() {
            entries[place].build = |_, _| unreachable!("{LEFT_OUT}");
        }
        place += 1;
    }
    entries
}

pub fn registry() -> Registry {
    Registry {
        domains: registry::DOMAINS.into(),
        collectors: COLLECTORS.iter().collect(),
        estimators: ESTIMATORS.iter().collect(),
        diagnostics: DIAGNOSTICS.iter().collect(),
        studies: Vec::new(),
    }
}

/// Whether a link needs only what that registry holds.
pub fn can_run(link: &Query, experiment: Option<&Experiment>) -> bool {
    let mut arms = experiment.into_iter().flat_map(|experiment| &experiment.arms);
    link.get(STUDY.key).is_none()
        && arms.all(|arm| arm.collector.in_thesis && arm.measures().all(|entry| entry.reads.is_none()))
}
