//! Hand-ins, marked through the command line.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use rollout_lab::course::{Assignment, HandIn, HandedPart, Submission, read_roster};
use serde_json::json;

use crate::assignments::{assignment, attempt};

fn homework() -> Assignment {
    let part = json!({"link": "env=gridworld&curves=ros:mc&episodes=20&trials=2", "free": ["ros.alpha"], "hidden": ["gamma"]});
    assignment(part, &[("ros:mc", "estimate")])
}

/// The hand-in of a student who ran `homework` with these choices, and answered rightly for that.
fn hand_in(homework: &Assignment, student: &str, choices: &str, text: &str) -> String {
    let (plan, run) = attempt(homework, 0, student, choices);
    let right = homework.parts[0].asks().next().unwrap().answer(&run.summary).unwrap();
    let mut settings = plan.experiment.link;
    settings.retain(|key| key != "gamma");
    let part = HandedPart {
        settings: settings.to_string(),
        fingerprint: run.summary.fingerprint().unwrap(),
        answers: vec![format!("{right:.3}").replace('.', ","), text.into()],
    };
    HandIn::new(homework, student, "2030-01-02T00:00:00Z".into(), vec![part]).to_json()
}

fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn mark(homework: &Assignment, files: &[(&str, Vec<u8>)], roster: &str) -> Vec<BTreeMap<String, String>> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join("in").join(name), bytes).unwrap());
    fs::write(folder.path().join("roster.csv"), roster).unwrap();
    let link = format!("https://example.org/?#assignment={}", homework.pack());
    let done = Command::new(env!("CARGO_BIN_EXE_rollout-lab"))
        .args(["mark", &link, "in", "--roster", "roster.csv"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && errors.contains("not who made it"), "{errors}");
    csv::Reader::from_reader(&done.stdout[..]).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_kind_of_file_and_student_gets_a_row() {
    let set = homework();
    let honest = |student| hand_in(&set, student, "", "Because.");
    let mut unlocked = set.clone();
    unlocked.parts[0].free.extend(["episodes".into(), "gamma".into()]);
    let utf16: Vec<_> =
        "\u{feff}".encode_utf16().chain(honest("a").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let site = zipped(&[
        ("B_1/work.json", hand_in(&set, "B", "ros.alpha=3", "").into()),
        ("__MACOSX/B_1/._work.json", vec![0]),
        ("C_2/own.zip", zipped(&[("work.json", hand_in(&unlocked, "c", "episodes=3", "").into())])),
        ("bomb.json", vec![b' '; 3 << 20]),
    ]);
    let files = [
        ("a.json", utf16),
        ("a (1).json", honest("a").replace("2030-01-02", "2030-01-01").into()),
        ("site.zip", site),
        ("d.json", honest("a").replace(r#""student": "a""#, r#""student": "d""#).into()),
        ("e.json", hand_in(&unlocked, "e", "gamma=0.5", "").into()),
        (
            "f.json",
            honest("f")
                .replace(r#""engine": 1"#, r#""engine": 7, "new": 1"#)
                .replace(env!("CARGO_PKG_VERSION"), "9.1.0")
                .into(),
        ),
        ("g.json", honest("g").replace("Test", "Last week").into()),
        ("h.json", honest("h").replace("trials=2", "trials=10000").into()),
        ("cut.json", honest("i")[..200].into()),
    ];
    let rows =
        mark(&set, &files, "Name;Student ID\r\nAda;A\r\nBo;b\r\nC;c\r\nD;d\r\nE;e\r\nF;f\r\nG;g\r\nI;i\r\n");
    let columns = ["student", "status", "reproduces", "settings_changed", "seed_changed", "points"];
    let table: Vec<_> = rows.iter().map(|row| columns.map(|column| row[column].as_str()).join("|")).collect();
    let expected = [
        "a|marked|yes||no|2",
        "a|duplicate|yes||no|2",
        "b|marked|yes||no|2",
        "c|marked|yes|episodes|no|0",
        "d|marked|yes||yes|0",
        "e|marked|no||no|0",
        "f|other version||||",
        "g|other assignment||||",
        "h|marked|no|trials|no|2",
        "i|missing||||",
        "|damaged||||",
        "|oversized||||",
    ];
    assert_eq!(table, expected);
    assert_eq!(
        (&*rows[1]["file"], &*rows[3]["file"]),
        ("in/a (1).json", "in/site.zip/C_2/own.zip/work.json")
    );
    assert!(rows[6]["note"].contains("Mark it with Rollout Lab 9.1.0"));
    assert!(rows[8]["note"].contains("not on the roster") && rows[8]["note"].contains("16 times the work"));
    assert_eq!((&*rows[0]["q2_text"], &*rows[0]["out_of"]), ("Because.", "2"));
}

#[test]
fn a_student_s_text_cannot_become_a_formula() {
    let set = homework();
    let rows = mark(&set, &[("x.json", hand_in(&set, "=1+1", "", " @SUM(A1);=2\n-3").into())], "+7\n=1+1");
    let cells: Vec<_> = rows.iter().map(|row| [&*row["student"], &*row["q2_text"]]).collect();
    assert_eq!(cells, [["'+7", ""], ["'=1+1", "' @SUM(A1);'=2\n'-3"]]);
}

#[test]
fn a_roster_is_read_as_people_keep_it() {
    let set = homework();
    let (student, read) = HandIn::read(&hand_in(&set, "s2", "", ""), &set);
    let sent = [Submission { file: String::new(), student, hand_in: read }];
    let rosters = [
        "S1\ns2\n\n",
        "id\rs1\rs2",
        "Lee,s1\nOng,s2",
        "Spring term\n\nFirst name\tID\tSIS User ID\nA\t7\ts1\nB\t8\t S2",
        "\"Lee, A\";s1\nB;s2",
        "Matrikelnummer,Rolle\ns1,Student\ns2,Student",
        "s1,Ada,Student\ns2,Bo,Student",
        "s1, s2",
        "\"Ada\nLee\",s1\nBo,s2",
        "Class list\nNetID\ns1\n#s2",
        "s1\ns2@example.edu",
    ];
    for roster in rosters {
        assert_eq!(read_roster(roster, &sent).unwrap(), ["s1", "s2"], "{roster:?}");
    }
    assert!(read_roster("id\ns7", &sent).unwrap_err().contains("none of the hand-ins"));
    assert!(read_roster("id,name\ns2,\"Ada\ns1,Bo", &sent).unwrap_err().contains("line 2 opens a quote"));
}

#[test]
fn the_spaces_in_a_title_make_no_difference() {
    let titled = |title: &str| {
        let mut assignment = Assignment::default();
        assignment.title = title.into();
        assignment
    };
    let hand_in = HandIn::new(&titled("Monte Carlo"), "s1", String::new(), Vec::new()).to_json();
    assert!(HandIn::read(&hand_in, &titled(" Monte\u{a0}Carlo ")).1.is_ok());
    assert!(HandIn::read(&hand_in, &titled("Monte Carlo 2")).1.is_err());
}
