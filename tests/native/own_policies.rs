//! A user's own policy: converted from another library, in a link, or named by its hash.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::sync::Arc;

use rollout_lab::experiment::{Experiment, Plan, Query, Registry};
use rollout_lab::policy::{Actor, Policy};

use crate::support::{assert_close, experiment, last_point, plan_with, policy, run};

fn converted(name: &str) -> Policy {
    Policy::from_json(&read_to_string(format!("tests/fixtures/converted/{name}")).unwrap()).unwrap().0
}

/// `scripts/check_conversions.py` recorded each library's own probability of some actions.
#[test]
fn converted_policies_give_their_libraries_probabilities() {
    type Steps = Vec<(Vec<f64>, f64, f64)>;
    let expected: BTreeMap<String, Steps> =
        serde_json::from_str(include_str!("../fixtures/converted/expected.json")).unwrap();
    assert_eq!(expected.len(), 4);
    for (name, steps) in expected {
        let read = converted(&name);
        let saved_again = Policy::from_json(&read.to_json(None)).unwrap().0;
        assert_eq!(saved_again.hash(), read.hash());
        let mut actor = Actor::new(&Arc::new(saved_again));
        for (state, action, probability) in steps {
            assert_close(libm::exp(actor.at(&state).unwrap().log_probability(&[action])), probability, 1e-5);
        }
    }
}

#[test]
fn a_converted_dataset_is_read_as_minari_has_it() {
    let (registry, log) = (Registry::default(), include_str!("../fixtures/converted/minari.csv"));
    let report = rollout_lab::logs::estimate(
        log,
        Some(converted("dqn.json")),
        &Default::default(),
        &registry.estimators,
        &registry,
    )
    .unwrap();
    let scored: Vec<_> = report
        .findings
        .iter()
        .filter(|finding| finding.outcome.is_ok())
        .map(|finding| &*finding.estimator)
        .collect();
    assert_eq!(scored, ["mc", "ris", "wris", "ris-pdis", "ris-wdr", "fqe", "mb"]);
    // Each of the four episodes' steps pays 1.
    assert_eq!(report.findings[0].outcome.as_ref().unwrap().value, (log.lines().count() - 1) as f64 / 4.0);
}

#[test]
fn every_method_runs_on_an_epsilon_greedy_network_and_on_a_clipped_one() {
    for (env, name) in [("cartpole", "dqn.json"), ("mountaincar", "a2c.json")] {
        let link = format!(
            "env={env}&horizon=30&collectors=os,bpg,ros,roa,balanced&estimators=mc,pdwis,wris,fqe,cfdr&episodes=48&trials=2"
        );
        let summary = plan_with(&link, converted(name)).summarise().unwrap();
        let spread = summary.outline().pilot.returns.variance().sqrt();
        for (index, curve) in summary.outline().curves.iter().enumerate() {
            let error = last_point(&summary, index).accuracy.unwrap().mse.sqrt();
            assert!(error < spread, "{env}: {curve:?} is off by {error}, and a return by {spread}");
        }
    }
}

#[test]
fn a_table_travels_in_a_link_to_the_last_bit() {
    let (registry, link) =
        (Registry::default(), "env=bandit&bandit.means=1,2,4&bandit.stds=1&budget=16&trials=3");
    let own = policy(r#""probabilities": [[0.3, 0, 0.7]]"#);
    let in_link = experiment(&Query::parse(link).with_policy(&own, &registry).to_string()).link.to_string();
    let fingerprint = plan_with(link, own).summarise().unwrap().fingerprint();
    assert_eq!(run(&in_link).fingerprint(), fingerprint);
    let typed = run(&format!("{link}&policy.probabilities=0.3,0,0.7"));
    assert_eq!(typed.fingerprint(), fingerprint);
    assert_close(typed.truth().unwrap().value, 0.3 + 2.8, 1e-15);

    let problem =
        |keys: &str| Experiment::parse(&format!("{link}&{keys}"), &registry).err().unwrap().to_string();
    assert!(
        problem("policy.probabilities=0.5,0.5")
            .contains("It lists 2 numbers, but bandit has 1 state and 3 actions")
    );
    assert!(problem("policy.probabilities=1,1,1").contains("adds up to 3"));
    assert!(problem("policy.probabilities=1,0,0&policy=uniform").contains("another policy too"));
}

#[test]
fn a_link_with_a_hash_runs_that_policy_and_no_other() {
    let own = converted("dqn.json");
    let link =
        experiment(&Query::parse("env=cartpole&truth=3").with_policy(&own, &Registry::default()).to_string());
    assert!(link.truth.is_none());
    assert!(Plan::bundled(link.clone()).err().unwrap().to_string().contains("needs that file"));
    assert!(
        Plan::with_file(link.clone(), converted("sequential.json"))
            .err()
            .unwrap()
            .to_string()
            .contains("but this file's is")
    );
    assert!(Plan::with_file(link, own).is_ok());
}
