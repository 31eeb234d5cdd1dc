//! A link that is accepted is spelt out, and that is read again to the same link.

#![no_main]

use rollout_lab::experiment::{Experiment, Registry};
use rollout_lab::io::cells::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let registry = Registry::default();
    let read = |link: &str| Experiment::parse(link, &registry).map_err(|problems| problems.to_string());
    if let Ok(experiment) = read(&decode(bytes)) {
        let again = read(&experiment.link.to_string()).map(|again| again.link);
        assert_eq!(again, Ok(experiment.link));
    }
});
