//! The files that a lecturer has collected: hand-ins, zips of them, and whatever else students sent.

use std::io::{Cursor, Read};

use super::{Assignment, HandIn, MAX_HAND_IN_BYTES};
use crate::io::cells::decode;
use crate::policy::MAX_FILE_BYTES;

const MAX_FILES: usize = 10_000;
/// A course site's zip may hold a student's own.
const ZIP_DEPTH: usize = 2;

/// Why a file cannot be marked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// It is no hand-in, or not all of one.
    #[error("It cannot be read as a hand-in: {0}.")]
    Damaged(String),
    /// It is past this limit, in bytes.
    #[error("It is larger than the limit of {} MiB.", .0 >> 20)]
    Oversized(u64),
    /// Its numbers are those of another engine.
    #[error(
        "It was made with engine version {engine}, whose numbers differ. Mark it with Rollout Lab {release}."
    )]
    OtherEngine {
        /// That engine's version.
        engine: u64,
        /// The release that made it.
        release: String,
    },
    /// It has this title, and another title or other questions than the assignment.
    #[error("It answers “{0}”, whose title or number of questions is not this assignment's.")]
    OtherAssignment(String),
}

/// One collected file.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// Its name.
    pub file: String,
    /// The id that it names, or nothing.
    pub student: String,
    /// What it holds.
    pub hand_in: Result<HandIn, Refusal>,
}

/// The collected files of one assignment.
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    /// In the order in which they came.
    pub submissions: Vec<Submission>,
    bytes: u64,
}

impl Inbox {
    /// The most bytes that a file of this name may have.
    pub fn limit(name: &str) -> u64 {
        if is_zip(name) { MAX_FILE_BYTES } else { MAX_HAND_IN_BYTES }
    }

    /// Takes a file, and reads no more of it than its limit. Fails only if the files together are past theirs.
    pub fn add(&mut self, name: &str, file: impl Read, assignment: &Assignment) -> Result<(), String> {
        self.add_within(name, file, assignment, ZIP_DEPTH)
    }

    /// Gives a row to a file that cannot be opened.
    pub fn refuse(&mut self, name: &str, refusal: Refusal) {
        self.submissions.push(Submission {
            file: name.into(),
            student: String::new(),
            hand_in: Err(refusal),
        });
    }

    fn add_within(
        &mut self,
        name: &str,
        file: impl Read,
        assignment: &Assignment,
        depth: usize,
    ) -> Result<(), String> {
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        if base.starts_with("._") || [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&base) {
            return Ok(());
        }
        let (limit, mut bytes) =
            (if depth == ZIP_DEPTH { Self::limit(name) } else { MAX_HAND_IN_BYTES }, Vec::new());
        let read = file.take(limit + 1).read_to_end(&mut bytes);
        match read {
            Err(error) => self.refuse(name, Refusal::Damaged(error.to_string())),
            Ok(length) if length as u64 > limit => self.refuse(name, Refusal::Oversized(limit)),
            Ok(_) if is_zip(name) && depth > 0 => self.add_zip(name, &bytes, assignment, depth - 1)?,
            Ok(length) => {
                let (student, hand_in) = HandIn::read(&decode(&bytes), assignment);
                self.submissions.push(Submission { file: name.into(), student, hand_in });
                self.bytes += length as u64;
            }
        }
        if self.submissions.len() > MAX_FILES || self.bytes > MAX_FILE_BYTES {
            return Err(format!("the limit is {MAX_FILES} files, of {} MiB in all", MAX_FILE_BYTES >> 20));
        }
        Ok(())
    }

    fn add_zip(
        &mut self,
        name: &str,
        bytes: &[u8],
        assignment: &Assignment,
        depth: usize,
    ) -> Result<(), String> {
        let damaged = |error: zip::result::ZipError| Refusal::Damaged(error.to_string());
        let Ok(mut zip) =
            zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| self.refuse(name, damaged(error)))
        else {
            return Ok(());
        };
        for index in 0..zip.len() {
            let inner =
                format!("{name}/{}", zip.name_for_index(index).and_then(Result::ok).unwrap_or_default());
            match zip.by_index(index) {
                Ok(entry) if entry.is_dir() => {}
                Ok(mut entry) => self.add_within(&inner, &mut entry as &mut dyn Read, assignment, depth)?,
                Err(error) => self.refuse(&inner, damaged(error)),
            }
        }
        Ok(())
    }
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}
