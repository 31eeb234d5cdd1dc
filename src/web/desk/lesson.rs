//! One lesson: a prediction, a live experiment, and its explanation.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Props;
use super::forms::{Editor, refusal};
use super::metrics::Metrics;
use super::running::use_run;
use crate::course::Lesson;
use crate::experiment::Reading;
use crate::web::Shared;
use crate::web::address::{Address, View};
use crate::web::browser::fetch_text;
use crate::web::charts::Charts;
use crate::web::runner::{Phase, Start};
use crate::web::scenes::Scenes;
use crate::words;

const PROJECTOR: &str = "projector";

type Lessons = Result<Vec<(String, Result<Lesson, String>)>, String>;

/// The lessons that `lessons/index.txt` names, once they have come.
#[hook]
pub fn use_lessons() -> Option<Rc<Lessons>> {
    let lessons = use_state(|| None);
    let setter = lessons.setter();
    use_effect_with((), move |()| spawn_local(async move { setter.set(Some(Rc::new(load().await))) }));
    (*lessons).clone()
}

async fn load() -> Lessons {
    let index = fetch_text("lessons/index.txt").await?;
    let names = index.lines().map(|line| line.trim().trim_end_matches(".md")).filter(|name| !name.is_empty());
    let lessons = names.map(async |name| {
        let path = format!("lessons/{name}.md");
        let lesson = fetch_text(&path)
            .await
            .and_then(|text| Lesson::parse(&text).map_err(|lack| format!("{path}: {lack}")));
        (name.to_owned(), lesson)
    });
    Ok(futures::future::join_all(lessons).await)
}

#[component]
pub fn LessonView(props: &Props) -> Html {
    let loaded = use_lessons();
    let refused = |cause: &str| html! { <main class="desk">{refusal("This lesson cannot be shown", &[cause.into()])}</main> };
    let lessons = match loaded.as_deref() {
        None => return html! { <main class="desk"><p>{"Loading…"}</p></main> },
        Some(Err(cause)) => return refused(cause),
        Some(Ok(lessons)) => lessons,
    };
    let Some(place) = lessons.iter().position(|(name, _)| name.eq_ignore_ascii_case(props.address.subject()))
    else {
        return refused(&format!(
            "the lessons are {}",
            lessons.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        ));
    };
    let on_projector = props.address.has(PROJECTOR);
    let anchor = |text, place: usize, on_projector: bool| {
        let address = |(name, _): &(String, _)| {
            Address::at(View::Lesson, name, props.address.link.clone())
                .with(PROJECTOR, on_projector.then_some(""))
        };
        lessons.get(place).map(|lesson| address(lesson).anchor("", text, &props.on_open))
    };
    match &lessons[place].1 {
        Err(cause) => refused(cause),
        Ok(lesson) => html! {
            <main class={classes!("desk", "lesson", on_projector.then_some(PROJECTOR))}>
                <nav aria-label="Lessons" class="row">
                    <small>{format!("Lesson {} of {}", place + 1, lessons.len())}</small>
                    {anchor("Previous", place.wrapping_sub(1), on_projector)}
                    {anchor("Next", place + 1, on_projector)}
                    {anchor(if on_projector { "Leave the projector view" } else { "Projector view" }, place, !on_projector)}
                </nav>
                <Stages desk={props.clone()} lesson={lesson.clone()} {on_projector} />
            </main>
        },
    }
}

#[derive(PartialEq, Properties)]
struct StagesProps {
    desk: Props,
    lesson: Lesson,
    on_projector: bool,
}

#[derive(Clone, Default)]
struct Stage {
    prediction: Option<usize>,
    has_begun: bool,
    /// On a projector: the curves shown, and one more for the explanation.
    revealed: usize,
}

