//! An assignment as a student does it. Each answer is kept in the browser as it is typed.

use std::cell::RefCell;
use std::collections::BTreeMap;

use twox_hash::XxHash64;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use super::forms::{refusal, slug, typed};
use super::student_part::PartView;
use crate::course::{Assignment, HandIn, HandedPart, MAX_ANSWER_CHARS, Question, normal_id};
use crate::experiment::Query;
use crate::io::cells::typed_number;
use crate::web::{Shared, browser, export};
use crate::words::{counted, numbers};

/// Where an assignment's work is kept. Mending its wording leaves that as it is.
fn storage_key(assignment: &Assignment) -> String {
    let links: String =
        assignment.parts.iter().map(|part| format!(" {} {}", part.link, part.questions.len())).collect();
    format!("rollout-lab-work {:x}", XxHash64::oneshot(0, (assignment.title.clone() + &links).as_bytes()))
}

#[component]
pub fn Student(props: &Props) -> Html {
    let assignment = use_memo((), |()| {
        let assignment = Assignment::unpack(props.address.subject()).map_err(|cause| vec![cause])?;
        let problems = assignment.problems(&props.registry);
        if problems.is_empty() { Ok(Shared::new(assignment)) } else { Err(problems) }
    });
    let key = assignment.as_ref().as_ref().map_or(String::new(), |assignment| storage_key(assignment));
    let (student, input) = (use_state(|| browser::stored(&key).unwrap_or_default()), use_node_ref());
    let assignment = match &*assignment {
        Ok(assignment) => assignment,
        Err(problems) => {
            return html! { <main class="desk">{refusal("This assignment cannot be opened", problems)}</main> };
        }
    };
    let sign_in = {
        let (student, key) = (student.setter(), key.clone());
        Callback::from(move |id: String| {
            browser::store(&key, &id);
            student.set(id);
        })
    };
    let onsubmit = sign_in.reform({
        let input = input.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            input.cast::<HtmlInputElement>().map_or(String::new(), |input| normal_id(&input.value()))
        }
    });
    html! {
        <main class="desk narrow">
            <h2 class="plain">{&assignment.title}</h2>
            <p class="plain">{&assignment.text}</p>
            if student.is_empty() {
                <form class="row ends" {onsubmit}>
                    <label class="labelled"><span>{"Your student id"}</span><input ref={input} type="text" required=true maxlength="100" autocomplete="off" /></label>
                    <button class="primary">{"Start"}</button>
                </form>
                <small>{"It sets your seed, so your numbers are your own. Type it as your course has it. Case and spaces make no difference."}</small>
            } else {
                <div class="row">
                    <span>{"Working as "}<b data-testid="student">{&*student}</b></span>
                    <button onclick={sign_in.reform(|_| String::new())}>{"Change"}</button>
                </div>
                <Work desk={props.clone()} assignment={assignment.clone()} student={(*student).clone()} storage={format!("{key} {}", *student)} />
            }
        </main>
    }
}

#[derive(PartialEq, Properties)]
struct WorkProps {
    desk: Props,
    assignment: Shared<Assignment>,
    student: String,
    /// The start of its keys in the browser's storage.
    storage: String,
}

