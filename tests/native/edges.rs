//! Any listed combination gives finite numbers or a named reason, however odd its settings.

use proptest::prelude::*;
use proptest::sample::select;
use rollout_lab::experiment::{Experiment, Plan, Registry};
use rollout_lab::io::results::rows;
use rollout_lab::words;

use crate::support::{run, seeded};

const PROBLEMS: &[&str] = &[
    "env=bandit&bandit.means=-1,1&bandit.stds=0&policy=uniform",
    "env=bandit&bandit.means=0,0&bandit.stds=0&policy=uniform",
    "env=bandit&bandit.means=1,1e6&bandit.stds=1&policy.probabilities=1,0",
    "env=bandit&bandit.means=1,2&bandit.stds=1e6&policy.logits=1e300,-1e300",
    "env=gridworld&gridworld.slip=1&horizon=1",
    "env=gridworld&gamma=0",
    "env=singlepath&singlepath.stay=1",
    "env=cartpole&gamma=0&horizon=3&truth=0",
    "env=cartpole-continuous&horizon=1&truth=1",
    "env=mountaincar-discrete&horizon=2&truth=-2",
    "env=lds&horizon=2&truth=-14",
];

fn check(link: &str) -> Result<(), TestCaseError> {
    // An invalid pair is refused with its reason.
    let Ok(experiment) = Experiment::parse(link, &Registry::default()) else {
        return Err(TestCaseError::reject(link.to_owned()));
    };
    let summary = Plan::bundled(experiment).unwrap().summarise().unwrap();
    for row in (0..summary.outline().curves.len()).flat_map(|curve| rows(&summary, curve)) {
        let numbers = [
            row.mean,
            row.bias,
            row.variance,
            row.mse,
            row.mse_se,
            row.gain,
            row.gain_lower,
            row.ess,
            row.floor,
        ];
        prop_assert!(numbers.into_iter().flatten().all(f64::is_finite), "{link}: {row:?}");
        prop_assert!(row.mean.is_some() || !row.note.is_empty(), "{link}: {row:?}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_comparison_gives_numbers_or_reasons(
        problem in select(PROBLEMS),
        collector in select(Vec::from_iter(Registry::default().collectors.iter().map(|entry| entry.name))),
        estimator in select(Vec::from_iter(Registry::default().estimators.iter().map(|entry| entry.name))),
        size in select(&["steps=1", "episodes=1", "episodes=2,17"][..]),
        trials in 1..3,
    ) {
        check(&format!("{problem}&curves={collector}:{estimator}&{size}&trials={trials}"))?;
    }

    #[test]
    fn a_study_gives_numbers_or_reasons(
        study in select(&["sec", "psec", "bounds&bounds.resamples=20", "bpg-improve&bpg.search=10"][..]),
        edge in select(&["gamma=0", "gamma=1", "horizon=1", "gridworld.slip=1", "policy=hanna", "gridworld.goal=-1e6"][..]),
        episodes in 1..25,
    ) {
        check(&format!("study={study}&env=gridworld&{edge}&episodes={episodes}&trials=1"))?;
    }
}

#[test]
fn a_study_with_no_result_says_why() {
    let stuck = format!("study=psec&policy.probabilities={}&episodes=4&trials=2", ["1,0,0,0"; 16].join(","));
    let said = words::verdict(&run(&stuck)).unwrap();
    assert!(said.starts_with("After 4 episodes, no method has a result. TD: "), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_only_the_results() {
    let full = || std::fs::File::create("/dev/full").unwrap();
    let mut lab = std::process::Command::new(env!("CARGO_BIN_EXE_rollout-lab"));
    lab.args(["run", "env=bandit&budget=2&trials=2"]);
    assert_eq!(lab.stderr(full()).output().unwrap().status.code(), Some(0));
    assert_eq!(lab.stdout(full()).output().unwrap().status.code(), Some(1));
}
