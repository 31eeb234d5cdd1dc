use proptest::test_runner::{Config, RngSeed};
use rollout_lab::experiment::{Experiment, Plan, Point, Registry, Summary};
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
