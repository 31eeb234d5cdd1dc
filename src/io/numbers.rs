//! A table's cells as numbers, with one decimal mark throughout.

use super::cells::{Cell, could_be_thousands};

const MARKS: [char; 2] = ['.', ','];

/// Remembers enough of the cells so far to know their decimal mark.
#[derive(Default)]
pub struct Numbers {
    /// For each mark: its first cell, and whether some cell can only mean decimals by it.
    seen: [Option<(Cell, bool)>; 2],
}

impl Numbers {
    /// A number, which may be infinite.
    #[inline]
    pub fn read(&mut self, text: &str, cell: Cell) -> Option<f64> {
        let (number, mark) = match text.parse::<f64>() {
            Ok(number) => (number, 0),
            Err(_) => (
                text.trim().replace('−', "-").replacen(',', ".", 1).parse().ok()?,
                usize::from(text.contains(',')),
            ),
        };
        if !matches!(self.seen[mark], Some((_, true))) && text.contains(MARKS[mark]) {
            self.seen[mark].get_or_insert((cell, false)).1 = !could_be_thousands(text.trim(), MARKS[mark]);
        }
        Some(number).filter(|number| !number.is_nan())
    }

    /// A cell whose mark could mean thousands, given the others and the file's separator, and why.
    pub fn doubt(&self, separator: u8) -> Option<(Cell, &'static str)> {
        let unusual = usize::from(separator != b';');
        match self.seen {
            [Some(point), Some(comma)] => {
                let odd = if point.1 == comma.1 { point.0.max(comma.0) } else if point.1 { comma.0 } else { point.0 };
                Some((odd, "the file has both points and commas in its numbers. Save it with one decimal mark, and none for thousands"))
            }
            seen => seen[unusual].filter(|(_, is_decimal)| !is_decimal).map(|(cell, _)| {
                (cell, "its mark could stand for thousands or for decimals. Save the file with no mark for thousands, or with more decimals")
            }),
        }
    }
}

/// 1 or 0, as programs and spreadsheets spell them.
#[inline]
pub fn flag(text: &str) -> Option<f64> {
    const SPELLINGS: [[&str; 6]; 2] =
        [["0", "false", "0.0", "0,0", "no", "f"], ["1", "true", "1.0", "1,0", "yes", "t"]];
    let text = text.trim();
    SPELLINGS
        .iter()
        .position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
        .map(|value| value as f64)
}
