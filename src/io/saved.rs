//! Reads a summary's CSV back, also after a spreadsheet has saved it.

use csv::StringRecord;

use super::cells::{Sheet, tidy_name};
use super::numbers::Numbers;
use super::results::Row;
use super::study::StudyRow;

const OF_COMPARISON: &[&str] = &[
    "collector",
    "params",
    "estimator",
    "checkpoint",
    "trials",
    "mean",
    "variance",
    "mse",
    "mse_se",
    "truth",
    "truth_se",
];
const OF_STUDY: &[&str] = &["method", "metric", "checkpoint", "trials", "mean", "se", "study"];

/// Reads what [`write_summary`](super::results::write_summary) wrote, with its columns in any order.
pub fn read_rows(text: &str) -> Result<Vec<Row>, String> {
    let is_ours = |cell: &&String| [OF_COMPARISON, OF_STUDY].concat().contains(&tidy_name(cell).as_str());
    let sheet = Sheet::find(text, |cells| cells.iter().filter(is_ours).count()).ok_or("it is empty")?;
    let header: StringRecord = sheet.header.iter().map(|name| tidy_name(name)).collect();
    let has = |name: &str| header.iter().any(|own| own == name);
    let is_study = has("metric");
    if let Some(absent) = if is_study { OF_STUDY } else { OF_COMPARISON }.iter().find(|name| !has(name)) {
        return Err(format!(
            "it has no column named {absent}. It should be the output of `run`, without --per-trial"
        ));
    }

    let (mut rows, mut numbers) = (Vec::new(), Numbers::default());
    sheet.for_each_row(1, |cells, place| {
        sheet.check_width(cells, place)?;
        let plain = |column: usize| {
            let cell = cells.get(column).unwrap_or_default().trim();
            numbers.read(cell, (place, column)).map_or(cell.into(), |number| number.to_string())
        };
        let record: StringRecord = (0..header.len()).map(plain).collect();
        let row = if is_study {
            record.deserialize::<StudyRow>(Some(&header)).map(Row::from)
        } else {
            record.deserialize(Some(&header))
        };
        let row = row.map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } if let Some(column) = err.field() => {
                let cause = format!("it is {:?}, which is not a valid number there", &cells[column as usize]);
                sheet.fault((place, column as usize), &cause)
            }
            _ => error.to_string(),
        })?;
        if !is_possible(&row) {
            return Err(format!("line {} holds a number that no run gives", sheet.line_at(place)));
        }
        rows.push(row);
        Ok(())
    })?;
    if let Some((cell, doubt)) = numbers.doubt(sheet.separator) {
        return Err(sheet.fault(cell, doubt));
    }
    if rows.is_empty() { Err("it has no rows".into()) } else { Ok(rows) }
}

fn is_possible(row: &Row) -> bool {
    let sizes = [row.variance, row.mse, row.mse_se, row.truth_se].map(|size| size.map(f64::sqrt));
    row.checkpoint > 0 && sizes.into_iter().chain([row.mean, row.truth]).flatten().all(f64::is_finite)
}
