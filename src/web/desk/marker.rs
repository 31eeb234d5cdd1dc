//! Marks dropped hand-ins on every core, with the code of `rollout-lab mark`.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Props;
use super::files::{Pick, Picked, picker, use_drops};
use super::forms::{refusal, slug, typed};
use super::tasks::{self, Mark};
use crate::course::{Assignment, CAVEAT, Inbox, MAX_HAND_IN_BYTES, Marked, Marks, Refusal, read_roster};
use crate::experiment::Query;
use crate::io::cells::decode;
use crate::policy::MAX_FILE_BYTES;
use crate::web::address::{self, Address, View};
use crate::web::plot::text_table;
use crate::web::{Shared, export};

#[component]
pub fn Marker(props: &Props) -> Html {
    let assignment = use_memo((), |()| {
        let assignment =
            Some(props.address.subject()).filter(|packed| !packed.is_empty()).map(Assignment::unpack)?;
        let problems = assignment
            .as_ref()
            .map_or_else(|cause| vec![cause.clone()], |assignment| assignment.problems(&props.registry));
        Some(assignment.ok().filter(|_| problems.is_empty()).map(Shared::new).ok_or(problems))
    });
    html! {
        <main class="desk">
            {match &*assignment {
                Some(Ok(assignment)) => html! { <Marking assignment={assignment.clone()} on_open={&props.on_open} /> },
                Some(Err(problems)) => refusal("This assignment cannot be marked", problems),
                None => html! { <Choose ..props.clone() /> },
            }}
        </main>
    }
}

/// Asks which assignment to mark.
#[component]
fn Choose(props: &Props) -> Html {
    let trouble = use_state(|| None);
    let (on_open, setter) = (props.on_open.clone(), trouble.setter());
    let on_text = Callback::from(move |text: Result<String, String>| {
        match text.and_then(|text| Assignment::read(&text)) {
            Ok(assignment) => on_open.emit(Address::at(View::Mark, &assignment.pack(), Query::default())),
            Err(cause) => setter.set(Some(cause)),
        }
    });
    let onchange = on_text.reform(|event: Event| Ok(typed(&event)));
    let on_files = Callback::from(move |files: Vec<Picked>| {
        let (Some(file), on_text) = (files.first().cloned(), on_text.clone()) else { return };
        spawn_local(async move {
            on_text.emit(file.read(MAX_HAND_IN_BYTES).await.map(|bytes| decode(&bytes).into()))
        });
    });
    use_drops(on_files.clone());
    html! {
        <>
            <h2>{"Mark hand-ins"}</h2>
            <label class="labelled"><span>{"First paste the link that you gave the students"}</span><input type="text" {onchange} /></label>
            <div class="row">{picker("Or choose the assignment’s file", Pick::One, &on_files)}</div>
            {trouble.as_ref().map(|cause| refusal("That is not the assignment", std::slice::from_ref(cause)))}
        </>
    }
}

#[derive(PartialEq, Properties)]
struct MarkingProps {
    assignment: Shared<Assignment>,
    on_open: Callback<Address>,
}

/// The files so far, with what rerunning each has found.
#[derive(Default)]
struct Pile {
    inbox: Inbox,
    marked: Vec<Option<Marked>>,
    roster: Option<String>,
    trouble: Option<String>,
    /// How many sets of files are still being read.
    reading: usize,
    workers: Vec<crate::web::pool::Helper>,
}

impl Pile {
    fn unmarked(&self) -> impl Iterator<Item = (usize, &crate::course::HandIn)> {
        let readable = self
            .inbox
            .submissions
            .iter()
            .enumerate()
            .filter_map(|(place, sent)| Some((place, sent.hand_in.as_ref().ok()?)));
        readable.filter(|(place, _)| self.marked.get(*place).is_none_or(Option::is_none))
    }
}

async fn take_in(
    files: Vec<Picked>,
    assignment: Shared<Assignment>,
    pile: Rc<RefCell<Pile>>,
    redraw: UseForceUpdateHandle,
) {
    pile.borrow_mut().reading += 1;
    redraw.force_update();
    for file in files {
        let bytes = file.read(Inbox::limit(&file.path)).await;
        let pile = &mut *pile.borrow_mut();
        match bytes {
            Ok(bytes) => pile.trouble = pile.inbox.add(&file.path, &bytes[..], &assignment).err(),
            Err(cause) => pile.inbox.refuse(&file.path, Refusal::Damaged(cause)),
        }
        if pile.trouble.is_some() {
            break;
        }
    }
    let (weak, drawn) = (Rc::downgrade(&pile), redraw.clone());
    let on_done = Callback::from(move |done: Result<(usize, Marked), String>| {
        if let Some(pile) = weak.upgrade() {
            match done {
                Ok((place, marked)) => pile.borrow_mut().marked[place] = Some(marked),
                Err(cause) => pile.borrow_mut().trouble = Some(cause),
            }
            drawn.force_update();
        }
    });
    let waiting: Vec<_> = pile
        .borrow()
        .unmarked()
        .map(|(place, hand_in)| Mark((*assignment).clone(), hand_in.clone(), place))
        .collect();
    let count = address::workers().min(waiting.len());
    let workers = (0..count)
        .filter_map(|worker| tasks::start(waiting[worker..].iter().step_by(count).cloned(), on_done.clone()))
        .collect();
    {
        let pile = &mut *pile.borrow_mut();
        pile.marked.resize(pile.inbox.submissions.len(), None);
        (pile.workers, pile.reading) = (workers, pile.reading - 1);
    }
    redraw.force_update();
}