#[component]
fn Work(WorkProps { desk, assignment, student, storage }: &WorkProps) -> Html {
    // Each entry has its own key, so that a second tab overwrites only what is typed in it.
    let (entries, is_kept) =
        (use_mut_ref(BTreeMap::<String, String>::new), use_state_eq(|| browser::store(storage, "")));
    let (runs, redraw) = (
        use_memo((), |()| RefCell::new(vec![None::<HandedPart>; assignment.parts.len()])),
        use_force_update(),
    );
    let entry = |name: &str| {
        browser::stored(&format!("{storage} {name}"))
            .filter(|_| *is_kept)
            .or(entries.borrow().get(name).cloned())
            .unwrap_or_default()
    };
    let on_entry = |name: String| {
        let (entries, is_kept, redraw, key) =
            (entries.clone(), is_kept.clone(), redraw.clone(), format!("{storage} {name}"));
        Callback::from(move |text: String| {
            if !browser::store(&key, &text) {
                is_kept.set(false);
            }
            entries.borrow_mut().insert(name.clone(), text);
            redraw.force_update();
        })
    };
    let answers: Vec<_> =
        (1..=assignment.questions().count()).map(|number| entry(&format!("answer {number}"))).collect();
    entries
        .borrow_mut()
        .extend((1..).zip(&answers).map(|(number, answer)| (format!("answer {number}"), answer.clone())));

    let parts = assignment.parts.iter().enumerate().map(|(index, part)| {
        let (runs, redraw, before) = (runs.clone(), redraw.clone(), assignment.questions_before(index));
        let on_run = Callback::from(move |run| {
            runs.borrow_mut()[index] = run;
            redraw.force_update();
        });
        let questions = (before + 1..).zip(&part.questions).map(|(number, own)| question(number, own, &answers[number - 1], on_entry(format!("answer {number}"))));
        html! {
            <section class="part" data-testid={format!("part-{}", index + 1)}>
                <h3>{format!("Experiment {}", index + 1)}</h3>
                <p class="plain">{&part.text}</p>
                <PartView desk={desk.clone()} part={part.clone()} number={index + 1} student={student.clone()}
                    choices={Query::parse(&entry(&format!("choices {index}")))} on_choices={on_entry(format!("choices {index}"))} {on_run} />
                {for questions}
            </section>
        }
    });
    let parts: Vec<_> = parts.collect();
    let handed = runs
        .borrow()
        .iter()
        .zip(&assignment.parts)
        .enumerate()
        .map(|(index, (run, part))| {
            Some(HandedPart {
                answers: answers[assignment.questions_before(index)..][..part.questions.len()].to_vec(),
                ..run.clone()?
            })
        })
        .collect::<Option<Vec<_>>>();
    let (blank, disabled) =
        (answers.iter().filter(|answer| answer.trim().is_empty()).count(), handed.is_none());
    let (assignment, student) = (assignment.clone(), student.clone());
    let onclick = move |_| {
        let hand_in = HandIn::new(
            &assignment,
            &student,
            js_sys::Date::new_0().to_iso_string().into(),
            handed.clone().unwrap_or_default(),
        );
        export::save(
            &format!("{}-{}.json", slug(&assignment.title), slug(&student)),
            hand_in.to_json().as_bytes(),
        );
    };
    html! {
        <>
            if !*is_kept { <p class="notice wrong" role="alert">{"This browser is not keeping your answers. Download your hand-in before you reload or leave."}</p> }
            {for parts}
            <div class="notice">
                <button class="primary" data-testid="hand-in" {disabled} {onclick}>{"Download my hand-in"}</button>
                <span>
                    if disabled { {"Every experiment has to finish first. "} }
                    if blank > 0 { {format!("{} left blank. ", counted(blank as u64, "answer"))} }
                    {"Submit that file as your lecturer asks: nothing is sent from here."}
                </span>
            </div>
        </>
    }
}

fn question(number: usize, question: &Question, answer: &str, on_answer: Callback<String>) -> Html {
    let (oninput, value, id) =
        (on_answer.reform(|event: InputEvent| typed(&event)), answer.to_owned(), format!("answer-{number}"));
    let reading =
        typed_number(answer).map(|number| format!("Read as {}.", crate::setting::Number::Real(number)));
    let is_unreadable = reading.is_err() && !answer.trim().is_empty();
    let worth =
        format!("{} point{}", numbers(&[question.points]), if question.points == 1.0 { "" } else { "s" });
    html! {
        <div class="card padded question">
            <label for={id.clone()}><b>{format!("Question {number} ({worth}). ")}</b><span class="plain">{&question.text}</span></label>
            if let Some(ask) = &question.asks {
                <div class="row">
                    <input id={id.clone()} data-testid={id.clone()} type="text" maxlength="40" autocomplete="off" aria-invalid={is_unreadable.to_string()}
                        aria-describedby={format!("{id}-hint")} {value} {oninput} />
                    <small id={format!("{id}-hint")} class={is_unreadable.then_some("caution")}>
                        {format!("Round to {} or more. ", counted(ask.digits.into(), "significant digit"))}
                        if !answer.trim().is_empty() { {reading.unwrap_or_else(super::forms::sentence)} }
                    </small>
                </div>
            } else {
                <textarea id={id.clone()} data-testid={id} rows="5" maxlength={MAX_ANSWER_CHARS.to_string()} {value} {oninput} />
            }
        </div>
    }
}
