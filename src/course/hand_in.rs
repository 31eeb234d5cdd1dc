//! The file that a student hands in. `docs/files.md` describes it.

use serde::{Deserialize, Serialize};

use super::{Assignment, Refusal, normal_id};
use crate::experiment::settings::ENGINE_VERSION;
use crate::stamp::Stamp;

/// The largest hand-in that is read.
pub const MAX_HAND_IN_BYTES: u64 = 1 << 20;
/// The longest answer that the page takes, which keeps any hand-in below that size.
pub const MAX_ANSWER_CHARS: usize = 5000;
const FORMAT: &str = "rollout-lab-hand-in";
const VERSION: u32 = 1;

/// One student's work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    format: String,
    version: u32,
    engine: u64,
    release: String,
    /// The assignment's title.
    pub assignment: String,
    /// The student's id.
    pub student: String,
    /// When it was saved, by the student's clock, in UTC.
    pub saved: String,
    /// One for each part of the assignment.
    pub parts: Vec<HandedPart>,
}

/// One student's work on one part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandedPart {
    /// The link that was run, less its hidden settings.
    pub settings: String,
    /// The fingerprint of that run.
    pub fingerprint: String,
    /// One for each question, as it was typed.
    pub answers: Vec<String>,
}

/// The fields that every release's hand-ins have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Maker {
    engine: Option<u64>,
    release: String,
    student: String,
}

impl HandIn {
    /// Work that was done with this release.
    pub fn new(assignment: &Assignment, student: &str, saved: String, parts: Vec<HandedPart>) -> Self {
        let (format, release) = (FORMAT.into(), env!("CARGO_PKG_VERSION").into());
        let (assignment, student) = (assignment.title.clone(), normal_id(student));
        Self { format, version: VERSION, engine: ENGINE_VERSION, release, assignment, student, saved, parts }
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("text and numbers always serialise") + "\n"
    }

    /// Reads a hand-in of `assignment`. The student's id comes too, if the file names one.
    pub fn read(text: &str, assignment: &Assignment) -> (String, Result<Self, Refusal>) {
        let maker: Maker = serde_json::from_str(text).unwrap_or_default();
        let read = match maker.engine {
            Some(engine) if engine != ENGINE_VERSION => {
                Err(Refusal::OtherEngine { engine, release: maker.release })
            }
            _ => Self::from_json(text).map_err(Refusal::Damaged).and_then(|hand_in| hand_in.of(assignment)),
        };
        (normal_id(&maker.student), read)
    }

    fn from_json(text: &str) -> Result<Self, String> {
        serde_json::from_str::<Stamp>(text).map_err(|error| error.to_string())?.check(FORMAT, VERSION)?;
        let hand_in: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if normal_id(&hand_in.student).is_empty() { Err("it names no student".into()) } else { Ok(hand_in) }
    }

    fn of(self, assignment: &Assignment) -> Result<Self, Refusal> {
        let has_shape = self
            .parts
            .iter()
            .map(|part| part.answers.len())
            .eq(assignment.parts.iter().map(|part| part.questions.len()));
        if self.assignment.split_whitespace().eq(assignment.title.split_whitespace()) && has_shape {
            Ok(self)
        } else {
            Err(Refusal::OtherAssignment(self.assignment))
        }
    }
}
