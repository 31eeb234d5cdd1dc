//! The student chooses the actions on a table, and races ROS on sampling error.

use std::cell::RefCell;

use yew::prelude::*;

use super::Props;
use super::steps::{Still, choices};
use crate::chart::{Axis, Figure, Form, Mark, Series, Style};
use crate::course::{MAX_STEPS, Stepper};
use crate::experiment::settings::{CURVES, EARLIER};
use crate::experiment::{Plan, Reading, Registry};
use crate::web::Shared;
use crate::web::plot::Plot;
use crate::web::scenes::action_name;
use crate::words::{self, counted, significant};

/// The first stands in for the student.
const RUNNERS: [(&str, usize); 3] = [("You", 4), ("ROS", 2), ("OS", 0)];

#[derive(PartialEq, Properties)]
pub struct RaceProps {
    pub desk: Props,
    pub plan: Shared<Plan>,
}

/// The student, ROS and OS, each at the start of the first trial. ROS keeps the link's settings, if that has any.
fn line_up(plan: &Plan, registry: &Registry) -> Option<[Stepper; 3]> {
    let link =
        plan.experiment.link.edited(EARLIER.key, "0", registry).edited(CURVES.key, "os:mc,ros:mc", registry);
    let plan = Plan { experiment: Reading::of_comparison(&link, registry).experiment.ok()?, ..plan.clone() };
    let [os, ros] = [0, 1].map(|arm| Stepper::new(&plan, &plan.experiment.arms[arm]).ok());
    Some([os.clone()?, ros?, os?])
}

#[component]
pub fn Race(RaceProps { desk, plan }: &RaceProps) -> Html {
    let runners =
        use_memo((), |()| line_up(plan, &desk.registry).map(|start| (start[0].clone(), RefCell::new(start))));
    let redraw = use_force_update();
    let Some((_, racing)) = &*runners else { return Html::default() };
    let (racing, domain) = (racing.borrow(), plan.experiment.domain.name);
    let (steps, Ok(upcoming)) = (racing[0].frames.len(), racing[0].upcoming()) else {
        return Html::default();
    };

    // Keeps so many of the student's steps, and then takes an action.
    let play = |kept: usize, action: Option<usize>| {
        let (runners, redraw) = (runners.clone(), redraw.clone());
        Callback::from(move |_: MouseEvent| {
            let Some((start, racing)) = &*runners else { return };
            let [student, rivals @ ..] = &mut *racing.borrow_mut();
            if kept < student.frames.len() {
                let played = std::mem::replace(student, start.clone());
                played.frames[..kept].iter().for_each(|frame| _ = student.choose(frame.chosen));
            }
            action.filter(|_| kept < MAX_STEPS).map(|action| student.choose(action));
            rivals
                .iter_mut()
                .filter(|rival| rival.frames.len() < student.frames.len())
                .for_each(|rival| _ = rival.step());
            let redraw = redraw.clone();
            wasm_bindgen_futures::spawn_local(async move { redraw.force_update() });
        })
    };
    let actions = upcoming.alternatives.iter().enumerate().map(|(action, alternative)| {
        html! { <button aria-label={format!("Take {}", action_name(domain, action))} disabled={alternative.chance == 0.0} onclick={play(steps, Some(action))}>{action_name(domain, action)}</button> }
    });
    let errors = |runner: &Stepper| {
        runner.frames.iter().take(steps).filter_map(|frame| frame.sampling_error).collect::<Vec<_>>()
    };
    let errors: Vec<_> = racing.iter().map(errors).collect();
    html! {
        <>
            <h2>{"Be the collector"}</h2>
            <p>{"Choose the actions so that the data’s shares match π in every state. ROS and OS take a step whenever you do."}</p>
            <div class="row" data-testid="race">
                {for actions}
                <button onclick={play(steps.saturating_sub(1), None)}>{"Undo"}</button>
                <button onclick={play(0, None)}>{"Start again"}</button>
            </div>
            <p class="verdict" role="status" data-testid="standing">{standing(&errors)}</p>
            <div class="beside" style={format!("--own: {}", desk.theme.collector(RUNNERS[0].1))}>
                if steps > 0 {
                    <Still moments={Shared::new(racing[0].frames.iter().map(|frame| frame.moment.clone()).collect::<Vec<_>>())} plan={plan.clone()} name="You" place={RUNNERS[0].1} theme={desk.theme} />
                }
                <section class="card padded">
                    <p><b>{format!("You are in state {}, in episode {}.", words::numbers(&upcoming.moment.step.observation), upcoming.moment.episode + 1)}</b></p>
                    {choices(&upcoming, domain, true, None)}
                </section>
            </div>
            if steps > 1 { <Plot name="race" title="Sampling error" subtitle="lower is better" figure={figure(&errors)} theme={desk.theme} /> }
        </>
    }
}

fn standing(errors: &[Vec<f64>]) -> String {
    let [Some(&own), Some(&ros), Some(&os)] = [0, 1, 2].map(|runner| errors[runner].last()) else {
        return "Take an action to begin.".into();
    };
    let place = match own - ros {
        gap if gap.abs() < 1e-12 => "You are level with ROS",
        ..0.0 => "You are ahead of ROS",
        _ => "ROS is ahead",
    };
    let [own, ros, os] = [own, ros, os].map(|error| significant(error, 3));
    format!(
        "{place}. After {}, your sampling error is {own}, ROS’s is {ros} and OS’s is {os}.",
        counted(errors[0].len() as u64, "step")
    )
}

fn figure(errors: &[Vec<f64>]) -> Figure {
    let series =
        RUNNERS.iter().zip(errors).enumerate().map(|(dashes, (&(name, collector), errors))| Series {
            label: name.into(),
            style: Style { collector, dashes, ..Style::default() },
            form: Form::Line,
            marks: (1..)
                .zip(errors)
                .map(|(step, &y)| Mark { x: f64::from(step), y, band: None, cautions: Vec::new() })
                .collect(),
        });
    let x = Axis::covering("Steps", false, [1.0, errors[0].len().max(10) as f64], 0.02);
    let y = Axis::covering("Sampling error", false, errors.iter().flatten().copied().chain([0.0]), 0.05);
    Figure::new(x, y, series.collect())
}
