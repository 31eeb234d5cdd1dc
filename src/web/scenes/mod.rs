//! One canvas for each collector, replaying the experiment's first trial.

mod arm;
mod bandit;
mod cartpole;
mod choice;
mod gridworld;
mod lds;
mod mountaincar;
mod pen;
mod scene;
mod singlepath;
mod together;

use gloo_events::EventListener;
use gloo_render::{AnimationFrame, request_animation_frame};
use scene::Scene;
pub use scene::{action_name, draw_still, state_name};
pub use together::draw_together;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{Shared, browser};
use crate::chart::Theme;
use crate::experiment::{Arm, Experiment, Plan, Registry, Run};
use crate::words;

const SPEEDS: [(f64, &str); 5] = [(0.1, "0.1×"), (0.25, "0.25×"), (1.0, "1×"), (4.0, "4×"), (16.0, "16×")];
/// After a longer gap, as in a hidden tab, the replay goes on from where it was.
const LONGEST_FRAME: f64 = 0.1;
/// The most of a frame that is spent on earlier data.
const CATCH_UP_SECONDS: f64 = 0.008;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub experiment: Shared<Experiment>,
    pub plan: Option<Shared<Plan>>,
    pub theme: Theme,
    #[prop_or_default]
    pub children: Html,
}

pub enum Message {
    Frame(f64),
    Resized,
    TogglePause,
    Speed(f64),
    /// Show the scene at this place, on a screen with room for one.
    Show(usize),
}

pub struct Scenes {
    scenes: Vec<Scene>,
    /// The scenes' runs, until they are past their earlier data.
    early: Vec<Run>,
    canvases: Vec<NodeRef>,
    paused: bool,
    speed: f64,
    shown: usize,
    last_frame: f64,
    next_frame: Option<AnimationFrame>,
    _resize: EventListener,
}

/// The first arm of each collector.
fn featured(experiment: &Experiment) -> impl Iterator<Item = &Arm> {
    experiment.arms.chunk_by(|left, right| left.collector.name == right.collector.name).map(|arms| &arms[0])
}

impl Scenes {
    fn restart(&mut self, props: &Props) {
        self.canvases.resize_with(featured(&props.experiment).count(), NodeRef::default);
        self.shown = self.shown.min(self.canvases.len() - 1);
        self.scenes.clear();
        let runs = props
            .plan
            .iter()
            .flat_map(|plan| featured(&plan.experiment).map(|arm| Run::unscored(plan, arm, 0)));
        self.early = runs.collect();
        self.catch_up(props);
    }

    /// Feeds the collectors a frame's share of their earlier data, and opens the scenes once they have had it all.
    fn catch_up(&mut self, props: &Props) {
        let Some(plan) = &props.plan else { return };
        let deadline = browser::now() + CATCH_UP_SECONDS;
        for run in &mut self.early {
            while run.is_early() && run.step().is_ok() {
                if browser::now() > deadline {
                    return;
                }
            }
        }
        for (run, arm) in self.early.drain(..).zip(featured(&plan.experiment)) {
            self.scenes.push(Scene::new(plan, arm, run, place(props, arm)));
        }
    }

    fn draw(&mut self, context: &Context<Self>, everything: bool) {
        for (index, node) in self.canvases.iter().enumerate() {
            let scene = self.scenes.get_mut(index);
            if everything || scene.as_ref().is_some_and(|scene| scene.has_moved()) {
                node.cast().inspect(|canvas| scene::draw(scene, canvas, &context.props().theme));
            }
        }
        let is_playing = !self.paused && !self.scenes.is_empty();
        if (is_playing || !self.early.is_empty()) && self.next_frame.is_none() {
            let scope = context.link().clone();
            self.next_frame =
                Some(request_animation_frame(move |time| scope.send_message(Message::Frame(time / 1000.0))));
        }
    }
}

fn place(props: &Props, arm: &Arm) -> usize {
    props.registry.place_of(arm.collector.name)
}

impl Component for Scenes {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let scope = context.link().clone();
        let mut scenes = Self {
            scenes: Vec::new(),
            early: Vec::new(),
            canvases: Vec::new(),
            paused: browser::matches_media("(prefers-reduced-motion: reduce)"),
            speed: 1.0,
            // A phone opens on a collector that corrects, where there is one.
            shown: featured(&context.props().experiment)
                .position(|arm| !arm.collector.data.ratios)
                .unwrap_or(0),
            last_frame: 0.0,
            next_frame: None,
            _resize: EventListener::new(&browser::window(), "resize", move |_| {
                scope.send_message(Message::Resized)
            }),
        };
        scenes.restart(context.props());
        scenes
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let is_another_run = props.plan != old.plan || props.experiment != old.experiment;
        if is_another_run {
            self.restart(props);
        }
        is_another_run || props.theme != old.theme
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Frame(time) => {
                let seconds =
                    (time - std::mem::replace(&mut self.last_frame, time)).clamp(0.0, LONGEST_FRAME);
                self.next_frame = None;
                self.catch_up(context.props());
                if !self.paused {
                    self.scenes.iter_mut().for_each(|scene| scene.play(seconds * self.speed));
                }
                self.draw(context, false);
                return false;
            }
            Message::Resized => {}
            Message::TogglePause => self.paused = !self.paused,
            Message::Speed(speed) => self.speed = speed,
            Message::Show(place) => self.shown = place,
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.draw(context, true);
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, scope) = (context.props(), context.link());
        let own = |arm: &Arm| format!("--own: {}", props.theme.collector(place(props, arm)));
        let curves = words::arm_curves(&props.experiment);
        let cards = featured(&props.experiment).zip(&self.canvases).enumerate().map(|(index, (arm, node))| {
            let entry = arm.collector;
            let swept = curves.iter().find(|curve| curve.collector == entry.name).map(|curve| words::swept_params(curve, &curves));
            let title = swept.filter(|swept| !swept.is_empty()).unwrap_or(entry.title.into());
            html! {
                <figure class={classes!("card", "scene", (index == self.shown).then_some("shown"))} style={own(arm)}>
                    <figcaption title={entry.help}><span class="swatch" /><b>{entry.name.to_uppercase()}</b><span>{title}</span></figcaption>
                    <canvas ref={node} data-testid={format!("scene-{}", entry.name)} role="img" aria-label={entry.title} />
                </figure>
            }
        });
        let tabs = featured(&props.experiment).enumerate().map(|(index, arm)| html! {
            <button style={own(arm)} aria-pressed={(index == self.shown).to_string()} onclick={scope.callback(move |_| Message::Show(index))}>
                {arm.collector.name.to_uppercase()}
            </button>
        });
        let on_speed = scope.callback(|event: Event| {
            Message::Speed(event.target_unchecked_into::<HtmlSelectElement>().value().parse().unwrap_or(1.0))
        });
        html! {
            <section class="scenes" aria-label="The first trial, replayed">
                <div class="stage">{for cards}</div>
                <div class="playback">
                    <div class="tabs">{for tabs}</div>
                    <small>{"The first trial, replayed. A ring marks a corrected action: one that π would not have taken on the same random draw."}</small>
                    {props.children.clone()}
                    <button data-testid="pause" onclick={scope.callback(|_| Message::TogglePause)}>{if self.paused { "Play" } else { "Pause" }}</button>
                    <select aria-label="Replay speed" onchange={on_speed}>
                        {for SPEEDS.iter().map(|(speed, name)| html! { <option value={speed.to_string()} selected={*speed == self.speed}>{*name}</option> })}
                    </select>
                </div>
            </section>
        }
    }
}
