//! `rollout-lab estimate`, through the command line.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use proptest::prelude::*;
use rollout_lab::experiment::Registry;
use rollout_lab::io::log::write_log;
use rollout_lab::logs::{Options, estimate as in_process};

use rollout_lab::policy::Policy;

use crate::support::{assert_close, last_point, plan, seeded};

struct Printed {
    code: Option<i32>,
    rows: BTreeMap<String, BTreeMap<String, String>>,
    said: String,
}

impl Printed {
    #[track_caller]
    fn number(&self, estimator: &str, column: &str) -> f64 {
        self.rows
            .get(estimator)
            .and_then(|row| row[column].parse().ok())
            .unwrap_or_else(|| panic!("no {column} of {estimator}: {}", self.said))
    }

    #[track_caller]
    fn gives(&self, estimators: &[&str], value: f64, tolerance: f64) {
        estimators
            .iter()
            .for_each(|estimator| assert_close(self.number(estimator, "estimate"), value, tolerance));
    }

    #[track_caller]
    fn says(&self, words: &str) {
        assert!(self.said.contains(words), "{words:?} is not in: {}", self.said);
    }

    #[track_caller]
    fn refuses(&self, words: &str) {
        self.says(words);
        assert_eq!((self.code, self.rows.len()), (Some(2), 0));
    }
}

