use std::collections::BTreeMap;

use proptest::prelude::*;
use rollout_lab::course::{Assignment, Attempt, Shown, review};
use rollout_lab::experiment::{Plan, Query, Registry};
use rollout_lab::io::cells::typed_number;
use rollout_lab::io::log::write_log;
use rollout_lab::words::significant;
use serde_json::{Value, json};

use crate::support::{assert_close, seeded};

/// An assignment of one part, with a numeric question for each (curve, quantity).
pub fn assignment(mut part: Value, asks: &[(&str, &str)]) -> Assignment {
    let question = |(curve, quantity): &(&str, &str)| json!({"text": "?", "points": 2, "asks": {"curve": curve, "quantity": quantity}});
    part["questions"] = asks.iter().map(question).chain([json!({"text": "Why?", "points": 5})]).collect();
    Assignment::read(
        &json!({"format": "rollout-lab-assignment", "version": 1, "title": "Test", "parts": [part]})
            .to_string(),
    )
    .unwrap()
}

pub fn attempt(assignment: &Assignment, place: usize, student: &str, choices: &str) -> (Plan, Attempt) {
    let (registry, part) = (Registry::default(), &assignment.parts[place]);
    let link = part.link_for(place, &part.experiment(&registry).unwrap(), student, &Query::parse(choices));
    let plan = part.plan(&link, &registry).unwrap();
    let attempt = Attempt::run(&plan).unwrap();
    (plan, attempt)
}

fn shown(assignment: &Assignment) -> Shown {
    assert_eq!(assignment.problems(&Registry::default()), [""; 0]);
    attempt(assignment, 0, "a", "").1.shown(&assignment.parts[0])
}

fn table(csv: &[u8]) -> Vec<BTreeMap<String, f64>> {
    let rows = csv::Reader::from_reader(csv).into_deserialize::<BTreeMap<String, String>>();
    rows.map(|row| {
        row.unwrap().into_iter().filter_map(|(name, cell)| Some((name, cell.parse().ok()?))).collect()
    })
    .collect()
}

#[test]
fn the_ready_assignments_are_sound_and_spelt_out() {
    let registry = Registry::default();
    for assignment in Assignment::ready() {
        assert_eq!(assignment.problems(&registry), [""; 0]);
        // On a bandit whose arms have all been pulled, RIS and the count model are one formula.
        let mut warnings = review(&assignment, &registry);
        warnings.retain(|warning| {
            !warning.ends_with("the answer of DR, FQE, MB, RIS-PDIS, WDR, WRIS would pass too.")
        });
        assert_eq!(warnings, [""; 0], "{}", assignment.title);
        assignment
            .parts
            .iter()
            .for_each(|part| assert_eq!(part.experiment(&registry).unwrap().link.to_string(), part.link));
    }
}

/// Each answer is worked here from the student's downloads, as its question tells them to.
#[test]
fn the_worked_answers_follow_from_the_downloads() {
    let ready = Assignment::ready();
    let log = |assignment: usize| {
        let (plan, mut csv) = (attempt(&ready[assignment], 0, "example", "").0, Vec::new());
        write_log(&plan, &plan.experiment.arms[0], 0, &mut csv).unwrap();
        table(&csv)
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let mean_return = log(0).iter().map(|row| libm::pow(0.9, row["t"]) * row["reward"]).sum::<f64>() / 20.0;
    let repeated = attempt(&ready[0], 1, "example", "").1.shown(&ready[0].parts[1]);
    let estimates: Vec<_> = table(&repeated.trials.unwrap()).iter().map(|row| row["os:mc"]).collect();
    let squared_from = |centre: f64| {
        mean(&estimates.iter().map(|value| (value - centre) * (value - centre)).collect::<Vec<_>>())
    };

    let weighted = log(1);
    let sum = |term: fn(f64, f64) -> f64| {
        weighted
            .iter()
            .map(|row| term(libm::exp(row["target_logp"] - row["behavior_logp"]), row["reward"]))
            .sum::<f64>()
    };
    let (products, ratios, squares) =
        (sum(|ratio, reward| ratio * reward), sum(|ratio, _| ratio), sum(|ratio, _| ratio * ratio));

    let pulls = log(2);
    let excess = |row: &BTreeMap<_, f64>| {
        4.0 * pulls.iter().filter(|other| other["action"] == row["action"]).count() as f64 / 62.0
    };
    let over_pulls = |term: fn(f64, f64) -> f64| {
        mean(&pulls.iter().map(|row| term(excess(row), row["reward"])).collect::<Vec<_>>())
    };

    let worked = [
        mean_return,
        squared_from(mean(&estimates)),
        squared_from(repeated.truth.unwrap()),
        products / 200.0,
        products / ratios,
        ratios * ratios / squares,
        over_pulls(|excess, _| libm::log(excess)),
        over_pulls(|excess, reward| reward / excess),
    ];
    let parts =
        ready.iter().flat_map(|assignment| (0..assignment.parts.len()).map(move |place| (assignment, place)));
    let right: Vec<_> = parts
        .flat_map(|(own, place)| {
            own.parts[place]
                .asks()
                .map(move |ask| ask.answer(&attempt(own, place, "example", "").1.summary).unwrap())
        })
        .collect();
    assert_eq!(right.len(), worked.len());
    let manual = std::fs::read_to_string("docs/assignments.md").unwrap();
    for (worked, right) in worked.into_iter().zip(right) {
        assert_close(worked, right, 1e-12 * right.abs());
        assert!(manual.contains(&format!("**{}**", significant(right, 4))), "the manual lacks {right}");
    }
}

#[test]
fn a_seed_follows_from_the_id_whatever_its_case_and_spaces() {
    let mut twice = Assignment::ready()[0].clone();
    twice.parts[1] = twice.parts[0].clone();
    let seed = |student| attempt(&twice, 0, student, "seed=5").0.experiment.seed;
    assert_eq!(seed(" S 123\u{a0}Ä"), seed("s123ä"));
    assert_ne!(seed("s123"), seed("s124"));
    assert_ne!(seed("s123"), attempt(&twice, 1, "s123", "").0.experiment.seed);
    twice.parts[1].hide_truth = false;
    assert!(twice.problems(&Registry::default())[0].contains("another experiment shows the true value"));
}

#[test]
fn an_answer_is_withheld_along_with_any_curve_that_equals_it() {
    // On OS's data WIS is the plain mean, and on a table FQE is MB. ROS's gain would give OS's error away.
    let link = json!({"link": "env=gridworld&curves=os:mc,os:wis,os:mb,os:fqe,os:wris,ros:mc&episodes=20&trials=30"});
    let seen = shown(&assignment(link, &[("os:wis", "mean"), ("os:mb", "mse")]));
    assert_eq!(
        seen.curves.iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, false, false, false, true, true]
    );
    assert!(seen.curves[5].as_ref().unwrap().0.iter().all(|row| row.gain.is_none() && row.mse.is_some()));
    assert!(seen.trials.unwrap().starts_with(b"trial,os:wis,os:mb\n0,"));
}

