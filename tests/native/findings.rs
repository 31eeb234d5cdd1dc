//! Inputs on which a target of `fuzz/` once failed.

use rollout_lab::experiment::Registry;
use rollout_lab::logs::{Options, estimate};

#[test]
fn the_largest_column_number_does_not_overflow() {
    let (registry, log) = (Registry::default(), format!("reward,obs_{0},obs_{0}\n1,1,1\n", usize::MAX));
    let refusal = estimate(&log, None, &Options::default(), &registry.estimators, &registry).unwrap_err();
    assert!(refusal.contains("both stand for obs"), "{refusal}");
}
