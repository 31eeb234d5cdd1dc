//! The manual's links and commands work, at a tiny size.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rollout_lab::experiment::Query;
use tempfile::TempDir;

use crate::command_line::{printed, save};
use crate::support::{experiment, run};

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    targets: Vec<String>,
    spans: Vec<String>,
    blocks: String,
}

fn pages() -> impl Iterator<Item = (PathBuf, Page)> {
    let manual = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    manual.chain(["README.md".into(), "CHANGELOG.md".into()]).map(|path| (path.clone(), read(&path)))
}

fn read(path: &Path) -> Page {
    let (text, mut page, mut words) = (fs::read_to_string(path).unwrap(), Page::default(), String::new());
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => words.clear(),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.targets.push(dest_url.to_string())
            }
            Event::Text(text) => words += &text,
            Event::Code(code) => {
                words += &code;
                page.spans.push(code.to_string());
            }
            Event::End(TagEnd::CodeBlock) => page.blocks += &words,
            // As GitHub names a heading.
            Event::End(TagEnd::Heading(_)) => page.anchors.push(
                words
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|letter: char| !letter.is_alphanumeric() && letter != '-', ""),
            ),
            _ => {}
        }
    }
    page
}

fn is_link(text: &str) -> bool {
    text.starts_with("env=") || text.starts_with("study=")
}

fn tiny(link: &str) -> String {
    experiment(link);
    let mut query = Query::parse(link);
    query.retain(|key| key != "budget" && key != "steps");
    query.set("episodes", "10");
    query.set("trials", "1");
    if query.get("earlier").is_some() {
        query.set("earlier", "2");
    }
    query.to_string()
}

#[test]
fn every_reference_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for target in page.targets.iter().filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(
                file.exists() && (anchor.is_empty() || read(&file).anchors.contains(&anchor.into())),
                "{path:?}: {target}"
            );
        }
    }
}

#[test]
fn every_experiment_runs() {
    let links: Vec<_> = pages().flat_map(|(_, page)| page.spans).filter(|span| is_link(span)).collect();
    assert!(links.len() > 15);
    links.iter().for_each(|link| assert!(run(&tiny(link)).is_complete(), "{link}"));
}

#[test]
fn every_command_runs() {
    let folder = TempDir::new().unwrap();
    let log = printed(&["collect", "env=cartpole&collectors=os&episodes=3"]);
    let (header, rows) = log.split_once('\n').unwrap();
    // With the columns that the manual's example renames.
    let rows = rows.lines().map(|row| format!("{row},{},0,0\n", row.split(',').next().unwrap()));
    save(&folder, "log.csv", format!("{header},run,x,v\n{}", rows.collect::<String>()));
    save(&folder, "policy.json", fs::read("www/policies/cartpole-early.json").unwrap());
    save(&folder, "roster.csv", "student\ns1\n");
    save(&folder, "first.csv", printed(&["run", &tiny("env=cartpole")]));
    save(&folder, "second.csv", printed(&["run", &tiny("env=cartpole&seed=1")]));
    let stored = fs::canonicalize("tests/fixtures/stored").unwrap();
    let assignment = fs::read_to_string(stored.join("assignment-link.txt")).unwrap();

    let mut commands = 0;
    for (path, page) in pages() {
        let mut script = String::new();
        for line in page.blocks.replace("\\\n", "").lines() {
            if line.starts_with("rollout-lab ") || line.starts_with("link=") {
                let parts = line.split('\'').map(|part| {
                    if is_link(part) { tiny(part) } else { part.replace("LINK", assignment.trim()) }
                });
                script +=
                    &parts.collect::<Vec<_>>().join("'").replace("submissions.zip", "\"$1/hand-in.json\"");
                (script, commands) = (script + "\n", commands + 1);
            }
        }
        let script = format!("rollout-lab() {{ \"$0\" \"$@\"; }}\n{script}");
        let mut shell = Command::new("bash");
        shell.args(["-ec", &script, env!("CARGO_BIN_EXE_rollout-lab")]).arg(&stored).current_dir(&folder);
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{path:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert!(commands > 10);
}
