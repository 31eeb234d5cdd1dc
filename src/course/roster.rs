//! A class list: one id a line, or a course site's table.

use std::collections::BTreeSet;

use super::{Submission, normal_id};
use crate::io::cells::{Sheet, tidy_name};

/// The words that mark a row as a header, those of a column of ids first.
const HEADINGS: [&str; 14] = [
    "id",
    "studentid",
    "userid",
    "number",
    "matriculation",
    "username",
    "login",
    "student",
    "students",
    "user",
    "email",
    "name",
    "surname",
    "roster",
];

/// The ids of a roster. Where it has several columns, they are in the one that most `submissions` are found in.
pub fn read_roster(text: &str, submissions: &[Submission]) -> Result<Vec<String>, String> {
    let sent: BTreeSet<_> =
        submissions.iter().map(|sent| &sent.student).filter(|id| !id.is_empty()).collect();
    let is_heading = |cell: &String| rank(cell).is_some() && !sent.contains(&normal_id(cell));
    let headings = |cells: &[String]| cells.iter().filter(|cell| is_heading(cell)).count();
    let sheet = Sheet::find(text, |cells| (headings(cells), cells.len())).ok_or("the roster is empty")?;
    let has_header = headings(&sheet.header) > 0;
    let sheet = if has_header { sheet } else { sheet.with_rows_above(text) };

    let mut columns = vec![BTreeSet::new(); sheet.header.len()];
    let Ok(()) = sheet.for_each_row(has_header, |row, _| {
        columns.iter_mut().zip(row).for_each(|(column, cell)| _ = column.insert(normal_id(cell)));
        Ok::<_, std::convert::Infallible>(())
    });
    let fit = |(place, column): &(usize, BTreeSet<String>)| {
        let found = column.iter().filter(|id| sent.contains(id)).count();
        (std::cmp::Reverse(found), rank(&sheet.header[*place]).unwrap_or(HEADINGS.len()))
    };
    let (_, ids) = columns.into_iter().enumerate().min_by_key(fit).unwrap_or_default();
    let ids: Vec<_> = ids.into_iter().filter(|id| !id.is_empty()).collect();
    if ids.is_empty() { Err("the roster lists no student".into()) } else { Ok(ids) }
}

/// The place in [`HEADINGS`] of a cell's best word. An id such as `student_7` is no heading.
fn rank(cell: &str) -> Option<usize> {
    let name = tidy_name(cell);
    let is_wording = !cell.contains(|symbol: char| symbol.is_ascii_digit() || symbol == '@');
    HEADINGS.iter().position(|heading| is_wording && name.split('_').any(|word| word == *heading))
}
