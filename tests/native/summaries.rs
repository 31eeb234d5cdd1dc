use proptest::prelude::*;
use rollout_lab::estimate::{Estimate, Missing, NoInterval};
use rollout_lab::experiment::{Gain, Plan, Report, Summary};
use rollout_lab::math::{Purpose, Stream};

use crate::support::{assert_close, last_point, means, plan, run, seeded};

fn reports(plan: &Plan) -> Vec<Report> {
    let mut reports = Vec::new();
    plan.outline.jobs().into_iter().for_each(|job| plan.run(job, |report| reports.push(report)).unwrap());
    reports
}

/// A summary of made-up estimates of OS and one other curve, against a truth of 0.
fn made_up(estimates: &[[f64; 2]]) -> Summary {
    let mut outline = plan("env=bandit&collectors=os,ros&steps=1&truth=0").outline;
    outline.trials = estimates.len() as u32;
    let mut summary = Summary::new(outline);
    for (trial, pair) in (0..).zip(estimates) {
        summary
            .add(Report::Checkpoint { trial, index: 0, outcomes: pair.map(Estimate::of).to_vec() })
            .unwrap();
    }
    summary
}

#[test]
fn statistics_are_taken_over_trials() {
    // Squared errors 0, 0, 0, 0, 100: mean 20, sample deviation √2000, standard error 20.
    let point = last_point(&made_up(&[0.0, 0.0, 0.0, 0.0, 10.0].map(|value| [value; 2])), 0);
    let accuracy = point.accuracy.unwrap();
    assert_eq!(
        (point.moments, accuracy.bias, accuracy.mse, accuracy.mse_se),
        (Some((2.0, 16.0)), 2.0, 20.0, Some(20.0))
    );
}

#[test]
fn the_interval_of_a_gain_covers_the_true_gain() {
    // Correlated normal errors of variance 1 and ¼. Of 1,000 intervals at 95%, 950 ± 21 should hold 4.
    let mut stream = Stream::new(0, 0, 0, Purpose::Training);
    let mut pair = || {
        let (shared, own) = (stream.normal(), stream.normal());
        [shared, 0.3 * shared + 0.4 * own]
    };
    let gains = (0..1000).map(|_| {
        last_point(&made_up(&(0..150).map(|_| pair()).collect::<Vec<_>>()), 1).accuracy.unwrap().gain
    });
    let covered = gains
        .filter(|gain| matches!(gain, Gain::Measured(_, [lower, upper]) if (lower..upper).contains(&&4.0)))
        .count();
    assert_close(covered as f64, 950.0, 21.0);
}

#[test]
fn one_runs_interval_covers_the_truth_and_dependent_data_gets_none() {
    // Of 1,000 intervals at 95%, 950 ± 21 should hold the exact value.
    let plan = plan("env=gridworld&collectors=os,ros&episodes=10,400&trials=1000");
    let truth = Summary::new(plan.outline.clone()).truth().unwrap().value;
    let mut covered = 0.0;
    for report in reports(&plan) {
        let Report::Checkpoint { index, outcomes, .. } = report else { continue };
        let [plain, robust] = [0, 1].map(|curve| outcomes[curve].unwrap().interval);
        assert_eq!((plain.is_ok(), robust), (index == 1, Err(NoInterval::Dependent)));
        covered += f64::from(plain.is_ok_and(|[lower, upper]| (lower..upper).contains(&truth)));
    }
    assert_close(covered, 950.0, 21.0);
}

#[test]
fn a_few_heavy_weights_get_no_interval() {
    // With power 1 every weight is 1. Uniform actions give GridWorld's long episodes weights far from that.
    let plan = plan(
        "env=gridworld&curves=fixed:ois,fixed:pdis,fixed:cfdr&fixed.power=1,0&gridworld.slip=0.2&episodes=128&trials=1",
    );
    let summary = plan.summarise().unwrap();
    let lacks =
        [0, 1, 2, 3, 4, 5].map(|curve| summary.first_outcome(curve, 0).unwrap().unwrap().interval.err());
    assert_eq!(lacks[..3], [None; 3]);
    assert_eq!(lacks[3..], [Some(NoInterval::FewWeights); 3]);
}

