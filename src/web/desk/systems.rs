//! GAT's first trial: one controller on the simulator, the grounded simulator and the real system together.

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::tasks::{Task, use_task};
use crate::chart::{Axis, Figure, Form, Mark, Series, Style, Theme};
use crate::env::arm;
use crate::experiment::{Plan, Query, Reading, Registry};
use crate::study::gat::{self, Round};
use crate::web::plot::Plot;
use crate::web::{browser, scenes};
use crate::words::significant;

const ROUNDS: usize = 4;
/// Each system's name, and its place in the palette. The first two have the colours of UNGROUNDED and GAT.
const SYSTEMS: [(&str, usize); 3] = [("Simulator", 0), ("Grounded", 2), ("Real", 3)];
/// The arm is near its goal long before its episode ends.
const ARM_STEPS: usize = 25;
const FRAME_MILLISECONDS: u32 = 16;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ground(Query);

impl Task for Ground {
    const NAME: &str = "ground";
    type Output = Vec<Round>;

    fn perform(self, _: &JsValue, registry: &Registry) -> Result<Vec<Round>, String> {
        let experiment =
            Reading::new(&self.0, registry).experiment.map_err(|problems| problems.to_string())?;
        let plan = Plan::bundled(experiment).map_err(|error| error.to_string())?;
        let mut entrants = plan.experiment.study.iter().flat_map(|study| &study.entrants);
        let entrant =
            entrants.find(|entrant| entrant.method.name == gat::GROUNDED.name).ok_or("GAT is not run.")?;
        Ok(gat::rounds(&plan.study_context(&entrant.values, 0), ROUNDS))
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Query,
    pub domain: &'static str,
    pub theme: Theme,
}

#[component]
pub fn Systems(Props { link, domain, theme }: &Props) -> Html {
    let (rounds, chosen, node) = (use_task(Some(Ground(link.clone()))), use_state(|| 0), use_node_ref());
    let paused = use_state(|| browser::matches_media("(prefers-reduced-motion: reduce)"));
    let is_arm = *domain == arm::ENTRY.name;
    let round = rounds.as_deref().and_then(|rounds| rounds.as_ref().ok()).map(|rounds: &Vec<Round>| {
        let mut round = rounds[*chosen].clone();
        round
            .states
            .iter_mut()
            .for_each(|states| states.truncate(if is_arm { ARM_STEPS } else { states.len() }));
        round
    });
    use_effect_with(
        (round.clone(), node.clone(), *theme, *paused, is_arm),
        |(round, node, theme, paused, is_arm)| {
            let (round, node, theme, paused, is_arm, started) =
                (round.clone(), node.clone(), *theme, *paused, *is_arm, browser::now());
            let paint = move || {
                let (round, canvas) = round.as_ref().zip(node.cast())?;
                let systems = std::array::from_fn(|system| {
                    (SYSTEMS[system].0, theme.collector(SYSTEMS[system].1), &round.states[system][..])
                });
                scenes::draw_together(
                    &canvas,
                    &theme,
                    is_arm,
                    systems,
                    (!paused).then(|| browser::now() - started),
                )
            };
            paint();
            let again = paint.clone();
            let timers = (
                (!paused).then(|| Interval::new(FRAME_MILLISECONDS, move || _ = again())),
                EventListener::new(&browser::window(), "resize", move |_| _ = paint()),
            );
            || drop(timers)
        },
    );

    let buttons = (0..=ROUNDS).map(|number| {
        let (setter, name) = (chosen.setter(), if number == 0 { "Before grounding".into() } else { format!("Round {number}") });
        html! { <button aria-pressed={(number == *chosen).to_string()} onclick={move |_| setter.set(number)}>{name}</button> }
    });
    let said = match (&round, rounds.as_deref()) {
        (Some(Round { real_episodes, returns, .. }), _) => {
            let [raw, grounded, real] = returns.map(|value| significant(value, 3));
            format!(
                "After {real_episodes} real episodes, a typical return is {raw} in the simulator, {grounded} in the grounded one, and {real} for real."
            )
        }
        (_, Some(Err(cause))) => cause.clone(),
        _ => "Learning the first trial’s controllers…".into(),
    };
    let (toggle, coordinate) = (paused.clone(), if is_arm { "First joint’s angle" } else { "Position" });
    html! {
        <section class="scenes systems" aria-label="The first trial of GAT">
            <div class="charts">
                <figure class="card chart">
                    <figcaption><h2>{"One controller, three systems"}</h2><small>{"“real” is a second simulator"}</small></figcaption>
                    <div class="plot"><canvas ref={node} data-testid="scene-gat" role="img" aria-label={said.clone()} /></div>
                </figure>
                <Plot name="systems" title={coordinate} subtitle="in that episode" theme={*theme} figure={round.as_ref().map(|round| figure(round, coordinate))} />
            </div>
            <div class="row">
                {for buttons}
                <button data-testid="pause" onclick={move |_| toggle.set(!*toggle)}>{if *paused { "Play" } else { "Pause" }}</button>
                <small data-testid="grounding" role="status">{said}</small>
            </div>
        </section>
    }
}

fn figure(round: &Round, coordinate: &str) -> Figure {
    let series =
        round.states.iter().zip(SYSTEMS).enumerate().map(|(system, (states, (name, colour)))| Series {
            label: name.into(),
            style: Style { collector: colour, dashes: system, ..Style::default() },
            form: Form::Line,
            marks: (0..)
                .zip(states)
                .map(|(t, state)| Mark { x: t.into(), y: state[0], band: None, cautions: Vec::new() })
                .collect(),
        });
    let series: Vec<_> = series.collect();
    let marks = || series.iter().flat_map(|series| &series.marks);
    Figure::new(
        Axis::covering("Step", false, marks().map(|mark| mark.x), 0.02),
        Axis::covering(coordinate, false, marks().map(|mark| mark.y), 0.07),
        series,
    )
}
