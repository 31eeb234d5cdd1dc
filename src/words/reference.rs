//! The reference of a link's keys, made from their declarations.

use super::{NOT_IN_THESIS, mark};
use crate::experiment::{Registry, settings};
use crate::policy::bundled::Bundled;
use crate::setting::{Kind, Setting, Shape};

/// Markdown tables of every domain, method and key.
pub fn reference(registry: &Registry) -> String {
    let mut lines =
        vec!["| `env` | Task | γ | Horizon | `policy` |".to_owned(), "|---|---|---|---|---|".to_owned()];
    for entry in &registry.domains {
        let policies: Vec<_> = Bundled::of(entry.name).map(|bundled| format!("`{}`", bundled.name)).collect();
        lines.push(format!(
            "| `{}` | {} | {} | {} | {} |",
            entry.name,
            entry.help,
            entry.gamma,
            entry.horizon,
            policies.join(", ")
        ));
    }

    lines.extend(
        ["", "| Collector | Method | Estimators, the default first |", "|---|---|---|"].map(String::from),
    );
    for entry in &registry.collectors {
        let valid =
            registry.estimators.iter().filter(|estimator| estimator.needs.unmet_by(entry.data).is_none());
        let others = valid.map(|estimator| estimator.name).filter(|name| *name != entry.estimator);
        let estimators: Vec<_> =
            [entry.estimator].into_iter().chain(others).map(|name| format!("`{name}`")).collect();
        lines.push(format!(
            "| `{}`{} | {}. {} | {} |",
            entry.name,
            mark(entry.in_thesis),
            entry.title,
            entry.help,
            estimators.join(", ")
        ));
    }

    for (kind, entries) in [("Estimator", &registry.estimators), ("Diagnostic", &registry.diagnostics)] {
        lines.extend([String::new(), format!("| {kind} | What it is |"), "|---|---|".into()]);
        lines.extend(entries.iter().map(|entry| {
            format!("| `{}`{} | {}. {} |", entry.name, mark(entry.in_thesis), entry.title, entry.help)
        }));
    }

    lines.extend(
        [
            "",
            NOT_IN_THESIS,
            "",
            "| `study` | `methods` | Metrics | Each `env`, the default first, with its defaults |",
            "|---|---|---|---|",
        ]
        .map(String::from),
    );
    for entry in &registry.studies {
        let quoted = |names: Vec<&str>| format!("`{}`", names.join("`, `"));
        let domains: Vec<_> =
            entry.domains.iter().map(|(domain, preset)| format!("`{domain}`: `{preset}`")).collect();
        let methods = quoted(entry.methods.iter().map(|method| method.name).collect());
        lines.push(format!(
            "| `{}` | {methods} | {} | {} |",
            entry.name,
            quoted(entry.metrics.iter().map(|metric| metric.name).collect()),
            domains.join("; ")
        ));
    }
    lines.extend(["", "| Key | Meaning | Takes | Default |", "|---|---|---|---|"].map(String::from));
    let of_domains = registry.domains.iter().flat_map(|entry| entry.settings);
    let of_studies =
        registry.studies.iter().flat_map(|entry| entry.methods).flat_map(|method| method.settings);
    for row in
        settings::ALL.iter().chain(of_domains).chain(registry.method_settings()).chain(of_studies).map(row)
    {
        lines.extend((!lines.contains(&row)).then_some(row));
    }
    lines.join("\n") + "\n"
}

fn row(setting: &Setting) -> String {
    let takes = match (setting.shape, setting.kind) {
        (Shape::One, kind) => kind.to_string(),
        (_, Kind::Name) => "a list of names".into(),
        (Shape::List, kind) => format!("a list, each {kind}"),
        (Shape::Sweep, kind) => format!("{kind}; a list is a sweep"),
    };
    let general = match setting.default {
        "" if [settings::POLICY, settings::GAMMA, settings::HORIZON].contains(setting) => "by domain".into(),
        long if long.len() > 40 => format!("{} numbers", long.split(',').count()),
        short => short.to_owned(),
    };
    let special: String =
        setting.by_domain.iter().map(|(domain, default)| format!("; {default} on {domain}")).collect();
    format!("| `{}` | {} | {takes} | {general}{special} |", setting.key, setting.help)
}
