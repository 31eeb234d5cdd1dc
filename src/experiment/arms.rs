//! Which collectors run, with which settings, and what is measured of each.

use std::ops::Deref;

use super::reader::Reader;
use super::settings::{COLLECTORS, CURVES, DIAGNOSTICS};
use super::sweep::{Situation, Variant};
use super::{Registry, pairs};
use crate::collect::{CollectorEntry, Data};
use crate::env::{Space, Spaces};
use crate::estimate::{EstimatorEntry, Needs};
use crate::setting::Values;

/// One collector with one choice of its settings. Each of its measures makes a curve from the same data.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The collector.
    pub collector: &'static CollectorEntry,
    /// Its settings.
    pub values: Values,
    /// Those settings, as in a link.
    pub params: Vec<String>,
    /// What its data, with any earlier data, is good for.
    pub data: Data,
    /// The estimators that score its data.
    pub estimators: Vec<Measure>,
    /// The diagnostics of its data.
    pub diagnostics: Vec<Measure>,
}

impl Arm {
    /// Its estimators, then its diagnostics.
    pub fn measures(&self) -> impl Iterator<Item = &Measure> {
        self.estimators.iter().chain(&self.diagnostics)
    }
}

/// An estimator or a diagnostic, with one choice of its settings.
#[derive(Clone, Debug)]
pub struct Measure {
    /// Its entry.
    pub entry: &'static EstimatorEntry,
    /// Its settings.
    pub values: Values,
    /// Those settings, as in a link.
    pub params: Vec<String>,
}

impl From<&'static EstimatorEntry> for Measure {
    fn from(entry: &'static EstimatorEntry) -> Self {
        Self { entry, values: Values::defaults(entry.settings), params: Vec::new() }
    }
}

impl Deref for Measure {
    type Target = EstimatorEntry;

    fn deref(&self) -> &EstimatorEntry {
        self.entry
    }
}

/// Reads the methods and their settings. `spaces` are the domain's, unless its own settings are wrong.
pub(super) fn read(
    reader: &mut Reader,
    registry: &Registry,
    spaces: Option<Spaces>,
    earlier: bool,
) -> Option<Vec<Arm>> {
    let pairs = pairs::read(reader, registry, earlier);
    let diagnostics = read_diagnostics(reader, registry, spaces);
    let mut collectors: Vec<&'static CollectorEntry> = Vec::new();
    for collector in pairs.iter().flatten().map(|pair| pair.0) {
        if collectors.iter().all(|seen| seen.name != collector.name) {
            collectors.push(collector);
        }
    }

    let (mut arms, situation) = (Vec::new(), Situation { spaces, earlier });
    for collector in collectors {
        if collector.needs_table && spaces.is_some_and(|spaces| !spaces.is_tabular()) {
            let key = if reader.given(&CURVES) { CURVES.key } else { COLLECTORS.key };
            reader.complain(
                key,
                format!(
                    "{} needs discrete states and actions, which {} does not have.",
                    collector.name, reader.domain
                ),
            );
        }
        let (variants, mut estimators) = (reader.variants(collector.settings, situation), Vec::new());
        for &pairs::Pair(_, entry) in pairs.iter().flatten().filter(|pair| pair.0.name == collector.name) {
            let variants = reader.variants(entry.settings, situation);
            estimators.extend(variants.into_iter().map(|Variant { values, params }| Measure {
                entry,
                values,
                params,
            }));
        }
        arms.extend(variants.into_iter().map(|Variant { values, params }| Arm {
            collector,
            values,
            params,
            data: collector.data.after(earlier),
            estimators: estimators.clone(),
            diagnostics: diagnostics.clone(),
        }));
    }
    let others = registry.collectors.iter().map(|entry| (entry.name, entry.settings));
    for (name, settings) in others.chain(registry.estimators.iter().map(|entry| (entry.name, entry.settings)))
    {
        // While the pairs are wrong, their settings stay in the fields, to be mended.
        if pairs.is_some() {
            reader.pass_over_method(name, settings)
        } else {
            drop(reader.variants(settings, situation))
        }
    }
    pairs.and(Some(arms))
}

fn read_diagnostics(reader: &mut Reader, registry: &Registry, spaces: Option<Spaces>) -> Vec<Measure> {
    if !reader.given(&DIAGNOSTICS) {
        return Vec::new();
    }
    let names = reader.names(&DIAGNOSTICS, "", &pairs::choices(&registry.diagnostics)).unwrap_or_default();
    let continuous = spaces.is_some_and(|spaces| matches!(spaces.observations, Space::Continuous(_)));
    let (left_out, kept): (Vec<&EstimatorEntry>, Vec<_>) = names
        .iter()
        .filter_map(|name| registry.diagnostic(name))
        .partition(|entry| entry.needs == Needs::Tabular && continuous);
    reader.notes.extend(
        left_out
            .iter()
            .map(|entry| format!("The diagnostic {} needs a tabular domain. It is left out.", entry.name)),
    );
    kept.into_iter().map(Measure::from).collect()
}
