//! An output file is whole or absent.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::command_line::{printed, refusal, save};

const LINK: &str = "env=bandit&collectors=os&budget=2&trials=3";

#[test]
fn every_command_writes_what_it_would_print() {
    let folder = TempDir::new().unwrap();
    let (path, results) = (save(&folder, "out", "old"), save(&folder, "results", printed(&["run", LINK])));
    let shard = save(&folder, "shard", printed(&["run", LINK, "--shard", "0/1"]));
    let [log, assignment, hand_in] = ["log.csv", "assignment-link.txt", "hand-in.json"]
        .map(|name| format!("tests/fixtures/stored/{name}"));
    for command in [
        &["run", LINK][..],
        &["run", LINK, "--per-trial"],
        &["run", LINK, "--shard", "0/2"],
        &["merge", &shard],
        &["collect", LINK],
        &["estimate", &log, "--estimators", "mc"],
        &["plot", &results],
        &["mark", &assignment, &hand_in],
        &["presets"],
        &["settings"],
    ] {
        assert_eq!(printed(&[command, &["--output", &path]].concat()), "");
        assert_eq!(fs::read_to_string(&path).unwrap(), printed(command), "{command:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn an_error_after_some_rows_leaves_the_old_file() {
    let (folder, shard) = (TempDir::new().unwrap(), printed(&["run", LINK, "--shard", "0/1"]));
    let (path, cut) = (save(&folder, "out", "old"), save(&folder, "cut", &shard[..shard.len() - 9]));
    assert!(refusal(&["merge", &cut, "--per-trial", "--output", &path]).contains("cut short"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(refusal(&["settings", "--output", folder.path().to_str().unwrap()]).contains("no ordinary file"));
}

/// Ctrl-C ends the program as abruptly as this does.
#[test]
fn a_run_that_is_killed_after_some_rows_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    let link = "env=gridworld&trials=10000&budget=4096";
    let mut lab = Command::new(env!("CARGO_BIN_EXE_rollout-lab"));
    lab.args(["run", link, "--per-trial", "--threads", "1", "--output", "out"]);
    let mut lab = lab.current_dir(&folder).stderr(Stdio::null()).spawn().unwrap();
    let has_rows =
        || fs::read_dir(&folder).unwrap().any(|file| fs::metadata(file.unwrap().path()).unwrap().len() > 0);
    while !has_rows() && lab.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    lab.kill().unwrap();
    lab.wait().unwrap();
    assert!(has_rows() && !folder.path().join("out").exists());
}

#[test]
fn train_names_a_file_that_it_does_not_make() {
    let folder = TempDir::new().unwrap();
    let said = refusal(&["train", "--out", folder.path().to_str().unwrap(), "--only", "lds-hanna"]);
    assert!(said.contains("lds-hanna.json"), "{said}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
