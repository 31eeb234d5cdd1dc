//! An assignment's file or link is read, and its problems are listed.

#![no_main]

use rollout_lab::course::Assignment;
use rollout_lab::experiment::Registry;
use rollout_lab::io::cells::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(assignment) = Assignment::read(&decode(bytes)) {
        assignment.problems(&Registry::default());
    }
});
