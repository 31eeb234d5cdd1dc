//! The table of marks: a row for each collected file, and one for each student who sent none.

use std::io::Write;

use super::{Assignment, HandIn, Marked, Question, Refusal, Submission};
use crate::io::cells::{inert, readings, typed_number};
use crate::setting::Number;
use crate::words::counted;

/// What a mark does not show.
pub const CAVEAT: &str = "Marking shows that a result is real, not who made it. A determined student can compute \
    whatever an assignment hides, since their browser has all that the marker has.";
const FIRST_COLUMNS: [&str; 10] = [
    "student",
    "status",
    "reproduces",
    "settings_changed",
    "seed_changed",
    "points",
    "out_of",
    "note",
    "file",
    "saved",
];
// Places among those.
const STUDENT: usize = 0;
const STATUS: usize = 1;
const SEED_CHANGED: usize = 4;
const NOTE: usize = 7;
const FILE: usize = 8;
const STATUSES: [&str; 7] =
    ["marked", "duplicate", "missing", "damaged", "oversized", "other version", "other assignment"];

/// The marks as cells. `docs/teaching.md` describes the columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Marks {
    /// The columns' names.
    pub header: Vec<String>,
    /// In order of student. No cell can become a formula.
    pub rows: Vec<Vec<String>>,
}

impl Marks {
    /// Each submission comes with what rerunning it found, if it could be read.
    pub fn new(
        assignment: &Assignment,
        marked: &[(&Submission, Option<Marked>)],
        roster: Option<&[String]>,
    ) -> Self {
        let mut header = FIRST_COLUMNS.map(String::from).to_vec();
        for (number, question) in (1..).zip(assignment.questions()) {
            let columns: &[_] =
                if question.asks.is_some() { &["answer", "right", "points"] } else { &["text"] };
            header.extend(columns.iter().map(|column| format!("q{number}_{column}")));
        }

        // A student's latest hand-in comes first, and is the one that counts.
        let mut sorted: Vec<_> = marked.iter().collect();
        sorted.sort_by_key(|(sent, _)| {
            (
                &sent.student,
                std::cmp::Reverse(sent.hand_in.as_ref().ok().map(|hand_in| &hand_in.saved)),
                &sent.file,
            )
        });
        let mut rows = Vec::new();
        for (place, (sent, marked)) in sorted.iter().enumerate() {
            let is_repeat = place > 0 && sorted[place - 1].0.student == sent.student;
            let is_stranger =
                !sent.student.is_empty() && roster.is_some_and(|roster| !roster.contains(&sent.student));
            let mut notes = Vec::from_iter(is_stranger.then(|| "This id is not on the roster.".to_owned()));
            let mut row = match (&sent.hand_in, marked) {
                (Ok(hand_in), Some(marked)) => marked_row(assignment, hand_in, marked, is_repeat, &mut notes),
                (unread, _) => {
                    notes.extend(unread.as_ref().err().map(Refusal::to_string));
                    vec![String::new(), unread.as_ref().err().map_or("damaged", status).into()]
                }
            };
            row.resize(header.len(), String::new());
            (row[STUDENT], row[NOTE], row[FILE]) =
                (inert(&sent.student), inert(&notes.join(" ")), inert(&sent.file));
            rows.push((&sent.student, row));
        }
        for student in roster
            .into_iter()
            .flatten()
            .filter(|id| sorted.binary_search_by_key(id, |(sent, _)| &sent.student).is_err())
        {
            let mut row = vec![inert(student), "missing".into()];
            row.resize(header.len(), String::new());
            rows.push((student, row));
        }
        rows.sort_by_key(|(student, _)| (student.is_empty(), *student));
        Self { header, rows: rows.into_iter().map(|(_, row)| row).collect() }
    }

    /// How many rows have each status, in words.
    pub fn overview(&self) -> String {
        let count = |status: &str| self.rows.iter().filter(|row| row[STATUS] == status).count();
        let statuses: Vec<_> = STATUSES
            .iter()
            .filter(|status| count(status) > 0)
            .map(|status| format!("{} {status}", count(status)))
            .collect();
        let flagged = self.rows.iter().filter(|row| Self::is_flagged(row)).count();
        format!("{}: {}. {flagged} to look at.", counted(self.rows.len() as u64, "row"), statuses.join(", "))
    }

    /// Whether a row is anything but a hand-in that reproduces as it was set.
    pub fn is_flagged(row: &[String]) -> bool {
        row[STATUS..=SEED_CHANGED] != ["marked", "yes", "", "no"] || !row[NOTE].is_empty()
    }

    /// Writes them as CSV.
    pub fn write(&self, out: impl Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        [&self.header].into_iter().chain(&self.rows).try_for_each(|row| writer.write_record(row))?;
        Ok(writer.flush()?)
    }
}

fn status(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::Damaged(_) => "damaged",
        Refusal::Oversized(_) => "oversized",
        Refusal::OtherEngine { .. } => "other version",
        Refusal::OtherAssignment(_) => "other assignment",
    }
}

fn marked_row(
    assignment: &Assignment,
    hand_in: &HandIn,
    marked: &Marked,
    is_repeat: bool,
    notes: &mut Vec<String>,
) -> Vec<String> {
    let (number, yes) = (
        |value: f64| Number::Real(value + 0.0).to_string(),
        |holds| if holds { "yes" } else { "no" }.to_owned(),
    );
    notes.extend(is_repeat.then(|| "This student's latest hand-in has the row above.".to_owned()));
    notes.extend(
        marked.unreproduced.iter().map(|part| format!("Experiment {part} does not give its fingerprint.")),
    );
    notes.extend(marked.notes.iter().cloned());

    let (mut cells, mut total) = (Vec::new(), 0.0);
    let answers = hand_in.parts.iter().flat_map(|part| &part.answers).zip(&marked.right);
    for (index, (Question { points, asks, .. }, (typed, right))) in
        assignment.questions().zip(answers).enumerate()
    {
        let Some(ask) = asks else {
            cells.push(inert(typed));
            continue;
        };
        let is_right = |given: &f64| right.is_some_and(|right| ask.accepts(*given, right));
        // The two meanings of 4,050 are too far apart for the wrong one to be right by luck.
        let given = readings(typed).into_iter().find(is_right).map_or_else(|| typed_number(typed), Ok);
        let doubt = given
            .err()
            .filter(|_| !typed.trim().is_empty())
            .or(right.is_none().then_some("the results hold no right answer"));
        notes.extend(doubt.map(|doubt| format!("Question {}: {doubt}.", index + 1)));
        let earned = if given.as_ref().is_ok_and(is_right) { *points } else { 0.0 };
        cells.extend([
            given.map_or(inert(typed), number),
            right.map(number).unwrap_or_default(),
            number(earned),
        ]);
        total += earned;
    }
    let out_of = assignment
        .questions()
        .filter(|question| question.asks.is_some())
        .map(|question| question.points)
        .sum();
    let first: [String; FIRST_COLUMNS.len()] = [
        String::new(),
        if is_repeat { "duplicate" } else { "marked" }.into(),
        yes(marked.unreproduced.is_empty()),
        inert(&marked.changed.join(" ")),
        yes(marked.seed_changed),
        number(total),
        number(out_of),
        String::new(),
        String::new(),
        inert(&hand_in.saved),
    ];
    first.into_iter().chain(cells).collect()
}
