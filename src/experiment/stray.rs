//! Keys that a link's experiment has no use for.

use super::reader::{Reader, suggestion};
use super::settings::{self, METHODS, STUDY};
use super::{Query, Registry};
use crate::setting::Setting;
use crate::study::StudyEntry;

const MOST_NAMED: usize = 20;

fn of_study(entry: &StudyEntry) -> impl Iterator<Item = &'static Setting> + Clone + use<> {
    entry.methods.iter().flat_map(|method| method.settings)
}

/// Complains of each, once every other key has been read.
pub(super) fn reject(reader: &mut Reader, query: &Query, registry: &Registry) {
    let general = settings::ALL.iter().chain(registry.method_settings());
    let of_domains = registry.domains.iter().flat_map(|entry| entry.settings);
    let mut known = Vec::new();
    for setting in
        general.clone().chain(of_domains).chain(registry.studies.iter().flat_map(|entry| of_study(entry)))
    {
        known.extend((!known.contains(&setting.key)).then_some(setting.key));
    }
    // Where the domain or the study is wrong, their keys were never read.
    let (is_study, is_read) = (reader.given(&STUDY), !reader.domain.is_empty());
    let strays: Vec<_> = query
        .pairs()
        .map(|(key, _)| key)
        .filter(|key| !reader.asked.contains(key))
        .take(MOST_NAMED)
        .collect();
    for key in strays {
        let is_own = |setting: &Setting| setting.key == key;
        let message = if !known.contains(&key) {
            let hint = Some(suggestion(key, known.iter().copied())).filter(|hint| !hint.is_empty());
            format!(
                "There is no such setting.{}",
                hint.unwrap_or_else(|| format!(" The keys are {}.", known.join(", ")))
            )
        } else if !is_read || key.starts_with(settings::POLICY.key) && !reader.problems.is_empty() {
            continue;
        } else if let Some(owner) = registry.domains.iter().find(|entry| entry.settings.iter().any(is_own)) {
            format!("It belongs to env={}, and this link runs {}.", owner.name, reader.domain)
        } else if is_study {
            "This study has no such setting.".into()
        } else if key == METHODS.key {
            "It chooses among a study's methods. Here, give collectors or curves.".into()
        } else if general.clone().any(is_own) {
            continue;
        } else {
            let owner = registry.studies.iter().find(|entry| of_study(entry).any(is_own));
            format!("It belongs to study={}.", owner.map_or("", |entry| entry.name))
        };
        reader.complain(&key.chars().take(40).flat_map(char::escape_debug).collect::<String>(), message);
    }
}
