//! `rollout-lab mark`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Failure;
use super::input::read_text;
use crate::course::{self, Assignment, CAVEAT, Inbox, Marks, Refusal, read_roster};
use crate::experiment::Registry;

#[derive(clap::Args)]
pub struct Arguments {
    /// The assignment's link in quotes, or its file
    assignment: String,
    /// Hand-ins, folders of them, or a course site's zip
    #[arg(required = true, value_name = "FILES")]
    files: Vec<PathBuf>,
    /// A list or a table of the students' ids. Those with no hand-in get a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
}

pub fn mark(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let assignment = read_assignment(&arguments.assignment, registry)?;
    let mut inbox = Inbox::default();
    arguments.files.iter().try_for_each(|path| collect(path, &assignment, &mut inbox))?;
    let read = |path: &PathBuf| {
        read_roster(&read_text(path)?, &inbox.submissions).map_err(|error| Failure::in_file(path, error))
    };
    let roster = arguments.roster.as_ref().map(read).transpose()?;
    if inbox.submissions.is_empty() {
        return Err(Failure::input("there is no file to mark"));
    }

    let marked = inbox.submissions.par_iter().map(|sent| {
        (sent, sent.hand_in.as_ref().ok().map(|hand_in| course::mark(&assignment, hand_in, registry)))
    });
    let marks = Marks::new(&assignment, &marked.collect::<Vec<_>>(), roster.as_deref());
    marks.write(out)?;
    say!("{}\n{CAVEAT}", marks.overview());
    Ok(())
}

fn read_assignment(given: &str, registry: &Registry) -> Result<Assignment, Failure> {
    let is_link = given.contains('=') && !Path::new(given).exists();
    let text = if is_link { given.into() } else { read_text(Path::new(given))? };
    let assignment = Assignment::read(&text)
        .map_err(|cause| Failure::input(format!("the assignment cannot be read: {cause}")))?;
    let problems = assignment.problems(registry);
    if problems.is_empty() { Ok(assignment) } else { Err(Failure::input(problems.join("\n"))) }
}

/// Files are named from `root` down, as the page names them.
fn collect(root: &Path, assignment: &Assignment, inbox: &mut Inbox) -> Result<(), Failure> {
    for entry in walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let name = |path: &Path| {
            path.strip_prefix(root.parent().unwrap_or(root))
                .unwrap_or(path)
                .display()
                .to_string()
                .replace('\\', "/")
        };
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => match File::open(entry.path()) {
                Ok(file) => inbox.add(&name(entry.path()), file, assignment).map_err(Failure::input)?,
                Err(error) => inbox.refuse(&name(entry.path()), Refusal::Damaged(error.to_string())),
            },
            Err(error) if error.depth() == 0 => return Err(Failure::input(error)),
            Err(error) => {
                inbox.refuse(&name(error.path().unwrap_or(root)), Refusal::Damaged(error.to_string()))
            }
        }
    }
    Ok(())
}
