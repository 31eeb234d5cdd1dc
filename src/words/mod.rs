//! Results in words, for the page, the charts and the notes of a CSV.

pub mod bpg;
mod names;
mod numbers;
mod reference;
mod verdict;

pub use names::{NOT_IN_THESIS, curve_labels, mark, swept_params};
pub use numbers::{duration, grouped, power_of_ten, significant};
pub use reference::reference;
pub use verdict::{cautions, furthest_checkpoint, gain, introduction, truth, verdict};
