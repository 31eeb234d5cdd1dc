//! Results in words, for the page, the charts and the notes of a CSV.

pub mod bpg;
mod names;
mod numbers;
mod reference;
mod steps;
mod study;
mod verdict;

pub use names::{NOT_IN_THESIS, arm_curves, arm_labels, curve_labels, mark, measure_labels, swept_params};
pub use numbers::{counted, duration, grouped, power_of_ten, significant};
pub use reference::reference;
pub use steps::{moment, numbers};
pub use study::is_exact;
pub use verdict::{amount_of_data, cautions, furthest_checkpoint, gain, introduction, truth, verdict};
