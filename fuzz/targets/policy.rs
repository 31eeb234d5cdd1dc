//! A policy that is accepted is written, and that is read again.

#![no_main]

use rollout_lab::io::cells::decode;
use rollout_lab::policy::Policy;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((policy, domain)) = Policy::from_json(&decode(bytes)) {
        let (again, named) = Policy::from_json(&policy.to_json(domain.as_deref())).expect("we wrote it");
        // Probabilities pass through logarithms, so their last bits may move.
        assert_eq!((again.spaces(), named), (policy.spaces(), domain));
    }
});
