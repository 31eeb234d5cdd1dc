//! Sizes that are each allowed, but whose product is not, and what a run is expected to cost.

use std::fs::File;

use rollout_lab::estimate::Estimate;
use rollout_lab::experiment::{Plan, PlanError, Report, Summary};
use tempfile::TempDir;

use crate::command_line::{refusal, save};
use crate::support::{experiment, plan};

/// 64 curves at 100 checkpoints, over 10,000 trials.
fn largest() -> String {
    let up_to = |count: u32| Vec::from_iter((1..=count).map(|number| number.to_string())).join(",");
    format!("env=bandit&collectors=ros&ros.alpha={}&steps={}&trials=10000", up_to(64), up_to(100))
}

#[test]
fn too_many_steps_are_refused_by_name() {
    let error = Plan::bundled(experiment("env=bandit&steps=1048577")).err().unwrap();
    assert!(error.to_string().contains("limit is 1048576 episodes"));
}

#[test]
fn only_estimators_that_read_the_data_are_held_to_the_limit_on_memory() {
    let planned = |estimator| {
        Plan::bundled(experiment(&format!("budget=1000000&collectors=os&estimators={estimator}")))
    };
    assert!(planned("mc,ois,wis,pdis,pdwis").is_ok());
    assert!(planned("wris").err().unwrap().to_string().contains("the limit is 1 GiB"));
}

#[test]
fn the_histories_of_ris_count_against_the_limit_on_memory() {
    let link = "env=gridworld&policy=uniform&curves=os:ris&episodes=200000&trials=1";
    assert!(Plan::bundled(experiment(link)).is_ok());
    assert!(matches!(Plan::bundled(experiment(&format!("{link}&ris.n=100"))), Err(PlanError::TooLarge(_))));
}

#[test]
fn episodes_times_horizon_are_held_to_the_limit_on_memory() {
    for link in ["env=lds&curves=os:fqe", "study=bounds"] {
        let planned =
            |horizon| Plan::bundled(experiment(&format!("{link}&episodes=1000000&horizon={horizon}")));
        assert!(planned(2).is_ok() && matches!(planned(50), Err(PlanError::TooLarge(_))), "{link}");
    }
}

#[test]
fn earlier_episodes_count_against_the_limit_on_episodes() {
    let planned = Plan::bundled(experiment("env=bandit&earlier=1048576&episodes=1"));
    assert!(matches!(planned, Err(PlanError::TooLong(_))));
}

#[test]
fn a_summary_does_not_grow_with_its_trials() {
    let mut summary = Summary::new(plan(&largest()).outline);
    let mut add = |trial: u32| {
        for index in 0..100 {
            let outcomes = vec![Estimate::of(trial.into()); 64];
            summary.add(Report::Checkpoint { trial, index, outcomes }).unwrap();
        }
    };
    add(0);
    assert_eq!(allocation_counter::measure(|| (1..10).for_each(&mut add)).bytes_current, 0);
}

#[test]
fn a_shard_past_the_limit_on_a_file_is_neither_run_nor_read() {
    assert!(refusal(&["run", &largest(), "--shard", "0/2"]).contains("limit of 256 MiB. Use"));
    let folder = TempDir::new().unwrap();
    let path = save(&folder, "shard", "");
    File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert!(refusal(&["merge", &path]).contains("shard: it is larger than the limit of 256 MiB"));
}

#[test]
fn a_shared_fit_is_charged_once() {
    let work = |methods: &str| plan(&format!("env=lds&horizon=2&steps=1000&{methods}")).outline.work[0].plain;
    // One more reader of a fit pays half a plain step for each of the 1,000 steps.
    assert_eq!(work("curves=os:dr,os:wdr"), work("curves=os:dr") + 500.0);
    assert_eq!(work("curves=os:ris,os:wris"), work("curves=os:ris") + 500.0);
    assert_eq!(work("curves=os:dr,fixed:dr"), 2.0 * work("curves=os:dr"));
    assert_eq!(work("curves=os:ris&ris.model=linear,refit"), 2.0 * work("curves=os:ris"));
}
