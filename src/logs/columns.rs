//! Which of a log's columns is which.

use std::collections::BTreeMap;

use crate::io::cells::{Sheet, tidy_name};

/// Our names for columns. `obs`, `action` and `next_obs` may each be several, numbered from `_0`.
pub const ROLES: [&str; 16] = [
    "episode",
    "t",
    "obs",
    "action",
    "reward",
    "next_obs",
    "terminated",
    "truncated",
    "behavior_prob",
    "behavior_logp",
    "target_prob",
    "target_logp",
    "gamma",
    "horizon",
    "collector",
    "earlier",
];
const NUMBERED: [&str; 3] = ["obs", "action", "next_obs"];

/// The places of the columns of each role.
pub struct Columns {
    places: BTreeMap<&'static str, Vec<usize>>,
    /// The names of the others.
    pub unused: Vec<String>,
}

/// The role that a name has, with its number if it has one.
fn role_of(name: &str) -> Option<(&'static str, Option<usize>)> {
    let name = tidy_name(name).replace("behaviour", "behavior");
    let stem = name.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    let number = name[stem.len()..].parse().ok();
    let roles = if number.is_some() { &NUMBERED[..] } else { &ROLES[..] };
    roles.iter().find(|role| **role == stem.trim_end_matches('_')).map(|role| (*role, number))
}

/// The header is the top line with the most of our names or the user's, or else with the most words.
fn find_sheet<'a>(text: &'a str, matches: &[(String, String)]) -> Result<Sheet<'a>, String> {
    let is_known =
        |cell: &&String| role_of(cell).is_some() || matches.iter().any(|(_, theirs)| is_same(theirs, cell));
    let is_word = |cell: &&String| cell.parse::<f64>().is_err() && cell.contains(char::is_alphabetic);
    let score =
        |cells: &[String]| (cells.iter().filter(is_known).count(), cells.iter().filter(is_word).count());
    let sheet = Sheet::find(text, score).filter(|sheet| score(&sheet.header) > (0, 0));
    sheet.ok_or("it has no header row that names its columns".into())
}

fn is_same(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}

/// A log's named columns, each with the role that its name gives it. The start of its text is enough.
pub fn header_of(text: &str) -> Vec<(String, Option<&'static str>)> {
    let header = find_sheet(text, &[]).map(|sheet| sheet.header).unwrap_or_default();
    header
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(|name| (name.clone(), role_of(&name).map(|(role, _)| role)))
        .collect()
}

impl Columns {
    /// `matches` pairs our names with the log's. Its `ignore` takes a column's own role away.
    pub fn find<'a>(text: &'a str, matches: &[(String, String)]) -> Result<(Sheet<'a>, Self), String> {
        let sheet = find_sheet(text, matches)?;
        let listed = || {
            sheet
                .header
                .iter()
                .take(40)
                .map(|name| name.chars().take(40).collect())
                .collect::<Vec<String>>()
                .join(", ")
        };
        let mut roles: Vec<_> = sheet.header.iter().map(|name| role_of(name)).collect();
        let replaced: Vec<_> = matches.iter().filter_map(|(ours, _)| role_of(ours)).collect();
        let is_replaced = |(role, number): (&str, Option<usize>)| {
            replaced.iter().any(|&(other, own)| other == role && (own.is_none() || own == number))
        };
        roles.iter_mut().for_each(|role| _ = role.take_if(|role| is_replaced(*role)));
        for (order, (ours, theirs)) in matches.iter().enumerate() {
            let role = role_of(ours).map(Some).or((ours == "ignore").then_some(None));
            let role =
                role.ok_or_else(|| format!("{ours} is none of our columns, which are {}", ROLES.join(", ")))?;
            let mut named = (0..roles.len()).filter(|&place| is_same(&sheet.header[place], theirs));
            let place = named.next().filter(|_| named.next().is_none());
            let place = place.ok_or_else(|| {
                format!("it does not have exactly one column named {theirs}. Its columns are {}", listed())
            })?;
            let earlier = matches[..order].iter().filter(|(other, _)| other == ours).count();
            roles[place] = role
                .map(|(role, number)| (role, number.or(Some(earlier).filter(|_| NUMBERED.contains(&role)))));
        }

        let mut places = BTreeMap::new();
        for role in ROLES {
            let own = roles.iter().enumerate().filter_map(|(place, own)| {
                own.filter(|own| own.0 == role).map(|own| (own.1.unwrap_or(0), place))
            });
            let mut own: Vec<_> = own.collect();
            own.sort_unstable();
            if let Some(pair) = own.windows(2).find(|pair| pair[1].0 - pair[0].0 != 1) {
                let [first, second] = [0, 1].map(|side| &sheet.header[pair[side].1]);
                let fault = if pair[0].0 == pair[1].0 { "both stand for" } else { "leave a gap in" };
                return Err(format!("the columns {first} and {second} {fault} {role}"));
            }
            places.insert(role, own.into_iter().map(|(_, place)| place).collect::<Vec<_>>());
        }
        if places["reward"].is_empty() {
            return Err(format!(
                "it has no reward column. Say which is that, as with --column reward=NAME. Its columns are {}",
                listed()
            ));
        }
        let is_index = |name: &str| name.is_empty() || name.starts_with("Unnamed: ") || name == "index";
        let unused = sheet.header.iter().zip(&roles).filter(|(name, role)| role.is_none() && !is_index(name));
        let unused = unused.map(|(name, _)| name.clone()).collect();
        Ok((sheet, Self { places, unused }))
    }

    /// The places of a role's columns.
    pub fn of(&self, role: &str) -> &[usize] {
        &self.places[role]
    }

    pub fn has(&self, role: &str) -> bool {
        !self.of(role).is_empty()
    }

    /// Leaves a role's columns unread.
    pub fn skip(&mut self, role: &'static str) {
        self.places.insert(role, Vec::new());
    }
}
