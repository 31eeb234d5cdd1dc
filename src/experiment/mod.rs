//! From a link to its results.
//!
//! ```text
//! link → Experiment → Plan → jobs (collect → estimate) → Reports → Summary
//! ```
//!
//! A job is a pure function of the plan, so the page and the command line only schedule jobs.

mod arms;
mod cost;
mod edits;
mod floor;
mod in_order;
mod link;
mod outline;
mod pairs;
mod plan;
mod point;
mod policy_choice;
mod query;
mod reader;
pub mod registry;
mod replay;
mod run;
pub mod settings;
mod stray;
mod studies;
mod summary;
mod sweep;
mod truth;

pub use arms::{Arm, Measure};
pub use floor::{FLOOR_CHUNK, FloorPlan, floor_chunk};
pub use in_order::InOrder;
pub use link::{Experiment, Reading, Schedule};
pub use outline::{Curve, Job, Outline, Unit, Work};
pub use plan::{Plan, PlanError, Report};
pub use point::{Accuracy, Gain, Point, TRIALS_FOR_GAIN};
pub use policy_choice::PolicyChoice;
pub use query::Query;
pub use reader::{Choice, Field, Problem, Problems};
pub use registry::Registry;
pub use replay::{Moment, Replay};
pub use run::Run;
pub use studies::{Entrant, Study};
pub use summary::{StrayReport, Summary};
pub use truth::{MAX_TRUTH_CHUNKS, Origin, TRUTH_CHUNK, Truth, TruthPlan, truth_chunk};