#[component]
fn Marking(MarkingProps { assignment, on_open }: &MarkingProps) -> Html {
    let (pile, redraw) = (use_mut_ref(Pile::default), use_force_update());
    let on_roster = {
        let (pile, redraw) = (pile.clone(), redraw.clone());
        Callback::from(move |files: Vec<Picked>| {
            let (Some(file), pile, redraw) = (files.first().cloned(), pile.clone(), redraw.clone()) else {
                return;
            };
            spawn_local(async move {
                match file.read(MAX_FILE_BYTES).await {
                    Ok(bytes) => pile.borrow_mut().roster = Some(decode(&bytes).into()),
                    Err(cause) => pile.borrow_mut().trouble = Some(cause),
                }
                redraw.force_update();
            });
        })
    };
    let on_files = {
        let (assignment, pile, redraw) = (assignment.clone(), pile.clone(), redraw.clone());
        Callback::from(move |files| {
            spawn_local(take_in(files, assignment.clone(), pile.clone(), redraw.clone()))
        })
    };
    let (to_roster, to_files) = (on_roster.clone(), on_files.clone());
    use_drops(Callback::from(move |files: Vec<Picked>| {
        // Any other file might be a hand-in, and gets a row.
        let is_list = |file: &Picked| {
            file.has_extension(&["csv", "tsv", "txt"])
                && !file.path.contains('/')
                && !file.path.contains(".json")
        };
        let has_one = files.iter().filter(|file| is_list(file)).count() == 1;
        let (rosters, others) = files.into_iter().partition(|file| has_one && is_list(file));
        to_roster.emit(rosters);
        to_files.emit(others);
    }));
    let clear = {
        let (pile, redraw) = (pile.clone(), redraw.clone());
        move |_| {
            drop(pile.take());
            redraw.force_update();
        }
    };
    let pile = pile.borrow();
    html! {
        <>
            <h2 class="plain">{format!("Mark “{}”", assignment.title)}</h2>
            <div class="dropzone">
                <p>{"Drop hand-ins, a folder, or your course site’s zip anywhere on this page. A roster adds a row for each missing student."}</p>
                <div class="row">
                    {picker("Choose files", Pick::Several, &on_files)}
                    {picker("Choose a folder", Pick::Folder, &on_files)}
                    {picker(if pile.roster.is_some() { "Change the roster" } else { "Choose a roster" }, Pick::One, &on_roster)}
                    <button disabled={pile.reading > 0} onclick={clear}>{"Clear"}</button>
                    {Address::at(View::Build, &assignment.pack(), Query::default()).anchor("", "Edit the assignment", on_open)}
                </div>
            </div>
            <small>{CAVEAT}</small>
            {outcome(assignment, &pile)}
        </>
    }
}

fn outcome(assignment: &Assignment, pile: &Pile) -> Html {
    let (sent, left) = (&pile.inbox.submissions, pile.unmarked().count());
    if let Some(cause) = &pile.trouble {
        return refusal("Marking has stopped", std::slice::from_ref(cause));
    }
    if left > 0 || pile.reading > 0 {
        return html! { <p class="verdict">{format!("Marking… {} of {}", sent.len() - left, sent.len())}</p> };
    }
    let roster = match pile.roster.as_ref().map(|text| read_roster(text, sent)).transpose() {
        Ok(_) if sent.is_empty() => return Html::default(),
        Ok(roster) => roster,
        Err(cause) => return refusal("The roster cannot be read", &[cause]),
    };
    let marks = Marks::new(
        assignment,
        &sent.iter().zip(pile.marked.iter().cloned()).collect::<Vec<_>>(),
        roster.as_deref(),
    );
    let (name, mut csv) = (format!("{}-marks.csv", slug(&assignment.title)), Vec::new());
    marks.write(&mut csv).expect("writing to memory cannot fail");
    let mut flagged_first = marks.rows.clone();
    flagged_first.sort_by_key(|row| !Marks::is_flagged(row));
    flagged_first.iter_mut().filter(|row| row[0].is_empty()).for_each(|row| row[0] = "unknown".into());
    html! {
        <>
            <div class="row">
                <p class="verdict" role="status" data-testid="overview">{marks.overview()}</p>
                <button class="primary" data-testid="save-marks" onclick={move |_| _ = export::save(&name, &csv)}>{"Download the marks as CSV"}</button>
            </div>
            <div class="card marks" data-testid="marks">{text_table("Marks, with those to look at first", &marks.header, &flagged_first)}</div>
        </>
    }
}
