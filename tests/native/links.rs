use proptest::prelude::*;
use rollout_lab::experiment::{Experiment, Plan, Query, Registry, Schedule};
use rollout_lab::words;

use crate::support::{experiment, seeded};

fn problems(link: &str) -> Vec<(String, String)> {
    let problems =
        Experiment::parse(link, &Registry::default()).err().unwrap_or_else(|| panic!("{link} was accepted"));
    problems.0.into_iter().map(|problem| (problem.key, problem.message)).collect()
}

#[test]
fn the_full_link_spells_out_every_setting_in_use() {
    assert_eq!(
        experiment("").link.to_string(),
        "env=cartpole&policy=early&gamma=0.99&horizon=200&earlier=0&curves=os:mc,bpg:ois,ros:mc,roa:mc&bpg.lr=5e-5&bpg.batch=10&bpg.baseline=0&bpg.normalise=0\
         &ros.alpha=10&ros.growth=0&roa.epsilon=0.05&budget=256&trials=150&seed=0&v=1"
    );
}

#[test]
fn a_link_as_people_pass_it_on_is_the_same_experiment() {
    let clean = experiment("env=gridworld&collectors=os,ros&ros.alpha=1000&trials=20").link;
    for messy in [
        "https://example.org/lab/?env=gridworld&collectors=os,ros&ros.alpha=1000&trials=20#workers=2",
        " <https://example.org/?ENV=GridWorld&Collectors=OS,%20ROS&ros.alpha=1e+3&trials=20.0>\n",
        "?env=gridworld&amp;collectors=os%2Cros&amp;trials=+20+&utm_source=mail&fbclid=x&&",
        "env%3Dgridworld%26collectors%3Dos%2Cros%26trials%3D2e1",
        "env=gridworld&curves=os,ros:mc,os:mc&trials=20&trials=20",
    ] {
        assert_eq!(experiment(messy).link, clean, "{messy}");
    }
}

#[test]
fn every_problem_is_named_at_once() {
    let keys: Vec<_> =
        problems("gamma=1.5&budget=1e12&ros.alpha=abc").into_iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["gamma", "ros.alpha", "budget"]);
}

