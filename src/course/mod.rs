//! Teaching: lessons, stepping through a trial, assignments, hand-ins and marking.

mod assignment;
mod attempt;
mod hand_in;
mod inbox;
mod lesson;
mod marking;
mod marks;
mod question;
mod review;
mod roster;
mod stepper;
mod validity;

pub use assignment::{Assignment, Part};
pub use attempt::{Attempt, Shown, normal_id};
pub use hand_in::{HandIn, HandedPart, MAX_ANSWER_CHARS, MAX_HAND_IN_BYTES};
pub use inbox::{Inbox, Refusal, Submission};
pub use lesson::{Lesson, Prediction};
pub use marking::{Marked, mark};
pub use marks::{CAVEAT, Marks};
pub use question::{Ask, Quantity, Question};
pub use review::review;
pub use roster::read_roster;
pub use stepper::{Alternative, Frame, MAX_STEPS, Stepper};
