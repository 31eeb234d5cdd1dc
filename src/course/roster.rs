//! A class list: one id a line, or a course site's table.

use std::collections::{BTreeMap, BTreeSet};

use super::{Submission, normal_id};
use crate::io::cells::{SEPARATORS, Sheet, tidy_name};

const HEADINGS: [&str; 11] =
    ["id", "ids", "number", "username", "login", "student", "students", "user", "email", "name", "roster"];

/// The ids of a roster, spelt as their hand-ins spell them. They are in the column that most hand-ins are found in.
pub fn read_roster(text: &str, submissions: &[Submission]) -> Result<Vec<String>, String> {
    let sent: BTreeSet<_> =
        submissions.iter().map(|sent| sent.student.as_str()).filter(|id| !id.is_empty()).collect();
    let mut by_core = BTreeMap::new();
    sent.iter()
        .for_each(|id| _ = by_core.entry(core(id)).and_modify(|only| *only = None).or_insert(Some(*id)));
    let sender = |cell: &str| {
        sent.get(normal_id(cell).as_str()).copied().or_else(|| *by_core.get(core(&normal_id(cell)))?)
    };

    let tables: Vec<_> =
        SEPARATORS.into_iter().map(|separator| columns(text, separator)).collect::<Result<_, _>>()?;
    let found =
        |column: &&Vec<String>| column.iter().filter_map(|cell| sender(cell)).collect::<BTreeSet<_>>().len();
    let length = |column: &&Vec<String>| column.iter().map(String::len).sum::<usize>();
    let best =
        tables.iter().flatten().min_by_key(|column| (std::cmp::Reverse(found(column)), length(column)));
    let (column, first) = best
        .and_then(|column| Some((column, column.iter().position(|cell| sender(cell).is_some())?)))
        .ok_or("none of the hand-ins' ids is on the roster")?;

    // A heading stands above every id. Where each id has a digit, so does each cell that is one.
    let has_digit = |cell: &str| cell.contains(|symbol: char| symbol.is_ascii_digit());
    let all_have_digits = sent.iter().all(|id| has_digit(id));
    let is_worded = |cell: &str| {
        cell.ends_with("ID")
            || cell.ends_with("Number")
            || tidy_name(cell).split('_').any(|word| HEADINGS.contains(&word))
    };
    let is_heading = |cell: &String| {
        !cell.is_empty() && !has_digit(cell) && !cell.contains('@') && (all_have_digits || is_worded(cell))
    };
    let ids = column[column[..first].iter().rposition(is_heading).map_or(0, |heading| heading + 1)..].iter();
    let ids: BTreeSet<_> = ids
        .map(|cell| sender(cell).map_or(normal_id(cell), Into::into))
        .filter(|id| !id.is_empty())
        .collect();
    Ok(Vec::from_iter(ids))
}

/// An id without what course sites and spreadsheets add to it or take from it.
fn core(id: &str) -> &str {
    let local = id.split('@').next().unwrap_or(id);
    local.strip_suffix(".0").unwrap_or(local).trim_start_matches(['#', '0'])
}

/// A single row is a column too.
fn columns(text: &str, separator: u8) -> Result<Vec<Vec<String>>, String> {
    let mut columns: Vec<Vec<String>> = Vec::new();
    Sheet::split(text, separator).for_each_row(0, |row, _| {
        columns.resize(columns.len().max(row.len()), Vec::new());
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell.trim().into()));
        Ok(())
    })?;
    Ok(if columns.first().is_some_and(|first| first.len() == 1) { vec![columns.concat()] } else { columns })
}
