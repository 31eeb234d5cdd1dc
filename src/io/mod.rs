//! Results and episodes as files.

pub mod cells;
pub mod log;
pub mod results;
pub mod shard;
mod study;
pub mod trials;
