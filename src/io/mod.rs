//! Results and episodes as files.

pub mod cells;
pub mod log;
pub(crate) mod numbers;
pub mod results;
pub mod saved;
pub mod shard;
mod study;
pub mod trials;
