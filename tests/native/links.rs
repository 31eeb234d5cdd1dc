use proptest::prelude::*;
use proptest::sample::Index;
use rollout_lab::experiment::{Experiment, Query, Reading, Registry, Schedule};
use rollout_lab::setting::{Kind, Number, Setting, Shape};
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

    let edited = |link: &str, key, value| Query::parse(link).edited(key, value, &registry).to_string();
    assert_eq!(edited("earlier=2&ros.earlier=0&ros.alpha=3", "earlier", "0"), "earlier=0&ros.alpha=3");
    assert_eq!(edited("ros.alpha=3&ris.n=1&seed=1", "curves", "os:wris"), "ris.n=1&seed=1&curves=os:wris");
    assert_eq!(
        edited("study=gat&gat.alpha=0&real.gain=1", "methods", "real"),
        "study=gat&real.gain=1&methods=real"
    );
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

/// A value that a setting's declaration allows, chosen by some numbers from 0 to 1.
fn value_of(setting: &Setting, names: &[&str], shares: &[f64]) -> Option<String> {
    let among =
        |names: &[&str], share: f64| Some(names.get((share * names.len() as f64) as usize)?.to_string());
    let item = |&share: &f64| match setting.kind {
        Kind::Real(low, high) => Some(Number::Real(low + share * (high - low)).to_string()),
        Kind::Whole(low, high) => Some((low + (share * (high - low) as f64) as u64).to_string()),
        Kind::Word(words) => among(words, share),
        Kind::Name => among(names, share),
    };
    let items = shares.iter().take(if setting.shape == Shape::One { 1 } else { shares.len() }).map(item);
    Some(items.collect::<Option<Vec<_>>>()?.join(","))
}

/// Each domain with each pair, and each study on each of its domains, all at their defaults.
fn default_links() -> impl Strategy<Value = String> {
    let Registry { domains, collectors, estimators, studies, .. } = Registry::default();
    let parts = (
        prop::sample::select(domains),
        prop::sample::select(collectors),
        prop::sample::select(estimators),
        0..2,
    );
    let comparison = parts.prop_map(|(domain, collector, estimator, earlier)| {
        format!(
            "env={}&collectors=os,{}&estimators=mb,{}&earlier={earlier}",
            domain.name, collector.name, estimator.name
        )
    });
    let study = (prop::sample::select(studies), any::<Index>())
        .prop_map(|(study, domain)| format!("study={}&env={}", study.name, domain.get(study.domains).0));
    prop_oneof![2 => comparison, 1 => study]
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
    fn any_declared_setting_survives_being_spelt_out(
        link in default_links(),
        edits in prop::collection::vec((any::<Index>(), prop::collection::vec(0.0..1.0f64, 1..3)), 1..6),
    ) {
        let (registry, mut query) = (Registry::default(), Query::parse(&link));
        let fields = Reading::new(&query, &registry).fields;
        for (place, shares) in edits {
            let field = place.get(&fields);
            let names: Vec<_> = field.choices.iter().map(|choice| choice.name).collect();
            value_of(&field.setting, &names, &shares).inspect(|value| query.set(field.setting.key, value));
        }
        let Ok(first) = Reading::new(&query, &registry).experiment else {
            return Err(TestCaseError::reject(query.to_string()));
        };
        let second = experiment(&first.link.to_string());
        let settings = |of: &Experiment| {
            (of.link.clone(), of.curves(), of.schedule.clone(), of.task.gamma, of.task.horizon, of.earlier, of.trials, of.seed)
        };
        prop_assert_eq!(settings(&second), settings(&first), "{}", query);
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
