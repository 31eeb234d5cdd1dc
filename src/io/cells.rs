//! Tables as people save them, numbers as they type them, and text that stays text in a spreadsheet.

use std::borrow::Cow;

use crate::policy::MAX_FILE_BYTES;
use crate::words::counted;

/// What may separate cells.
pub const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A title may take this many lines above the header.
const MOST_TITLE_LINES: usize = 50;
/// In bytes.
const LONGEST_HEADER: usize = 1 << 18;

/// A cell's row, by its place in the text, and its column.
pub type Cell = (u32, usize);

/// Bytes as text: UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Why a file past [`MAX_FILE_BYTES`] is refused.
pub fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
}

/// A column's name without its case, and with `_` for each run of spaces or punctuation.
pub fn tidy_name(name: &str) -> String {
    let words: Vec<_> =
        name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// A header row, and the text below it.
pub struct Sheet<'a> {
    /// The header's cells.
    pub header: Vec<String>,
    /// What separates cells.
    pub separator: u8,
    /// The text from the header on.
    text: &'a str,
    lines_above: u64,
}

impl<'a> Sheet<'a> {
    /// The header is the first of the top lines that some separator splits into the cells of the highest `score`.
    pub fn find<S: Ord>(text: &'a str, score: impl Fn(&[String]) -> S) -> Option<Self> {
        let breaks = text
            .match_indices(['\n', '\r'])
            .map(|(at, _)| at + 1)
            .filter(|&at| !text[at - 1..].starts_with("\r\n"));
        let starts = (0..).zip([0].into_iter().chain(breaks).take(MOST_TITLE_LINES));
        let candidates = starts.filter(|&(_, start)| !text[start..].starts_with(['\n', '\r'])).flat_map(
            |(lines_above, start)| {
                SEPARATORS.into_iter().filter_map(move |separator| {
                    let line = text[start..]
                        .split(['\n', '\r'])
                        .next()
                        .filter(|line| line.len() <= LONGEST_HEADER)?;
                    let header = reader(line, separator)
                        .records()
                        .next()?
                        .ok()?
                        .iter()
                        .map(|cell| cell.trim().to_owned())
                        .collect();
                    Some(Self { header, separator, text: &text[start..], lines_above })
                })
            },
        );
        candidates.min_by_key(|sheet| std::cmp::Reverse(score(&sheet.header)))
    }

    /// Every row of `text`, with no header.
    pub fn split(text: &'a str, separator: u8) -> Self {
        Self { header: Vec::new(), separator, text, lines_above: 0 }
    }

    /// Shows `visit` each row that holds anything, after `skipped` rows, with its place for [`line_at`](Self::line_at).
    pub fn for_each_row(
        &self,
        skipped: usize,
        mut visit: impl FnMut(&csv::StringRecord, u32) -> Result<(), String>,
    ) -> Result<(), String> {
        let (mut reader, mut row) = (reader(self.text, self.separator), csv::StringRecord::new());
        let mut rows_read = 0;
        while reader.read_record(&mut row).expect("text in memory is valid, and rows may differ in length") {
            let (cells, start) = (row.as_slice(), row.position().expect("a row that is read has a place"));
            // A stray quote makes one cell of the rows below it.
            let is_row =
                |line: &str| line.matches(char::from(self.separator)).count() + 1 >= row.len().max(2);
            let may_span_lines = reader.position().line() > start.line() + 1
                || reader.position().byte() as usize == self.text.len();
            if may_span_lines && cells.lines().skip(1).any(is_row) {
                return Err(format!(
                    "line {} opens a quote that runs on over the rows below",
                    self.line_at(start.byte() as u32)
                ));
            }
            rows_read += 1;
            if rows_read > skipped && !cells.trim().is_empty() {
                visit(&row, start.byte() as u32)?;
            }
        }
        Ok(())
    }

    /// Says so if a row has fewer cells than the header has names, or more that hold anything.
    pub fn check_width(&self, row: &csv::StringRecord, place: u32) -> Result<(), String> {
        let width = self.header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        if row.len() == width
            || row.len() > width && row.iter().skip(width).all(|cell| cell.trim().is_empty())
        {
            return Ok(());
        }
        Err(format!(
            "line {} has {}, and the header has {width}",
            self.line_at(place),
            counted(row.len() as u64, "cell")
        ))
    }

    /// A message that names a cell.
    pub fn fault(&self, (place, column): Cell, cause: &str) -> String {
        format!("line {}, column {}: {cause}", self.line_at(place), self.header[column])
    }

    /// The line of the file on which a row starts. The reader's own count misses the breaks just before a row.
    pub fn line_at(&self, place: u32) -> u64 {
        let byte = place as usize;
        let above = &self.text[..self.text.len() - self.text[byte..].trim_start_matches(['\n', '\r']).len()];
        self.lines_above + 1 + (above.matches(['\n', '\r']).count() - above.matches("\r\n").count()) as u64
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text.as_bytes())
}

/// What one typed number, with a decimal point or comma and perhaps a power of ten, can mean. 1,234 has two meanings.
pub fn readings(text: &str) -> Vec<f64> {
    let mut tidy: String =
        text.split_whitespace().collect::<String>().to_lowercase().replace(['−', '–'], "-");
    for times in ["×10^", "x10^", "*10^", "·10^"] {
        tidy = tidy.replace(times, "e");
    }
    let spellings = [tidy.replacen(',', ".", 1)]
        .into_iter()
        .chain(could_be_thousands(&tidy, ',').then(|| tidy.replace(',', "")));
    spellings.filter_map(|number| number.parse().ok()).filter(|number: &f64| number.is_finite()).collect()
}

/// Reads one typed number, unless it is ambiguous.
pub fn typed_number(text: &str) -> Result<f64, &'static str> {
    match readings(text)[..] {
        [number] => Ok(number),
        [] => Err("this is not a number such as 12.34 or 1.234e-5"),
        _ => Err("a comma here could mark thousands or decimals: write it as 1234 or 1.234"),
    }
}

/// Reads two typed numbers, the lower first. Either may be infinite.
pub fn typed_range(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = text
        .split_once(',')
        .and_then(|(low, high)| low.trim().parse::<f64>().ok().zip(high.trim().parse().ok()));
    ends.filter(|(low, high)| low < high)
        .map(Into::into)
        .ok_or("a range is two numbers, the lower first, as in -1,0.5")
}

/// Whether a number looks like 1,234, with `mark` for the comma.
pub fn could_be_thousands(number: &str, mark: char) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    number.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(before, after)| {
        (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && digits(before)
            && digits(after)
    })
}

/// Text that a spreadsheet will not take for a formula, even if it splits cells at other separators than ours.
pub fn inert(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    text.split_inclusive([';', '\t', '\n', '\r']).map(guard).collect()
}
