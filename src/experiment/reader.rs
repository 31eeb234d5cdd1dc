//! Checks a query's values against their declarations, and gathers every problem instead of stopping at one.

use std::fmt;

use super::Query;
use super::settings::MAX_ITEMS;
use crate::setting::{Kind, Number, Setting, Shape};

/// Something wrong with one key of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The key.
    pub key: String,
    /// What is wrong, and what is allowed.
    pub message: String,
}

/// Everything wrong with a link.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problems(pub Vec<Problem>);

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<_> =
            self.0.iter().map(|problem| format!("{}: {}", problem.key, problem.message)).collect();
        out.write_str(&lines.join("\n"))
    }
}

/// One name that a setting can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// As a link spells it.
    pub name: &'static str,
    /// As a reader sees it.
    pub title: &'static str,
}

/// A setting that an experiment uses, with its value. The page's controls and the full link are made of these.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its declaration.
    pub setting: Setting,
    /// Its value in standard spelling, or as typed if it is wrong.
    pub text: String,
    /// The names that it can take.
    pub choices: Vec<Choice>,
}

pub(super) struct Reader<'a> {
    query: &'a Query,
    /// These two choose among defaults.
    pub domain: &'static str,
    pub policy: &'static str,
    /// A study's own defaults, which go before all others.
    pub preset: Query,
    /// Every key that has been asked for.
    pub asked: Vec<&'static str>,
    pub fields: Vec<Field>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            query,
            domain: "",
            policy: "",
            preset: Query::default(),
            asked: Vec::new(),
            fields: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn given(&self, setting: &Setting) -> bool {
        self.query.get(setting.key).is_some()
    }

    pub fn complain(&mut self, key: &str, message: impl Into<String>) {
        self.problems.push(Problem { key: key.into(), message: message.into() });
    }

    pub fn numbers(&mut self, setting: &Setting) -> Option<Vec<Number>> {
        self.items(setting, setting.default_on(self.domain, self.policy), |item| number(item, setting.kind))
    }

    pub fn number(&mut self, setting: &Setting) -> Option<Number> {
        self.number_or(setting, setting.default_on(self.domain, self.policy))
    }

    pub fn number_or(&mut self, setting: &Setting, default: &str) -> Option<Number> {
        Some(self.items(setting, default, |item| number(item, setting.kind))?[0])
    }

    pub fn names(
        &mut self,
        setting: &Setting,
        default: &str,
        choices: &[Choice],
    ) -> Option<Vec<&'static str>> {
        let names = self.items(setting, default, |item| name(item, choices));
        self.fields.last_mut()?.choices = choices.to_vec();
        names
    }

    /// Reads a setting's items with `parse`, and records its field.
    pub fn items<T: PartialEq + fmt::Display>(
        &mut self,
        setting: &Setting,
        default: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<Vec<T>> {
        let mut values = self.query.pairs().filter(|(key, _)| *key == setting.key).map(|(_, value)| value);
        let typed = values.next().or(self.preset.get(setting.key)).unwrap_or(default);
        let items = split(typed, setting, &parse).and_then(|items| {
            match values.find(|other| split(other, setting, &parse).as_ref() != Ok(&items)) {
                Some(other) => {
                    Err(format!("It is given twice, as {} and as {}.", quoted(typed), quoted(other)))
                }
                None => Ok(items),
            }
        });
        // Several methods can share a setting.
        if self.asked.contains(&setting.key) {
            return items.ok();
        }
        let text = items.as_ref().map_or(typed.into(), |items| listed(items, ","));
        self.asked.push(setting.key);
        self.fields.push(Field { setting: *setting, text, choices: Vec::new() });
        items.map_err(|message| self.complain(setting.key, message)).ok()
    }

    /// Takes a setting out of the fields, and so out of the full link.
    pub fn forget(&mut self, setting: &Setting) {
        self.fields.retain(|field| field.setting.key != setting.key);
    }
}

fn split<T: PartialEq>(
    text: &str,
    setting: &Setting,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let text = text.to_lowercase();
    let pieces: Vec<_> = text.trim_end_matches(',').split(',').map(str::trim).collect();
    if pieces.len() > MAX_ITEMS {
        return Err(format!("It lists {} items, and the limit is {MAX_ITEMS}.", pieces.len()));
    }
    // 1,000 and 0,05 are single numbers to the people who type them.
    let continues_a_number = |piece: &&str| matches!(piece.as_bytes(), [b'0', b'0'..=b'9', ..]);
    if pieces[1..].iter().any(continues_a_number) {
        return Err(format!(
            "{} is ambiguous. Commas separate items: write numbers as 1000 or 0.05.",
            quoted(&text)
        ));
    }
    if setting.shape == Shape::One && pieces.len() > 1 {
        return Err(format!("{} has a comma, but this takes one value: {}.", quoted(&text), setting.kind));
    }
    let keeps_repeats = setting.shape == Shape::List && matches!(setting.kind, Kind::Real(..));
    let mut items = Vec::new();
    for piece in pieces {
        let item = parse(piece)?;
        if keeps_repeats || !items.contains(&item) {
            items.push(item);
        }
    }
    Ok(items)
}

fn number(text: &str, kind: Kind) -> Result<Number, String> {
    kind.read(text).ok_or_else(|| format!("{} is not {kind}.", quoted(text)))
}

pub(super) fn name(text: &str, choices: &[Choice]) -> Result<&'static str, String> {
    let names = || choices.iter().map(|choice| choice.name);
    let unknown =
        || format!("{} is not one of {}.{}", quoted(text), listed(names(), ", "), suggestion(text, names()));
    names().find(|name| *name == text).ok_or_else(unknown)
}

/// A question that offers the nearest of `known`, if any is near.
pub(super) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed: String = typed.chars().take(40).collect();
    let distance = |name: &str| {
        let bare = name.rsplit('.').next().unwrap_or(name);
        strsim::osa_distance(&typed, name).min(strsim::osa_distance(&typed, bare) + 1)
    };
    let near =
        known.filter(|name| distance(name) <= typed.len().div_ceil(3)).min_by_key(|name| distance(name));
    near.map_or(String::new(), |name| format!(" Did you mean {name}?"))
}

pub(super) fn listed(items: impl IntoIterator<Item = impl fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let cut = if text.chars().count() > SHOWN { "…" } else { "" };
    format!("“{}{cut}”", text.chars().take(SHOWN).flat_map(char::escape_debug).collect::<String>())
}