#[test]
fn a_trial_with_no_finished_episode_is_missing_and_never_zero() {
    let summary = run("env=cartpole&collectors=os,ros&steps=1,50,400&trials=40");
    let points: Vec<_> = summary.points(1).collect();
    assert_eq!((points[0].trials, points[0].moments, points[0].missing[&Missing::NoEpisode]), (0, None, 40));
    assert_eq!(points[1].accuracy.unwrap().gain, Gain::TrialsMissing);
    assert_eq!(
        points.iter().map(|point| point.favours_short_episodes).collect::<Vec<_>>(),
        [true, true, false]
    );
}

#[test]
fn a_gain_says_when_it_is_no_measurement() {
    let gain = |link: &str| {
        last_point(&run(&format!("collectors=os,roa&trials=40&{link}")), 1).accuracy.unwrap().gain
    };
    assert!(matches!(gain("env=gridworld&budget=64"), Gain::Deterministic(_)));
    assert_eq!(gain("env=bandit&bandit.means=1,3&bandit.stds=0&budget=64"), Gain::Exact);
    assert_eq!(gain("env=bandit&budget=64&truth=0.77&truth_se=0.1"), Gain::TruthTooCoarse);
}

#[test]
fn a_large_bias_is_flagged() {
    let flagged = |link| last_point(&run(link), 0).accuracy.unwrap().biased;
    assert!(flagged("collectors=roa&roa.epsilon=1&budget=64&trials=20"));
    assert!(!flagged("collectors=os&budget=64&trials=20"));
}

#[test]
fn other_curves_and_checkpoints_change_no_number() {
    let alone = run("env=cartpole&collectors=ros&steps=2000&trials=3");
    let among_others = run("env=cartpole&collectors=roa,ros&ros.alpha=1,10&steps=7,2000,2500&trials=3");
    assert_eq!(means(&alone, 0)[0], means(&among_others, 2)[1]);
}

#[test]
fn neighbouring_seeds_beyond_a_double_differ() {
    let fingerprint =
        |seed: u64| run(&format!("env=bandit&trials=2&budget=8&seed={seed}")).fingerprint().unwrap();
    assert_eq!(fingerprint(9_007_199_254_740_993), fingerprint(9_007_199_254_740_993));
    assert_ne!(fingerprint(9_007_199_254_740_993), fingerprint(9_007_199_254_740_992));
}

/// These are what this engine gave. They prove nothing right: they catch a change that would move shared links.
#[test]
fn fingerprints_have_not_drifted() {
    let pinned: Vec<(String, String)> =
        serde_json::from_str(include_str!("../fixtures/fingerprints.json")).unwrap();
    assert!(!pinned.is_empty());
    for (link, fingerprint) in pinned {
        assert_eq!(run(&link).fingerprint().unwrap(), fingerprint, "{link}");
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_order_of_reports_changes_no_bit(seed: u64) {
        let plan = plan("env=cartpole&horizon=12&budget=4&trials=9");
        let (expected, mut reports) = (plan.summarise().unwrap(), reports(&plan));
        let (mut summary, mut stream) = (Summary::new(plan.outline.clone()), Stream::new(seed, 0, 0, Purpose::Training));
        while !reports.is_empty() {
            prop_assert_eq!(summary.fingerprint(), None);
            let report = reports.swap_remove(stream.index(reports.len()));
            summary.add(report.clone()).unwrap();
            prop_assert!(summary.add(report).is_err());
        }
        prop_assert_eq!(summary.fingerprint(), expected.fingerprint());
        prop_assert!(summary.points(2).eq(expected.points(2)));
    }
}
