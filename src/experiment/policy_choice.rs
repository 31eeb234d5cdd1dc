//! The policy that a link names: one of ours, a table of its own, or a file.

use std::sync::Arc;

use super::reader::{Choice, Reader, listed};
use super::settings::{HASH, LOGITS, MAX_ITEMS, POLICY, PROBABILITIES};
use super::{Query, Registry};
use crate::env::{DomainEntry, Space, Spaces};
use crate::policy::Policy;
use crate::policy::bundled::{self, Bundled, UNIFORM};
use crate::setting::Number;

const TABLE: &str = "table";
const FILE: &str = "file";

/// The policy that a link names.
#[derive(Clone, Debug)]
pub enum PolicyChoice {
    /// A trained one.
    Bundled(&'static Bundled),
    /// Every action equally likely.
    Uniform,
    /// One whose numbers are in the link.
    Table(Arc<Policy>),
    /// The file with this [hash](Policy::hash), and no other.
    File(u64),
    /// The domain has no policy of its own, and needs a file.
    Absent,
}

impl PolicyChoice {
    /// The policy, if the link alone gives it.
    pub fn spelt_out(&self, spaces: Spaces) -> Option<Policy> {
        match self {
            Self::Uniform => bundled::uniform(spaces),
            Self::Table(policy) => Some((**policy).clone()),
            _ => None,
        }
    }
}

/// `spaces` are the domain's, unless its own settings are wrong.
pub(super) fn read(reader: &mut Reader, entry: &DomainEntry, spaces: Option<Spaces>) -> Option<PolicyChoice> {
    let fitting = || {
        Bundled::of(entry.name)
            .filter(|bundled| spaces.is_none_or(|spaces| bundled.record().spaces == spaces))
    };
    let uniform = spaces.is_none_or(Spaces::is_tabular).then_some(UNIFORM);
    let own_keys = [(PROBABILITIES, TABLE), (LOGITS, TABLE), (HASH, FILE)];
    let own: Vec<_> = own_keys.into_iter().filter(|(setting, _)| reader.given(setting)).collect();
    if !own.is_empty() {
        reader.preset.retain(|key| key != POLICY.key);
    }
    let names = own
        .first()
        .map(|(_, name)| *name)
        .into_iter()
        .chain(fitting().map(|bundled| bundled.name))
        .chain(uniform);
    let choices: Vec<_> = names.map(|name| Choice { name, title: name }).collect();
    if choices.is_empty() && !reader.given(&POLICY) {
        return Some(PolicyChoice::Absent);
    }
    let name = reader.names(&POLICY, choices.first().map_or("", |choice| choice.name), &choices)?[0];
    reader.policy = name;
    match own[..] {
        [] => Some(
            fitting()
                .find(|bundled| bundled.name == name)
                .map_or(PolicyChoice::Uniform, PolicyChoice::Bundled),
        ),
        [(HASH, FILE)] if name == FILE => {
            let parse = |text: &str| {
                u64::from_str_radix(text, 16)
                    .map(|hash| format!("{hash:016x}"))
                    .map_err(|_| "It is not a policy's hash.".into())
            };
            u64::from_str_radix(&reader.items(&HASH, "", parse)?[0], 16).ok().map(PolicyChoice::File)
        }
        [(setting, TABLE)] if name == TABLE => {
            let numbers: Vec<_> = reader.numbers(&setting)?.into_iter().map(Number::real).collect();
            let table = table(&numbers, setting == LOGITS, entry.name, spaces?);
            table
                .map(|policy| PolicyChoice::Table(policy.into()))
                .map_err(|cause| reader.complain(setting.key, cause))
                .ok()
        }
        [.., (setting, _)] => {
            reader.complain(setting.key, "The link names another policy too.");
            None
        }
    }
}

fn table(numbers: &[f64], are_logits: bool, domain: &str, spaces: Spaces) -> Result<Policy, String> {
    let (Space::Discrete(states), Space::Discrete(actions)) = (spaces.observations, spaces.actions) else {
        return Err(format!("A table does not fit {domain}, which has {spaces}."));
    };
    if numbers.len() != states * actions {
        return Err(format!(
            "It lists {} numbers, but {domain} has {spaces}, which take {}.",
            numbers.len(),
            states * actions
        ));
    }
    let rows: Vec<_> = numbers.chunks(actions).map(<[f64]>::to_vec).collect();
    if are_logits { Policy::from_logits(&rows) } else { Policy::from_probabilities(&rows) }
        .map_err(|cause| cause + ".")
}

impl Query {
    /// This link with `policy` in it: a small table whole and to the last bit, and any other by its hash.
    pub fn with_policy(&self, policy: &Policy, registry: &Registry) -> Self {
        match policy {
            Policy::Tabular(rows) if policy.parameter_count() <= MAX_ITEMS => {
                let logits = rows.iter().flat_map(|row| row.logits()).copied().map(Number::Real);
                self.edited(LOGITS.key, &listed(logits, ","), registry)
            }
            _ => self.edited(HASH.key, &format!("{:016x}", policy.hash()), registry),
        }
    }
}
