use std::fs;
use std::process::{Command, Output};

use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use crate::support::{assert_close, seeded};

const LINK: &str = "env=cartpole&horizon=30&budget=4&trials=7";

pub fn lab(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_rollout-lab")).args(arguments).output().unwrap()
}

pub fn printed(arguments: &[&str]) -> String {
    let output = lab(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn refusal(arguments: &[&str]) -> String {
    let output = lab(arguments);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

pub fn save(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn run_prints_the_documented_columns() {
    let summary = printed(&["run", LINK]);
    assert!(summary.starts_with(
        "collector,params,estimator,checkpoint,trials,mean,bias,variance,mse,mse_se,truth,truth_se,"
    ));
    assert_eq!(summary.lines().count(), 1 + 4 * 3);
    let trials = printed(&["run", "steps=1&trials=2&collectors=ros", "--per-trial"]);
    assert!(trials.starts_with("collector,params,estimator,trial,checkpoint,estimate,lower,upper,"));
    assert!(trials.ends_with("ros,ros.alpha=10&ros.growth=0,mc,1,1,,,,,,no episode had finished\n"));
}

fn shards(folder: &TempDir, link: &str, count: usize) -> Vec<String> {
    let shard = |index| printed(&["run", link, "--shard", &format!("{index}/{count}")]);
    (0..count).map(|index| save(folder, &index.to_string(), shard(index))).collect()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn threads_and_shards_change_no_byte(
        problem in select(&[
            "env=cartpole&horizon=9&budget=4",
            "env=lds&horizon=2&curves=os:ris,twin:mc&episodes=3,9",
            "env=gridworld&curves=revar:mb,bpg:wis&budget=8",
            "study=psec&episodes=2,4",
        ][..]),
        (trials, seed, threads) in (1..9u32, any::<u64>(), 2..6u32),
        order in (1..5usize).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle()),
    ) {
        let (folder, link) = (TempDir::new().unwrap(), format!("{problem}&trials={trials}&seed={seed}"));
        let files = shards(&folder, &link, order.len());
        let files: Vec<_> = order.iter().map(|&index| files[index].as_str()).collect();
        for flags in [&[][..], &["--per-trial"]] {
            let whole = printed(&[&["run", &link, "--threads", "1"], flags].concat());
            prop_assert_eq!(&printed(&[&["run", &link, "--threads", &threads.to_string()], flags].concat()), &whole);
            prop_assert_eq!(&printed(&[&["merge"], flags, &files].concat()), &whole);
        }
    }
}

#[cfg(unix)]
#[test]
fn merge_takes_more_shards_than_it_may_open_files() {
    let (folder, link) = (TempDir::new().unwrap(), "env=bandit&budget=2&trials=20");
    let mut shell = Command::new("bash");
    shell.args(["-c", "ulimit -n 12; exec \"$0\" merge \"$@\"", env!("CARGO_BIN_EXE_rollout-lab")]);
    let merged = shell.args(shards(&folder, link, 16)).output().unwrap();
    assert_eq!(String::from_utf8(merged.stdout).unwrap(), printed(&["run", link]));
}

#[test]
fn merge_refuses_a_header_that_no_run_writes() {
    let (folder, shard) = (TempDir::new().unwrap(), printed(&["run", LINK, "--shard", "0/1"]));
    for (field, value) in [
        ("/run/outline/truth", serde_json::json!({"Chunks": 0})),
        ("/run/outline/truth", serde_json::json!({"Chunks": u32::MAX})),
        ("/run/outline/trials", u32::MAX.into()),
        ("/shard/count", 0.into()),
    ] {
        let mut lines = shard.lines();
        let mut header: serde_json::Value = serde_json::from_str(lines.next().unwrap()).unwrap();
        *header.pointer_mut(field).unwrap() = value;
        let trials: Vec<_> = lines.filter(|line| line.contains("Checkpoint")).collect();
        let edited = save(&folder, "edited", format!("{header}\n{}", trials.join("\n")));
        assert!(refusal(&["merge", &edited]).contains("edited: its header is damaged"), "{field}");
    }
}

#[test]
fn merge_refuses_shards_that_make_no_whole() {
    let folder = TempDir::new().unwrap();
    let shard = |link, shard| printed(&["run", link, "--shard", shard]);
    let (first, rest) = (save(&folder, "first", shard(LINK, "0/2")), shard(LINK, "1/2"));
    let cut = save(&folder, "cut", rest.lines().take(3).collect::<Vec<_>>().join("\n"));
    let foreign = save(&folder, "foreign", shard(&format!("{LINK}&seed=1"), "1/2"));
    assert!(refusal(&["merge", &first]).contains("shard 1/2 is missing"));
    assert!(refusal(&["merge", &first, &first]).contains("given twice"));
    assert!(refusal(&["merge", &first, &cut]).contains("cut: it is cut short"));
    assert!(refusal(&["merge", &foreign, &first, &cut]).contains("foreign: it is from another run"));
    assert!(refusal(&["merge", &first, &foreign]).contains("another run"));
}

#[test]
fn bad_input_exits_with_two_and_names_its_cause() {
    assert_eq!(refusal(&["run", "gamma=1.5&budget=1e12&ros.alpha=abc"]).lines().count(), 3);
    assert!(refusal(&["run", LINK, "--policy", "absent.json"]).contains("absent.json"));
    assert!(refusal(&["run", LINK, "--shard", "2/2"]).contains("from 0 to N − 1"));
}

#[test]
fn a_policy_file_reads_the_same_however_it_was_saved() {
    let folder = TempDir::new().unwrap();
    let text =
        "{\"format\": \"rollout-lab-policy\",\r\n\"version\": 1, \"probabilities\": [[0.25, 0.75]]}\r\n";
    let marked = format!("\u{feff}{text}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let outputs = [text.as_bytes(), marked.as_bytes(), &wide].map(|bytes| {
        printed(&[
            "run",
            "env=bandit&bandit.means=0,4&bandit.stds=1&budget=1&trials=1",
            "--policy",
            &save(&folder, "policy", bytes),
        ])
    });
    let truth = outputs[0].lines().nth(1).unwrap().split(',').nth(10).unwrap();
    assert_close(truth.parse().unwrap(), 0.75 * 4.0, 1e-15);
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}
