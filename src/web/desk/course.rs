//! The course's front page: the lessons, the step-through, and the ways to set and mark work.

use yew::prelude::*;

use super::Props;
use super::forms::refusal;
use super::lesson::use_lessons;
use crate::course::Assignment;
use crate::experiment::Query;
use crate::web::address::{Address, View};

const STEP_THROUGHS: [(&str, &str, &str); 3] = [
    ("GridWorld", "See why each collector chose each move, and then race ROS yourself.", "env=gridworld"),
    (
        "A bandit with four arms",
        "The smallest case: one state, and counts that can be checked by hand.",
        "env=bandit&bandit.means=0,1,2,3&bandit.stds=1&ros.alpha=10",
    ),
    ("CartPole", "No state comes twice, so a network has to say which ones are alike.", "env=cartpole"),
];

#[component]
pub fn Course(props: &Props) -> Html {
    let lessons = use_lessons();
    let listed = match lessons.as_deref() {
        Some(Ok(lessons)) => html! {
            <ol class="lessons">{for lessons.iter().map(|(name, lesson)| html! {
                <li>{props.anchor("", lesson.as_ref().map_or(name, |lesson| &lesson.title), View::Lesson, name)}</li>
            })}</ol>
        },
        Some(Err(cause)) => refusal("The lessons cannot be listed", std::slice::from_ref(cause)),
        None => html! { <p>{"Loading…"}</p> },
    };
    let step_throughs = STEP_THROUGHS.map(|(title, text, link)| {
        card(
            title,
            text,
            Address::at(View::Steps, "", Query::parse(link)).anchor("quick", "Step through", &props.on_open),
        )
    });
    let ready = Assignment::ready().map(|assignment| {
        let packed = assignment.pack();
        let anchor = |class, text, view| {
            Address::at(view, &packed, Query::default()).anchor(class, text, &props.on_open)
        };
        let anchors = [
            anchor("quick", "Open as a student", View::Assignment),
            anchor("", "Adapt", View::Build),
            anchor("", "Mark", View::Mark),
        ];
        card(
            &assignment.title,
            assignment.text.lines().next().unwrap_or_default(),
            anchors.into_iter().collect(),
        )
    });
    html! {
        <main class="gallery" data-testid="course">
            <h2>{"Teach with the lab"}</h2>
            <p>{"Project a lesson, set homework as one link, and mark a class in a minute. There are no accounts and no server."}</p>
            <section><h2>{"Lessons"}<span class="after">{"Predict, run, explain. About 50 minutes in all."}</span></h2>{listed}</section>
            <section><h2>{"One action at a time"}</h2><ul>{for step_throughs}</ul></section>
            <section><h2>{"Ready assignments"}</h2><ul>{for ready}</ul></section>
            <section>
                <h2>{"Your own assignment"}</h2>
                <ul>
                    {card("Build", "Turn experiments into one link, with your questions and points.", props.anchor("quick", "Build an assignment", View::Build, ""))}
                    {card("Mark", "Drop the hand-ins, or your course site’s zip, and get a row for each student.", props.anchor("quick", "Mark hand-ins", View::Mark, ""))}
                </ul>
            </section>
        </main>
    }
}

fn card(title: &str, text: &str, anchors: Html) -> Html {
    html! { <li class="card"><h3>{title}</h3><p>{text}</p><div>{anchors}</div></li> }
}
