//! A hand-in, or a zip of them, is taken into the inbox of the Monte Carlo assignment.

#![no_main]

use std::sync::LazyLock;

use rollout_lab::course::{Assignment, Inbox};

static READY: LazyLock<[Assignment; 3]> = LazyLock::new(Assignment::ready);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.starts_with(b"PK") { "class.zip" } else { "hand-in.json" };
    // An inbox that is past its limits says so, which is no fault.
    Inbox::default().add(name, bytes, &READY[0]).ok();
});