#[test]
fn a_wrong_link_says_what_is_allowed() {
    let cases = [
        ("trails=5", "trails", "Did you mean trials?"),
        ("alpha=5", "alpha", "Did you mean ros.alpha?"),
        ("env=cartpol", "env", "Did you mean cartpole?"),
        ("env=bandit&policy=later", "policy", "early, uniform"),
        ("trials=10001", "trials", "from 1 to 10000"),
        ("trials=", "trials", "whole number"),
        ("trials=1&trials=2", "trials", "given twice"),
        ("gamma=nan", "gamma", "from 0 to 1"),
        ("gamma=0,9", "gamma", "one value"),
        ("ros.alpha=1,000", "ros.alpha", "ambiguous"),
        ("roa.epsilon=0,05", "roa.epsilon", "ambiguous"),
        ("seed=18446744073709551616", "seed", "whole number"),
        ("seed=1e19", "seed", "whole number"),
        ("budget=4&steps=100", "steps", "in place of budget"),
        ("curves=bpg:mc", "curves", "must be reweighted"),
        ("collectors=roa&estimators=ois", "estimators", "no importance ratios"),
        ("curves=os:mc&collectors=os", "curves", "in place of"),
        ("gridworld.slip=0.1", "gridworld.slip", "belongs to env=gridworld"),
        ("env=bandit&bandit.means=1,2", "bandit.stds", "lists 2 arms"),
        ("earlier=5&curves=os:mc", "curves", "the earlier data holds episodes of another policy"),
        ("truth_se=1", "truth_se", "does not give"),
        ("v=2", "v", "from 1 to 1"),
        ("bpg.lr=1,2,3,4,5,6,7,8&bpg.batch=1,2,3,4,5,6,7,8", "curves", "more than 64"),
    ];
    for (link, key, words) in cases {
        let problems = problems(link);
        assert!(
            problems.len() == 1 && problems[0].0 == key && problems[0].1.contains(words),
            "{link}: {problems:?}"
        );
    }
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
fn an_invalid_pair_is_left_out_with_its_reason() {
    let experiment = experiment("collectors=os,bpg&estimators=mc,ois&ros.alpha=3");
    assert_eq!(experiment.arms.iter().map(|arm| arm.estimators.len()).collect::<Vec<_>>(), [2, 1]);
    assert!(experiment.notes[0].starts_with("BPG–MC is not valid"));
    assert_eq!(experiment.notes[1], "ros.alpha has no effect, because ROS is not run.");
}

#[test]
fn an_edit_drops_what_it_outdates() {
    let (registry, link) = (Registry::default(), experiment("truth=30&truth_se=1&ros.alpha=3&seed=7").link);
    assert_eq!(link.edited("gamma", "0.9", &registry).get("truth"), None);
    assert_eq!(link.edited("trials", "9", &registry).get("truth"), Some("30"));
    let later = experiment(&link.edited("policy", "later", &registry).to_string()).link;
    assert_eq!((later.get("ros.alpha"), later.get("bpg.lr")), (Some("1"), Some("1e-6")));
    let with_earlier = experiment(&link.edited("earlier", "9", &registry).to_string());
    assert_eq!(with_earlier.link.get("curves"), Some("os:fqe,bpg:fqe,ros:fqe,roa:fqe"));
    let moved = experiment(&link.edited("env", "mountaincar", &registry).to_string()).link;
    assert_eq!((moved.get("ros.alpha"), moved.get("seed")), (Some("0.1"), Some("7")));
}

#[test]
fn a_preview_cuts_trials_before_it_cuts_their_length() {
    let preview = |share| experiment(&experiment("trials=1000&budget=8192").preview(share).to_string());
    assert_eq!((preview(0.1).trials, preview(0.1).schedule), (100, Schedule::Budget(8192)));
    assert_eq!((preview(0.003).trials, preview(0.003).schedule), (30, Schedule::Budget(512)));
}

#[test]
fn the_manual_holds_the_present_reference() {
    let manual = include_str!("../../docs/links.md");
    assert!(
        manual.contains(&words::reference(&Registry::default())),
        "paste `rollout-lab settings` into docs/links.md"
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_valid_link_survives_being_spelt_out(
        domain in prop::sample::select(Registry::default().domains),
        collectors in prop::sample::subsequence(vec!["os", "bpg", "ros", "roa"], 1..=4),
        alphas in prop::collection::vec(0.0..1e6f64, 1..4),
        steps in prop::collection::vec(1..1_000_000u64, 1..6),
        gamma in 0.0..=1.0f64,
        seed: u64,
    ) {
        let list = |items: Vec<String>| items.join(",");
        let first = experiment(&format!(
            "env={}&collectors={}&ros.alpha={}&steps={}&gamma={gamma}&seed={seed}",
            domain.name,
            collectors.join(","),
            list(alphas.iter().map(f64::to_string).collect()),
            list(steps.iter().map(u64::to_string).collect()),
        ));
        let second = experiment(&first.link.to_string());
        prop_assert_eq!((&second.link, &second.schedule, second.seed, second.task.gamma), (&first.link, &first.schedule, seed, gamma));
        prop_assert!(first.arms.iter().map(|arm| &arm.values).eq(second.arms.iter().map(|arm| &arm.values)));
    }

    #[test]
    fn any_text_gives_an_experiment_or_a_problem(link in "((env|seed|curves|steps|ros.alpha|bandit.means|\\PC{0,4})[=&]?(bandit|os:|[0-9e,.%-]{0,6}|\\PC{0,4})&?){0,5}") {
        if let Err(problems) = Experiment::parse(&link, &Registry::default()) {
            prop_assert!(!problems.0.is_empty());
        }
    }

    #[test]
    fn any_value_survives_the_address_bar(value in "[^\\s\\p{C}]{0,12}") {
        let mut query = Query::default();
        query.set("seed", &value);
        prop_assert_eq!(Query::parse(&query.to_string()), query);
    }
}