#[component]
fn Stages(StagesProps { desk, lesson, on_projector }: &StagesProps) -> Html {
    let stage = use_state(Stage::default);
    let experiment =
        use_memo(lesson.link.clone(), |link| Reading::new(link, &desk.registry).experiment.map(Shared::new));
    let progress = use_run((*experiment).clone().ok().filter(|_| stage.has_begun), Start::Afresh);
    let live = use_node_ref();
    // On a projector the question fills the screen, and the charts begin below it.
    use_effect_with((live.clone(), stage.has_begun, *on_projector), |(live, _, on_projector)| {
        live.cast::<web_sys::Element>()
            .filter(|_| *on_projector)
            .inspect(|live| live.scroll_into_view_with_bool(false));
    });
    let experiment = match &*experiment {
        Ok(experiment) => experiment,
        Err(problems) => return refusal("This lesson’s link cannot run", &[problems.to_string()]),
    };
    let (edit, curves) = (
        Editor::new(&stage),
        experiment.study.as_ref().map_or_else(
            || experiment.arms.iter().map(|arm| arm.estimators.len()).sum(),
            |study| study.entrants.len(),
        ),
    );
    let revealed = if *on_projector { stage.revealed } else { usize::MAX };
    let is_explained = progress.phase == Some(Phase::Done) && revealed > curves;
    let markup = |html: &str| Html::from_html_unchecked(html.to_owned().into());

    let predictions = lesson.predictions.iter().enumerate().map(|(place, prediction)| {
        let checked = stage.prediction == Some(place);
        let verdict = if prediction.is_right { "Right" } else if checked { "Not this time" } else { "" };
        html! {
            <label class={classes!("card", (is_explained && prediction.is_right).then_some("right"))}>
                <input type="radio" name="prediction" {checked} disabled={stage.has_begun} onchange={edit.on(move |stage, _| stage.prediction = Some(place))} />
                <span>{markup(&prediction.html)}</span>
                if is_explained { <b>{verdict}</b> }
            </label>
        }
    });
    let next = match stage.revealed {
        _ if !stage.has_begun => Some("Run the experiment"),
        _ if !on_projector => None,
        shown if shown < curves => Some("Show the next curve"),
        shown => (shown == curves).then_some("Explain"),
    };
    let onclick =
        edit.on(|stage, _: &MouseEvent| (stage.has_begun, stage.revealed) = (true, stage.revealed + 1));
    html! {
        <>
            <h2>{&lesson.title}</h2>
            <div class="prose">{markup(&lesson.introduction)}</div>
            <div class="predictions" role="radiogroup" aria-label="Your prediction">{for predictions}</div>
            if let Some(Phase::Failed(cause)) = &progress.phase {
                {refusal("The run failed", std::slice::from_ref(cause))}
            } else if stage.has_begun {
                <div class="live" ref={live} key={on_projector.to_string()}>
                    if !on_projector && experiment.study.is_none() { <Scenes registry={desk.registry.clone()} experiment={experiment.clone()} plan={progress.plan.clone()} theme={desk.theme} /> }
                    if experiment.study.is_some() {
                        <Metrics registry={desk.registry.clone()} experiment={experiment.clone()} summary={progress.summary.clone()} theme={desk.theme} {revealed} />
                    } else {
                        <Charts registry={desk.registry.clone()} experiment={experiment.clone()} summary={progress.summary.clone()} theme={desk.theme} {revealed} />
                    }
                </div>
            }
            if let Some(next) = next {
                <div class="row advance">
                    <button class="primary" data-testid="advance" disabled={stage.prediction.is_none() && !on_projector} {onclick}>{next}</button>
                    if stage.prediction.is_none() && !on_projector { <small>{"Predict first."}</small> }
                </div>
            }
            <div class="prose" data-testid="explanation" aria-live="polite">
                if is_explained {
                    <p class="verdict">{progress.summary.as_ref().and_then(|summary| words::verdict(summary))}</p>
                    {markup(&lesson.explanation)}
                    <p>{Address::of(experiment.link.clone(), None).anchor("", "Change this experiment in the lab", &desk.on_open)}</p>
                }
            </div>
        </>
    }
}
