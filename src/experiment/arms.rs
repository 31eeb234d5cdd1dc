//! Which collectors run, with which settings, and what is measured of each.

use super::reader::{Reader, listed};
use super::settings::{COLLECTORS, CURVES, DIAGNOSTICS, MAX_CURVES};
use super::{Registry, pairs};
use crate::collect::{CollectorEntry, Data};
use crate::env::{Space, Spaces};
use crate::estimate::{EstimatorEntry, Needs};
use crate::setting::{Applies, Shape, Values};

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
    pub estimators: Vec<&'static EstimatorEntry>,
    /// The diagnostics of its data.
    pub diagnostics: Vec<&'static EstimatorEntry>,
}

impl Arm {
    /// Its estimators, then its diagnostics.
    pub fn measures(&self) -> impl Iterator<Item = &'static EstimatorEntry> {
        self.estimators.iter().chain(&self.diagnostics).copied()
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
        let why_idle = |applies| match applies {
            _ if unused => Some(format!("{} is not run", collector.name.to_uppercase())),
            Applies::ToContinuousActions
                if spaces.is_some_and(|spaces| matches!(spaces.actions, Space::Discrete(_))) =>
            {
                Some("the actions are discrete".into())
            }
            Applies::ToEarlierData if !earlier => Some("there is no earlier data".into()),
            _ => None,
        };
        if collector.needs_table
            && !estimators.is_empty()
            && spaces.is_some_and(|spaces| !spaces.is_tabular())
        {
            let key = if reader.given(&CURVES) { CURVES.key } else { COLLECTORS.key };
            reader.complain(
                key,
                format!(
                    "{} needs discrete states and actions, which {} does not have.",
                    collector.name, reader.domain
                ),
            );
        }
        let (data, diagnostics) = (collector.data.after(earlier), diagnostics.clone());
        let arm =
            Arm { collector, values: Values::default(), params: Vec::new(), data, estimators, diagnostics };
        arms.extend(sweep(reader, arm, why_idle).into_iter().filter(|arm| !arm.estimators.is_empty()));
    }
    if arms.iter().flat_map(Arm::measures).count() > MAX_CURVES {
        reader.complain(
            CURVES.key,
            format!("The methods and sweeps make more than {MAX_CURVES} curves, which is the limit."),
        );
    }
    pairs.and(Some(arms))
}

fn read_diagnostics(
    reader: &mut Reader,
    registry: &Registry,
    spaces: Option<Spaces>,
) -> Vec<&'static EstimatorEntry> {
    if !reader.given(&DIAGNOSTICS) {
        return Vec::new();
    }
    let names = reader.names(&DIAGNOSTICS, "", &pairs::choices(&registry.diagnostics)).unwrap_or_default();
    let continuous = spaces.is_some_and(|spaces| matches!(spaces.observations, Space::Continuous(_)));
    let (left_out, kept): (Vec<_>, _) = names
        .iter()
        .filter_map(|name| registry.diagnostic(name))
        .partition(|entry| entry.needs == Needs::Tabular && continuous);
    reader.notes.extend(
        left_out
            .iter()
            .map(|entry| format!("The diagnostic {} needs a tabular domain. It is left out.", entry.name)),
    );
    kept
}

/// One arm for each combination of the collector's swept settings.
fn sweep(reader: &mut Reader, arm: Arm, why_idle: impl Fn(Applies) -> Option<String>) -> Vec<Arm> {
    let collector = arm.collector;
    let mut arms = vec![arm];
    for setting in collector.settings {
        let Some(mut items) = reader.numbers(setting) else { continue };
        let idle = why_idle(setting.applies);
        if let Some(cause) = &idle {
            reader.forget(setting);
            items.truncate(1);
            reader.notes.extend(
                reader.given(setting).then(|| format!("{} has no effect, because {cause}.", setting.key)),
            );
        }
        let choices = items.chunks(if setting.shape == Shape::Sweep { 1 } else { items.len() });
        let combinations = arms.iter().flat_map(|arm| {
            choices.clone().map(|choice| {
                let mut arm = arm.clone();
                arm.values.insert(setting, choice.to_vec());
                arm.params.extend(idle.is_none().then(|| format!("{}={}", setting.key, listed(choice, ","))));
                arm
            })
        });
        // One past the limit is enough to refuse the link.
        arms = combinations.take(MAX_CURVES + 1).collect();
    }
    arms
}
