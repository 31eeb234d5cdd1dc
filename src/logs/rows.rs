//! A log's cells, checked one by one and kept in columns, in the order of the file.

use std::collections::BTreeMap;

use super::ROLES;
use super::columns::Columns;
use crate::io::cells::Sheet;
use crate::io::numbers::{Numbers, flag};

const CONSTANTS: [&str; 3] = ["gamma", "horizon", "collector"];
const FLAGS: [&str; 3] = ["terminated", "truncated", "earlier"];

pub struct Rows<'a> {
    sheet: &'a Sheet<'a>,
    pub columns: Columns,
    /// Each row's place in the text.
    places: Vec<u32>,
    /// Each row's episode, numbered as they first appear.
    pub episodes: Vec<u32>,
    /// Each episode's id.
    pub ids: Vec<String>,
    /// For each role of numbers that the log has, its values row by row.
    values: BTreeMap<&'static str, Vec<f64>>,
    /// The text of each column that is the same on every row.
    constants: BTreeMap<&'static str, String>,
}

/// One role's columns while they are read.
struct Series {
    role: &'static str,
    columns: Vec<usize>,
    is_flag: bool,
    /// A log-probability may be that of a zero.
    least: f64,
    values: Vec<f64>,
}

impl<'a> Rows<'a> {
    pub fn read(sheet: &'a Sheet, columns: Columns) -> Result<Self, String> {
        let numeric = ROLES
            .into_iter()
            .filter(|role| columns.has(role) && *role != "episode" && !CONSTANTS.contains(role));
        let least = |role: &str| if role.ends_with("logp") { f64::NEG_INFINITY } else { f64::MIN };
        let mut series: Vec<_> = numeric
            .map(|role| Series {
                role,
                columns: columns.of(role).to_vec(),
                is_flag: FLAGS.contains(&role),
                least: least(role),
                values: Vec::new(),
            })
            .collect();
        let mut constants: Vec<_> = CONSTANTS
            .into_iter()
            .filter_map(|role| Some((role, *columns.of(role).first()?, None::<String>)))
            .collect();
        let id_column = columns.of("episode").first().copied();
        let (mut numbers, mut episodes, mut places) = (Numbers::default(), Episodes::default(), Vec::new());

        sheet.for_each_row(1, |row, place| {
            sheet.check_width(row, place)?;
            let wrong = |column: usize, wanted: &str| {
                sheet.fault((place, column), &format!("{}, and not {wanted}", described(&row[column])))
            };
            for Series { role, columns, is_flag, least, values } in &mut series {
                let wanted = || match *role {
                    _ if *is_flag => "true or false",
                    "obs" | "action" | "next_obs" => {
                        "a finite number. Some estimators do without it: see --column ignore=NAME"
                    }
                    _ => "a finite number",
                };
                for &column in &*columns {
                    let value = if *is_flag {
                        flag(&row[column])
                    } else {
                        numbers.read(&row[column], (place, column))
                    };
                    let value = value.filter(|value| (*least..=f64::MAX).contains(value));
                    values.push(value.ok_or_else(|| wrong(column, wanted()))?);
                }
            }
            for (_, column, first) in &mut constants {
                let first = first.get_or_insert_with(|| row[*column].trim().into());
                if *first != row[*column] && !is_same_constant(first, row[*column].trim()) {
                    return Err(wrong(*column, &format!("{first:?} as on the first row")));
                }
            }
            match id_column {
                Some(column) => {
                    episodes.push(&row[column]).ok_or_else(|| wrong(column, "an episode's id in full"))?
                }
                None => episodes.push_new(format!("{}", places.len() + 1)),
            }
            places.push(place);
            Ok(())
        })?;
        if let Some((cell, doubt)) = numbers.doubt(sheet.separator) {
            return Err(sheet.fault(cell, doubt));
        }
        if places.is_empty() {
            return Err("it has no rows below its header".into());
        }
        let values = series.into_iter().map(|series| (series.role, series.values)).collect();
        let constants = constants.into_iter().filter_map(|(role, _, text)| Some((role, text?))).collect();
        Ok(Self { sheet, columns, places, episodes: episodes.of_rows, ids: episodes.ids, values, constants })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// A role's values row by row, or none.
    pub fn all(&self, role: &str) -> &[f64] {
        self.values.get(role).map_or(&[], Vec::as_slice)
    }

    /// A way to get a role's values in any row.
    pub fn by_row<'b>(&'b self, role: &str) -> impl Fn(usize) -> &'b [f64] + Copy + use<'b> {
        let (values, width) = (self.all(role), self.columns.of(role).len());
        move |row| &values[row * width..][..width]
    }

    pub fn constant(&self, role: &str) -> Option<&str> {
        self.constants.get(role).map(String::as_str)
    }

    pub fn line(&self, row: usize) -> u64 {
        self.sheet.line_at(self.places[row])
    }

    /// A message that names a row, and the first column of a role.
    pub fn fault(&self, row: usize, role: &str, cause: &str) -> String {
        self.fault_at(row, role, 0, cause)
    }

    pub fn fault_at(&self, row: usize, role: &str, number: usize, cause: &str) -> String {
        self.sheet.fault((self.places[row], self.columns.of(role)[number]), cause)
    }
}

fn described(cell: &str) -> String {
    if cell.trim().is_empty() {
        "it is empty".into()
    } else {
        format!("it is {:?}", cell.chars().take(40).collect::<String>())
    }
}

fn is_same_constant(first: &str, other: &str) -> bool {
    let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    first.eq_ignore_ascii_case(other) || number(first).is_some_and(|first| Some(first) == number(other))
}

/// Numbers episodes by their ids, which stay text: many are too large for a number.
#[derive(Default)]
struct Episodes {
    of_rows: Vec<u32>,
    ids: Vec<String>,
    numbers: BTreeMap<String, u32>,
}

impl Episodes {
    fn push(&mut self, id: &str) -> Option<()> {
        let id = id.trim();
        let whole = id
            .strip_suffix(".0")
            .or(id.strip_suffix(",0"))
            .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()));
        let id = whole.unwrap_or(id);
        let last = self.of_rows.last().filter(|&&last| self.ids[last as usize] == id);
        match last.or_else(|| self.numbers.get(id)) {
            Some(&number) => self.of_rows.push(number),
            None if is_no_id(id) => return None,
            None => {
                self.numbers.insert(id.into(), self.ids.len() as u32);
                self.push_new(id.into());
            }
        }
        Some(())
    }

    fn push_new(&mut self, id: String) {
        self.of_rows.push(self.ids.len() as u32);
        self.ids.push(id);
    }
}

/// A spreadsheet rounds long ids to the likes of 1.23457E+17, which several episodes then share.
fn is_no_id(id: &str) -> bool {
    id.is_empty()
        || id.eq_ignore_ascii_case("nan")
        || id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}
