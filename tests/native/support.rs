use proptest::test_runner::{Config, RngSeed};
use rollout_lab::env::{Branch, Table, Transition};
use rollout_lab::estimate::Dataset;
use rollout_lab::experiment::{Experiment, Plan, Point, Registry, Run, Summary, Unit};
use rollout_lab::io::results::rows;
use rollout_lab::policy::Policy;

pub fn experiment(link: &str) -> Experiment {
    Experiment::parse(link, &Registry::default()).unwrap_or_else(|problems| panic!("{link}: {problems}"))
}

pub fn plan(link: &str) -> Plan {
    Plan::bundled(experiment(link)).unwrap()
}

pub fn plan_with(link: &str, policy: Policy) -> Plan {
    Plan::new(experiment(link), policy, false).unwrap()
}

pub fn run(link: &str) -> Summary {
    plan(link).summarise().unwrap()
}

pub fn last_point(summary: &Summary, curve: usize) -> Point {
    summary.points(curve).last().unwrap()
}

/// The mean estimate of a curve at each checkpoint.
pub fn means(summary: &Summary, curve: usize) -> Vec<Option<f64>> {
    summary.points(curve).map(|point| point.moments.map(|(mean, _)| mean)).collect()
}

pub fn policy(fields: &str) -> Policy {
    Policy::from_json(&format!(r#"{{"format": "rollout-lab-policy", "version": 1, {fields}}}"#)).unwrap().0
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_close(ours: f64, expected: f64, tolerance: f64) {
    assert!((ours - expected).abs() <= tolerance, "{ours} is not within {tolerance} of {expected}");
}

/// The first trial's steps, each with its log ρₜ.
pub fn steps(plan: &Plan, episodes: u64) -> Vec<(Transition, f64)> {
    let (mut run, mut steps, mut log_weight) = (Run::new(plan, &plan.experiment.arms[0], 0), Vec::new(), 0.0);
    while run.count(Unit::Episodes) < episodes {
        let step = run.step().unwrap().clone();
        log_weight = run.last().1.unwrap_or(0.0) + if step.t == 0 { 0.0 } else { log_weight };
        steps.push((step, log_weight));
    }
    steps
}

pub fn dataset(plan: &Plan, episodes: u64) -> Dataset {
    let mut dataset = Dataset::new(plan.policy.spaces());
    steps(plan, episodes).iter().for_each(|(step, log_weight)| dataset.push(step, *log_weight));
    dataset
}

/// Every episode that a table allows, as its branches.
pub fn every_episode(table: &Table, state: usize, steps_left: u32) -> Vec<Vec<Branch>> {
    let onwards = |branch: &Branch| {
        let rests = branch
            .next
            .filter(|_| steps_left > 1)
            .map_or(vec![vec![]], |next| every_episode(table, next, steps_left - 1));
        rests.into_iter().map(|rest| [vec![*branch], rest].concat()).collect::<Vec<_>>()
    };
    table
        .branches
        .iter()
        .filter(|branch| branch.state == state && branch.probability > 0.0)
        .flat_map(onwards)
        .collect()
}

/// A study's mean and standard error at its last checkpoint.
pub fn measured(summary: &Summary, method: &str, metric: &str) -> (f64, f64) {
    let curve = summary
        .outline()
        .curves
        .iter()
        .position(|curve| curve.collector == method && curve.estimator == metric)
        .unwrap();
    let row = rows(summary, curve).last().unwrap();
    (row.mean.unwrap(), row.standard_error().unwrap_or(0.0))
}
