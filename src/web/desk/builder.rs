//! Builds an assignment. The draft lives in the address, so a reload or a bookmark keeps it.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::Props;
use super::builder_part::part_form;
use super::forms::{Editor, refusal, slug};
use super::tasks::{Review, use_task};
use crate::course::{Assignment, CAVEAT, Part};
use crate::experiment::{Query, Reading, Registry};
use crate::web::address::{Address, View};
use crate::web::copy::CopyButton;
use crate::web::export;

/// A first experiment whose episodes a student can work through.
const SMALL: &str = "env=gridworld&curves=os:mc&episodes=20&trials=1";
/// Browsers ignore an address that changes at every key.
const SAVE_MILLISECONDS: u32 = 300;

fn new_part(link: &Query, registry: &Registry) -> Part {
    let link = if *link == Query::default() { &Query::parse(SMALL) } else { link };
    Part {
        link: Reading::of_comparison(link, registry)
            .experiment
            .map_or(link.clone(), |experiment| experiment.link)
            .to_string(),
        ..Part::default()
    }
}

/// The same without its wording, so that typing starts no review.
fn substance(assignment: &Assignment) -> Assignment {
    let mut bare = Assignment::default();
    bare.parts.clone_from(&assignment.parts);
    for part in &mut bare.parts {
        part.text.clear();
        part.questions.iter_mut().for_each(|question| (question.text, question.points) = Default::default());
    }
    bare
}

#[component]
pub fn Builder(props: &Props) -> Html {
    match props.address.subject() {
        "" => {
            let mut first = Assignment::default();
            first.parts.push(new_part(&props.address.link, &props.registry));
            html! { <Draft desk={props.clone()} {first} /> }
        }
        packed => match Assignment::unpack(packed) {
            Ok(first) => html! { <Draft desk={props.clone()} {first} /> },
            Err(cause) => {
                html! { <main class="desk">{refusal("This assignment cannot be opened", &[cause])}</main> }
            }
        },
    }
}

#[derive(PartialEq, Properties)]
struct DraftProps {
    desk: Props,
    first: Assignment,
}

#[component]
fn Draft(DraftProps { desk, first }: &DraftProps) -> Html {
    let draft = use_state(|| first.clone());
    let (edit, packed, problems) = (Editor::new(&draft), draft.pack(), draft.problems(&desk.registry));
    let review = use_task(problems.is_empty().then(|| Review(substance(&draft))));
    let at = |view| Address::at(view, &packed, Query::default());
    use_effect_with(at(View::Build), |address| {
        let address = address.clone();
        let saving = Timeout::new(SAVE_MILLISECONDS, move || address.show(false));
        || drop(saving)
    });

    let parts = draft.parts.iter().enumerate().map(|(index, part)| html! {
        <section class="card padded" data-testid={format!("part-{}", index + 1)}>
            <div class="row spread">
                <h3>{format!("Experiment {}", index + 1)}</h3>
                <button onclick={edit.on(move |draft, _| _ = draft.parts.remove(index))}>{format!("Remove experiment {}", index + 1)}</button>
            </div>
            {part_form(part, draft.questions_before(index), &edit.within(move |draft| &mut draft.parts[index]), &desk.registry)}
        </section>
    });
    let added = new_part(&desk.address.link, &desk.registry);
    let (name, json) = (format!("{}.json", slug(&draft.title)), draft.to_json());
    let list = |items: &[String]| html! { <ul>{for items.iter().map(|item| html! { <li>{item}</li> })}</ul> };
    html! {
        <main class="desk narrow">
            <h2>{"Build an assignment"}</h2>
            <label class="labelled"><span>{"Title"}</span>
                <input type="text" value={draft.title.clone()} oninput={edit.on_text(|draft, text| draft.title = text)} /></label>
            <label class="labelled"><span>{"Instructions"}</span>
                <textarea value={draft.text.clone()} oninput={edit.on_text(|draft, text| draft.text = text)} /></label>
            {for parts}
            <div class="row"><button onclick={edit.on(move |draft, _| draft.parts.push(added.clone()))}>{"Add an experiment"}</button></div>
            <section class="notice column" data-testid="review" aria-live="polite">
                {match review.as_deref() {
                    _ if !problems.is_empty() => html! { <><h3>{"Before it can be set"}</h3>{list(&problems)}</> },
                    None => html! { <h3>{"Trying it as three students…"}</h3> },
                    Some(Ok(warnings)) if warnings.is_empty() => html! { <h3>{"Ready. Three trial students found nothing amiss."}</h3> },
                    Some(Ok(warnings)) => html! { <><h3 class="caution">{"Ready, but check these"}</h3>{list(warnings)}</> },
                    Some(Err(cause)) => html! { <h3 class="caution">{cause}</h3> },
                }}
            </section>
            if problems.is_empty() {
                <label class="labelled"><span>{"The link for students"}</span><input type="text" readonly=true data-testid="student-link" value={at(View::Assignment).url()} /></label>
                <div class="row">
                    <CopyButton name="copy-assignment" label="Copy the link" text={at(View::Assignment).url()} />
                    <button onclick={move |_| _ = export::save(&name, json.as_bytes())}>{"Save as a file"}</button>
                    <a href={at(View::Assignment).href()} target="_blank">{"Try it as a student"}</a>
                    <a href={at(View::Mark).href()} target="_blank">{"Mark it"}</a>
                </div>
                <small>{"Keep the link or the file: marking needs it. "}{CAVEAT}</small>
            }
        </main>
    }
}
