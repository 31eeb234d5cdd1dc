//! Results as files.

pub mod results;
pub mod shard;