/// `policy` is a policy's file or its fields, or nothing.
fn estimate(log: impl AsRef<[u8]>, policy: &str, flags: &str) -> Printed {
    let folder = tempfile::tempdir().unwrap();
    let file = if policy.starts_with('{') {
        policy.into()
    } else {
        format!(r#"{{"format": "rollout-lab-policy", "version": 1, {policy}}}"#)
    };
    fs::write(folder.path().join("log.csv"), log).unwrap();
    fs::write(folder.path().join("policy.json"), file).unwrap();
    let with_policy = if policy.is_empty() { "" } else { "--policy policy.json" };
    let arguments = format!("estimate log.csv {with_policy} {flags}");
    let done = Command::new(env!("CARGO_BIN_EXE_rollout-lab"))
        .args(arguments.split_whitespace())
        .current_dir(&folder)
        .output()
        .unwrap();
    let rows = csv::Reader::from_reader(&done.stdout[..])
        .into_deserialize::<BTreeMap<String, String>>()
        .map(Result::unwrap);
    Printed {
        code: done.status.code(),
        rows: rows.map(|row| (row["estimator"].clone(), row)).collect(),
        said: String::from_utf8_lossy(&done.stderr).into(),
    }
}

fn collected(link: &str, trial: u32) -> String {
    let (plan, mut log) = (plan(link), Vec::new());
    write_log(&plan, &plan.experiment.arms[0], trial, &mut log).unwrap();
    String::from_utf8(log).unwrap()
}

/// N(0.5, 1), whatever the state.
const GAUSSIAN: &str = r#""layers": [{"weight": [[0]], "bias": [0.5], "activation": "identity"}], "log_std": [0],
    "head": {"kind": "gaussian", "mean": "identity", "std": "exp"}"#;

#[test]
fn our_own_logs_give_the_numbers_of_their_runs() {
    let links = [
        "env=gridworld&collectors=bpg&steps=900",
        "env=gridworld&collectors=os&earlier=9&steps=300",
        "env=bandit&collectors=revar&steps=90",
        "env=cartpole&collectors=os&steps=700",
        "env=cartpole-continuous&collectors=roa&steps=500",
    ];
    for link in links {
        let link = format!("{link}&estimators=mc,ois,wis,pdis,pdwis,ris,wris,fqe,mb,dr,wdr,cfdr&trials=1");
        let (plan, log) = (plan(&link), collected(&link, 0));
        let (summary, printed) = (plan.summarise().unwrap(), estimate(log, &plan.policy.to_json(None), ""));
        for (index, curve) in plan.outline.curves.iter().enumerate() {
            printed.gives(&[&curve.estimator], last_point(&summary, index).moments.unwrap().0, 1e-11);
        }
    }
}

#[test]
fn only_independent_episodes_get_an_interval_and_a_cut_one_is_named() {
    let [plain, robust] = ["os", "ros"].map(|collector| {
        estimate(collected(&format!("env=gridworld&collectors={collector}&steps=2001"), 0), "", "")
    });
    assert!(plain.number("mc", "lower") < plain.number("mc", "upper") && plain.rows["mc"]["note"].is_empty());
    assert_eq!(robust.rows["mc"]["note"], "no interval: its episodes depend on each other");
    assert!(robust.rows.values().all(|row| row["lower"].is_empty()));

    let uniform = Policy::uniform(16, 4).to_json(None);
    let of_another = estimate(collected("env=gridworld&collectors=ros&episodes=5", 0), &uniform, "");
    assert!(of_another.rows["mc"]["note"].starts_with("the behaviour policy's value"));
    estimate("episode,reward,terminated,truncated\n1,1,1,0\n2,1,0,0\n2,2,0,0\n", "", "").gives(
        &["mc"],
        1.0,
        0.0,
    );

    let cut = estimate(
        "episode,reward,terminated,truncated\n1,1,0,1\n2,1,0,0\n2,2,1,0\n3,7,0,0\n",
        "",
        "--horizon 5",
    );
    cut.gives(&["mc"], 3.0, 0.0);
    cut.says("1 episode of 3 cut before the horizon");
    cut.says("1 episode of 3 unfinished");
    assert!(cut.rows["mc"]["note"].starts_with("the behaviour policy's value"));
}

#[test]
fn many_cut_episodes_leave_an_interval_only_to_the_estimators_that_use_them() {
    // The log's time limit is 8 steps, and the value that is asked for has a horizon of 100.
    let link = "env=gridworld&gridworld.slip=0.3&horizon=8&collectors=os&episodes=2000";
    let (log, policy) = (collected(link, 0), plan(link).policy.to_json(None));
    let [whole, cut] = ["8", "100"]
        .map(|horizon| estimate(&log, &policy, &format!("--estimators mc,wis,mb --horizon {horizon}")));
    for estimator in ["mc", "wis"] {
        assert_eq!(whole.rows[estimator]["note"], "");
        assert_eq!(cut.rows[estimator]["note"], "no interval: too many episodes are left out");
    }
    assert!(cut.number("mb", "lower") < cut.number("mb", "upper"));
}

#[test]
fn intervals_on_another_policy_s_logs_cover_the_true_value() {
    let (registry, link) =
        (Registry::default(), "env=gridworld&gridworld.slip=0.3&horizon=3&collectors=os&episodes=3000");
    let truth = plan(&format!("{link}&trials=1")).summarise().unwrap().truth().unwrap().value;
    let entries = ["ois", "wis", "pdis", "pdwis", "mb", "wdr"].map(|name| registry.estimator(name).unwrap());
    let (target, behaviour, mut covered) =
        (plan(link).policy, plan(&format!("{link}&policy=uniform")), [0; 6]);
    for trial in 0..200 {
        let mut log = Vec::new();
        write_log(&behaviour, &behaviour.experiment.arms[0], trial, &mut log).unwrap();
        let report = in_process(
            str::from_utf8(&log).unwrap(),
            Some((*target).clone()),
            &Options::default(),
            &entries,
            &registry,
        )
        .unwrap();
        for (covered, finding) in covered.iter_mut().zip(report.findings) {
            *covered += u32::from(
                finding.outcome.unwrap().interval.is_ok_and(|[lower, upper]| (lower..upper).contains(&truth)),
            );
        }
    }
    // 190 are due, with a standard deviation of 3.
    assert!(covered.iter().all(|count| (181..200).contains(count)), "{covered:?}");
}

/// The expected values are what `scripts/scope_rl_estimates.py` printed for these logs, with SCOPE-RL 0.2.1.
#[test]
fn importance_sampling_agrees_with_scope_rl() {
    let recorded: BTreeMap<String, BTreeMap<String, f64>> =
        serde_json::from_str(include_str!("../fixtures/scope-rl.json")).unwrap();
    assert!(!recorded.is_empty());
    for (link, theirs) in recorded {
        let printed = estimate(collected(&link, 0), "", "--estimators ois,wis,pdis,pdwis");
        theirs.iter().for_each(|(estimator, &value)| printed.gives(&[estimator], value, 1e-9 * value.abs()));
    }
}

#[test]
fn products_of_ratios_do_not_underflow() {
    // A's weight is three times B's: (3·1 + 5)/4, and an ESS of 4²/10.
    let step = |episode, t, total| {
        format!(
            "{episode},{},0.5,{}\n",
            if t == 0 { total } else { 0 },
            if (episode, t) == ("A", 0) { 0.15 } else { 0.05 }
        )
    };
    let rows: String = [("A", 1), ("B", 5)]
        .into_iter()
        .flat_map(|(episode, total)| (0..400).map(move |t| step(episode, t, total)))
        .collect();
    let printed = estimate(format!("episode,reward,behavior_prob,target_prob\n{rows}"), "", "");
    printed.gives(&["wis"], 2.0, 1e-10);
    assert_close(printed.number("wis", "ess"), 1.6, 1e-10);
    printed.says("The effective sample is small");
    printed.says("One episode, A, holds 75% of the weight");
}

#[test]
fn an_impossible_probability_is_refused_by_its_row() {
    let log = |action, probability| {
        format!("episode,obs_0,action,reward,behavior_prob\n1,0,0,1,0.5\n2,0,{action},1,{probability}\n")
    };
    let table = r#""probabilities": [[0.5, 0.5]]"#;
    estimate(log("1", "-0.693"), table, "").refuses("line 3, column behavior_prob: -0.693 is no probability");
    estimate(log("1", "0"), table, "").refuses("line 3, column behavior_prob: the action was taken");
    estimate(log("1", "3.99"), table, "").refuses("line 3, column behavior_prob: a discrete action");
    estimate(log("2", "0.5"), table, "")
        .refuses("line 3, column action: it is 2, but the policy has 1 state and 2 actions");
    assert!(estimate(log("0.5", "3.99"), GAUSSIAN, "--estimators ois").number("ois", "estimate") > 0.0);
}

#[test]
fn missing_support_is_reported_however_the_policy_is_given() {
    let log = format!(
        "episode,obs_0,action,reward,behavior_prob,target_prob\n{}",
        (0..120).map(|episode| format!("{episode},0,0,{},1,0.5\n", episode % 3)).collect::<String>()
    );
    for (policy, flags) in
        [(r#""probabilities": [[0.5, 0.5]]"#, ""), ("", ""), ("", "--column ignore=action")]
    {
        let printed = estimate(&log, policy, flags);
        printed.says("The data lacks actions that π takes");
        assert_eq!(printed.rows["ois"]["note"], "no interval: the data lacks actions that π takes");
    }
}

#[test]
fn unknown_probabilities_are_not_taken_for_ones() {
    // 0.8·1 + 0.2·3.
    let log = "episode,action,reward,target_prob\n1,0,1,0.8\n2,0,1,0.8\n3,0,1,0.8\n4,1,3,0.2\n";
    for policy in [r#""probabilities": [[0.8, 0.2]]"#, ""] {
        let printed = estimate(log, policy, "");
        printed.gives(&["ris", "wris", "mb"], 1.4, 1e-12);
        assert!(
            printed.rows["ois"]["estimate"].is_empty()
                && printed.rows["ois"]["note"].contains("behavior_prob")
        );
        estimate(log, policy, "--estimators ois")
            .refuses("ois is unavailable: it needs the behaviour policy's probabilities");
    }
}

#[test]
fn a_time_limit_is_no_terminal_state() {
    let log = |ends| {
        format!(
            "episode,t,obs_0,action,reward,next_obs_0,terminated,truncated\n0,0,0,0,1,0,0,0\n0,1,0,0,1,0,0,0\n0,2,0,0,1,0,{ends}\n"
        )
    };
    let run = |ends| estimate(log(ends), r#""probabilities": [[1]]"#, "--gamma 0.9 --horizon 3");
    run("0,1").gives(&["mc", "fqe", "mb"], 2.71, 1e-12);
    // One step in three terminates: 1 + 0.6 + 0.36.
    run("1,1").gives(&["fqe", "mb"], 1.96, 1e-12);
}

#[test]
fn a_clipped_action_is_never_weighted_by_its_density() {
    // b is N(0, 1). At 2 the ratio is e^0.875. Beyond 1 the masses are Φ(−0.5) and Φ(−1).
    let run = |row, flags| {
        estimate(format!("episode,obs_0,action,reward,behavior_prob\n0,0,{row}\n"), GAUSSIAN, flags)
    };
    run("2,1,0.05399097", "").gives(&["ois"], 2.3989, 1e-4);
    run("1,1,0.15865525", "--action-bounds -1,1").gives(&["ois"], 1.9447, 1e-4);
    run("1,1,0.24197072", "--estimators ois").refuses("the action on line 2 seems to have been clipped");
}

#[test]
fn the_last_observation_survives() {
    // State 2 is seen only after the first episode's cut. Losing it would leave no way to the reward of 5.
    let log = "episode,t,obs_0,action,reward,next_obs_0,terminated,truncated\n0,0,0,0,1,1,0,0\n0,1,1,0,1,2,0,1\n1,0,2,0,5,2,1,0\n";
    let printed = estimate(log, r#""probabilities": [[1], [1], [1]]"#, "--horizon 3");
    printed.gives(&["mb"], (7.0 + 5.0) / 2.0, 1e-12);
    printed.says("3 steps in 2 episodes");
}

const CLEAN: &str = "episode,t,obs_0,action,reward,next_obs_0,terminated,truncated,behavior_prob
7,0,0,1,0.5,1,0,0,0.25
7,1,1,0,-2.25,0,1,0,0.5
10,0,0,0,1,0,0,0,0.75
10,1,0,1,3,1,0,1,0.25
";
const TWO_STATES: &str = r#""probabilities": [[0.5, 0.5], [0.9, 0.1]]"#;

#[test]
fn a_log_as_people_save_it_gives_the_same_result() {
    let lines: Vec<_> = CLEAN.lines().collect();
    let indexed: Vec<_> =
        lines.iter().zip(["", "0", "1", "2", "3"]).map(|(line, index)| format!("{index},{line}")).collect();
    let saved = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(',', ";").replace('.', ","),
        format!("My runs, week 3\n\n{}\t\t\n", CLEAN.replace(',', "\t")),
        CLEAN
            .replace("episode,t,obs_0", " Episode , T,Obs 0")
            .replace("behavior_prob", "Behaviour Prob")
            .replace('\n', "\n,,\n"),
        indexed.join("\n"),
        CLEAN.replace("1,0,0.5\n", "True,FALSE,0.5\n").replace("7,0,0,1,", "7.0,0.0,0.0,1.0,"),
        CLEAN.replace("\n7,", "\n90071992547409921,").replace("\n10,", "\n90071992547409922,"),
        CLEAN.replace("\n7,", "\n\"run a, 1\",").replace("\n10,", "\nrun b,"),
        [0, 4, 2, 3, 1].map(|line| lines[line]).join("\r"),
    ];
    let clean = estimate(CLEAN, TWO_STATES, "");
    // ρ·G is 2·1.8·(−1.75) and (2/3)·2·4.
    clean.gives(&["ois"], (-6.3 + 16.0 / 3.0) / 2.0, 1e-12);
    let utf16: Vec<_> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for log in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(estimate(&log, TWO_STATES, "").rows, clean.rows, "{}", String::from_utf8_lossy(&log));
    }
    let renamed = CLEAN.replace("episode,t,obs_0,action,reward", "run,t,cell,action,gain");
    estimate(&renamed, TWO_STATES, "").refuses("it has no reward column");
    assert_eq!(
        estimate(&renamed, TWO_STATES, "--column episode=run --column obs=cell --column reward=Gain").rows,
        clean.rows
    );
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_by_line_and_column() {
    let cases = [
        ("-2.25", "", "line 3, column reward: it is empty"),
        ("-2.25", "NaN", "line 3, column reward: it is \"NaN\""),
        ("-2.25", "\"2,250\"", "line 3, column reward: the file has both points and commas"),
        ("10,1,", "\r\n10,0,", "line 6, column t: step 0 of episode 10 is on line 4 too"),
        ("10,1,", "10,2,", "line 5, column t: episode 10 has step 2 where step 1 is due"),
        ("0.5,1,0,0,", "0.5,1,1,0,", "line 2, column terminated: episode 7 ends here"),
        ("0.5,1,0,0,", "0.5,0,0,0,", "line 2, column next_obs_0: it is not the state"),
        (",0,1,0.25\n", ",0", "line 5 has 7 cells, and the header has 9"),
        ("truncated", "Reward", "the columns reward and Reward both stand for reward"),
        ("\n10,0,", "\n,0,", "line 4, column episode: it is empty"),
    ];
    for (clean, wrong, message) in cases {
        estimate(CLEAN.replacen(clean, wrong, 1), TWO_STATES, "").refuses(message);
    }
    estimate("episode\treward\n1\t1,250\n", "", "")
        .refuses("line 2, column reward: its mark could stand for thousands");
    estimate("episode,reward,note\n0,1,\"oops\n1,5,a\n", "", "").refuses("line 2 opens a quote");
    estimate("episode,reward\n1.23457E+17,1\n", "", "").refuses("line 2, column episode");
    estimate("1,2\n3,4\n", "", "").refuses("no header row");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_log_gives_numbers_or_a_message(edits in prop::collection::vec((0..CLEAN.len(), "[-0-9.,;e\n\"]|inf|1e300|"), 1..4), has_policy: bool) {
        let (registry, mut log) = (Registry::default(), CLEAN.replace("behavior_prob", "target_prob  "));
        for (place, text) in edits {
            let place = place.min(log.len() - 1);
            log.replace_range(place..=place, &text);
        }
        let policy = has_policy.then(|| crate::support::policy(TWO_STATES));
        if let Ok(report) = in_process(&log, policy, &Options::default(), &registry.estimators, &registry) {
            prop_assert!(report.findings.iter().flat_map(|finding| &finding.outcome).all(|estimate| estimate.value.is_finite()));
        }
    }
}
