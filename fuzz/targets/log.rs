//! A log is scored by the estimators that fit nothing. A policy's file may follow it, after a zero byte.

#![no_main]

use rollout_lab::experiment::Registry;
use rollout_lab::io::cells::decode;
use rollout_lab::logs::{self, Options};
use rollout_lab::policy::Policy;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (registry, text) = (Registry::default(), decode(bytes));
    let with_policy =
        text.rsplit_once('\0').and_then(|(log, policy)| Some((log, Some(Policy::from_json(policy).ok()?.0))));
    let (log, policy) = with_policy.unwrap_or((&text, None));
    let cheap: Vec<_> = registry.estimators.iter().copied().filter(|entry| entry.reads.is_none()).collect();
    if let Ok(report) = logs::estimate(log, policy, &Options::default(), &cheap, &registry) {
        report.write(std::io::sink()).expect("a sink takes anything");
    }
});