#[test]
fn a_hidden_truth_takes_with_it_all_that_gives_it_away() {
    let link = json!({"link": "env=gridworld&curves=os:mc,ros:mc,revar:mb&episodes=60&trials=30", "hide_truth": true});
    let seen = shown(&assignment(link, &[]));
    assert!(seen.truth.is_none() && seen.trials.is_none() && seen.curves[2].is_none());
    for row in seen.curves.iter().flatten().flat_map(|(rows, _)| rows) {
        assert_eq!([row.truth, row.mean, row.bias, row.mse, row.gain, row.floor], [None; 6]);
    }
}

#[test]
fn the_review_finds_questions_that_test_nothing() {
    let link = json!({"link": "env=gridworld&curves=bpg:wis,roa:mc&bpg.batch=50&episodes=20&trials=1"});
    let warnings =
        review(&assignment(link, &[("bpg:wis", "estimate"), ("roa:mc", "estimate")]), &Registry::default());
    assert_eq!(warnings[0], "Question 1: the answer of MC, OIS, PDIS, PDWIS would pass too.");
    assert_eq!(warnings[1], "Question 2: every student has the same answer.");
}

#[test]
fn an_assignment_that_cannot_be_set_says_why() {
    let part = json!({"link": "env=bandit&collectors=os,ros&ros.alpha=1,2", "hide_truth": true, "free": ["ros.alpha", "bandit.means"]});
    let asks = [("ros:mc", "mean"), ("os:mc", "mse"), ("os:mc", "estimate")];
    let problems = assignment(part, &asks).problems(&Registry::default());
    let expected = [
        "ros.alpha cannot be left",
        "bandit.means cannot be left",
        "exactly one curve",
        "hidden true value away",
        "its own experiment",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    problems.iter().zip(expected).for_each(|(problem, words)| assert!(problem.contains(words), "{problem}"));
}

#[test]
fn an_answer_is_right_to_its_digits_however_it_is_typed() {
    let ready = Assignment::ready();
    let ask = ready[0].parts[0].asks().next().unwrap();
    let passes = |typed| typed_number(typed).is_ok_and(|given| ask.accepts(given, -0.012_346));
    assert!(["-0.01235", " −0,01235 ", "-1.235E-2", "-1.235 × 10^-2", "-.0123461"].into_iter().all(passes));
    assert!(!["-0.01234", "-0.0123", "0.01235", "", "nan", "-0.01235 or so"].into_iter().any(passes));
    assert!(typed_number("1,235").unwrap_err().contains("thousands"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_link_gives_back_its_assignment_or_says_that_it_is_cut(title: String, text: String, cut in 1..200usize) {
        let mut assignment = Assignment::ready()[1].clone();
        (assignment.title, assignment.parts[0].text) = (title, text);
        let packed = assignment.pack();
        let mailed = format!("<https://example.org/lab/?#assignment={}\r\n{}&utm_source=mail>.", &packed[..cut], &packed[cut..]);
        prop_assert_eq!(Assignment::read(&mailed), Ok(assignment.clone()));
        let short = Assignment::unpack(&packed[..packed.len() - cut]);
        prop_assert!(short.as_ref().map_or_else(|error| error.contains("cut short"), |whole| *whole == assignment), "{short:?}");
    }
}
