//! What users keep has to open in every later release. Never edit these fixtures: add others for a new version.

use std::fs;

use rollout_lab::policy::{Actor, Policy};

use crate::command_line::printed;
use crate::support::{assert_close, experiment};

fn path(name: &str) -> String {
    format!("tests/fixtures/stored/{name}")
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap().trim_end().into()
}

#[test]
fn a_link_keeps_every_setting() {
    let link = text("link.txt");
    assert_eq!(experiment(&link).link.to_string(), link.split_once('?').unwrap().1);
}

#[test]
fn policies_keep_their_probabilities() {
    let chance_of_last = |name, observation: &[f64]| {
        let mut actor = Actor::new(&Policy::from_json(&text(name)).unwrap().0.into());
        actor.at(observation).unwrap().probabilities().unwrap()[1]
    };
    assert_eq!(chance_of_last("table.json", &[0.0]), 0.5);
    // The hidden units are 2·0.25 + 0.5 and 3, after the clip. So the logits are 0 and 1 + 3 − 1.
    assert_close(
        chance_of_last("network.json", &[0.0, 0.0, 0.25, -9.0]),
        1.0 / (1.0 + libm::exp(-3.0)),
        1e-15,
    );
}

#[test]
fn a_log_keeps_its_returns() {
    // Its three episodes pay 16 in all.
    let estimates = printed(&["estimate", &path("log.csv"), "--estimators", "mc"]);
    assert!(estimates.contains(&format!("mc,{},", 16.0 / 3.0)), "{estimates}");
}

#[test]
fn a_hand_in_from_the_page_reproduces_under_its_assignment() {
    let marks = printed(&["mark", &text("assignment-link.txt"), &path("hand-in.json")]);
    assert!(
        marks.contains("s1,marked,yes,,no,0,4,") && marks.contains("Fewer episodes, more noise."),
        "{marks}"
    );
}
