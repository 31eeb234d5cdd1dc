//! The root component: one link, its run, and the parts that show them.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::about::About;
use super::controls::Controls;
use super::findings::{Charts, Results};
use super::runner::{Event, Phase, Runner};
use super::scenes::Scenes;
use super::toolbar::Toolbar;
use super::{Shared, address, browser};
use crate::chart::Theme;
use crate::experiment::{Field, Problem, Query, Reading, Registry};
use crate::words;

/// Results are redrawn this often at most, which leaves the cores to the workers.
const REDRAW_MILLISECONDS: u32 = 120;
/// The length that a preview aims at.
const PREVIEW_SECONDS: f64 = 10.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
}

pub enum Message {
    /// Back or Forward was pressed.
    Navigated,
    Open(Query),
    Edit(&'static str, String),
    Run,
    Stop,
    /// From the run with this number.
    Event(u32, Event),
    Redraw,
    /// A theme, and whether the visitor chose it.
    Theme(Theme, bool),
}

pub struct App {
    link: Query,
    fields: Shared<Vec<Field>>,
    problems: Shared<Vec<Problem>>,
    runner: Option<Runner>,
    run_number: u32,
    theme: Theme,
    redraw: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let window = browser::window();
        let (navigated, restyled) = (context.link().clone(), context.link().clone());
        let mut listeners = vec![EventListener::new(&window, "popstate", move |_| {
            navigated.send_message(Message::Navigated)
        })];
        listeners.extend(window.match_media(browser::PREFERS_DARK).ok().flatten().map(|scheme| {
            EventListener::new(&scheme, "change", move |_| {
                restyled.send_message(Message::Theme(browser::preferred_theme(), false))
            })
        }));
        let mut app = Self {
            link: Query::default(),
            fields: Shared::new(Vec::new()),
            problems: Shared::new(Vec::new()),
            runner: None,
            run_number: 0,
            theme: browser::preferred_theme(),
            redraw: None,
            _listeners: listeners,
        };
        browser::apply_theme(&app.theme, false);
        app.open(context, address::query(), false, false);
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Navigated if address::query() == self.link => {}
            Message::Navigated => self.open(context, address::query(), false, false),
            Message::Open(link) => self.open(context, link, true, false),
            Message::Edit(key, value) => {
                self.open(context, self.link.edited(key, &value, &context.props().registry), true, false)
            }
            Message::Run => {
                if !self.runner.as_mut().is_some_and(Runner::resume) {
                    self.open(context, self.link.clone(), false, true);
                }
            }
            Message::Stop => self.runner.iter_mut().for_each(Runner::stop),
            Message::Event(number, event) => return number == self.run_number && self.hear(context, event),
            Message::Redraw => self.redraw = None,
            Message::Theme(theme, chosen) => {
                browser::apply_theme(&theme, chosen);
                self.theme = theme;
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (registry, theme, scope) = (&context.props().registry, self.theme, context.link());
        let state = match self.runner.as_ref().map(|runner| &runner.phase) {
            Some(Phase::Preparing | Phase::Running) => "running",
            Some(Phase::Offered | Phase::Stopped) => "idle",
            Some(Phase::Done) => "done",
            Some(Phase::Failed(_)) | None => "error",
        };
        let on_edit = scope.callback(|(key, value)| Message::Edit(key, value));
        let other_theme = if theme == Theme::DARK { Theme::LIGHT } else { Theme::DARK };
        let summary = self.runner.as_ref().and_then(|runner| runner.summary.as_ref());
        html! {
            <div class="lab" data-testid="lab" data-state={state}>
                <header>
                    <h1><a href="./"><img src="icon.svg" alt="" />{"Rollout Lab"}</a></h1>
                    <Toolbar
                        fields={self.fields.clone()}
                        link={self.link.clone()}
                        phase={self.runner.as_ref().map(|runner| runner.phase.clone())}
                        progress={summary.map_or(0.0, |summary| summary.progress())}
                        seconds_left={self.runner.as_ref().map_or(0.0, Runner::seconds_left)}
                        on_edit={&on_edit}
                        on_run={scope.callback(|()| Message::Run)}
                        on_stop={scope.callback(|()| Message::Stop)}
                    />
                    <button class="theme" aria-label="Switch between light and dark" title="Light or dark"
                        onclick={scope.callback(move |_| Message::Theme(other_theme, true))} />
                </header>
                <main>
                    {self.view_trouble(context)}
                    {self.runner.as_ref().map(|runner| self.view_run(context, runner)).unwrap_or_default()}
                </main>
                <Controls registry={registry.clone()} fields={self.fields.clone()} problems={self.problems.clone()} {theme}
                    experiment={self.runner.as_ref().map(|runner| runner.experiment.clone())} {on_edit} />
            </div>
        }
    }
}

impl App {
    fn open(&mut self, context: &Context<Self>, link: Query, new_entry: bool, asked: bool) {
        let Reading { fields, experiment } = Reading::new(&link, &context.props().registry);
        let link = experiment.as_ref().map_or(link, |experiment| experiment.link.clone());
        address::show(&link, new_entry && link != self.link);
        self.run_number += 1;
        let number = self.run_number;
        let on_event = context.link().callback(move |event| Message::Event(number, event));
        self.problems =
            Shared::new(experiment.as_ref().err().map(|problems| problems.0.clone()).unwrap_or_default());
        self.runner =
            experiment.ok().map(|experiment| Runner::start(Shared::new(experiment), asked, on_event));
        (self.link, self.fields) = (link, Shared::new(fields));
        let domain = self.runner.as_ref().map_or("Check the link", |runner| runner.experiment.domain.title);
        browser::document().set_title(&format!("{domain} · Rollout Lab"));
    }

    /// Passes an event to the run, and says whether to redraw at once.
    fn hear(&mut self, context: &Context<Self>, event: Event) -> bool {
        let Some(runner) = &mut self.runner else { return false };
        let before = runner.phase.clone();
        runner.handle(event);
        let scope = context.link().clone();
        self.redraw.get_or_insert_with(|| {
            Timeout::new(REDRAW_MILLISECONDS, move || scope.send_message(Message::Redraw))
        });
        runner.phase != before
    }

    fn view_trouble(&self, context: &Context<Self>) -> Html {
        let open = |link: Query| context.link().callback(move |_| Message::Open(link.clone()));
        let Some(runner) = &self.runner else {
            let mut mended = self.link.clone();
            mended.retain(|key| self.problems.iter().all(|problem| problem.key != key));
            let mended = if mended == self.link { Query::default() } else { mended };
            return html! {
                <section class="notice wrong" data-testid="error" role="alert">
                    <h2>{"This link cannot run"}</h2>
                    <ul>{for self.problems.iter().map(|problem| html! { <li><code>{&problem.key}</code>{" "}{&problem.message}</li> })}</ul>
                    <button onclick={open(mended)}>{"Use the defaults instead"}</button>
                </section>
            };
        };
        match &runner.phase {
            Phase::Failed(message) => html! {
                <section class="notice wrong" data-testid="error" role="alert">
                    <h2>{"The run failed"}</h2>
                    <p>{message}</p>
                </section>
            },
            Phase::Offered => html! {
                <section class="notice" data-testid="offer">
                    <p>{format!("This experiment would take about {} on this device.", words::duration(runner.seconds_left()))}</p>
                    <button class="primary" onclick={context.link().callback(|_| Message::Run)}>{"Run it all"}</button>
                    <button onclick={open(runner.experiment.preview(PREVIEW_SECONDS / runner.seconds_left()))}>{"Run a smaller preview"}</button>
                </section>
            },
            _ => Html::default(),
        }
    }

    fn view_run(&self, context: &Context<Self>, runner: &Runner) -> Html {
        let (registry, theme, experiment) = (&context.props().registry, self.theme, &runner.experiment);
        let verdict = runner.summary.as_ref().and_then(|summary| words::verdict(summary));
        let waiting = if matches!(runner.phase, Phase::Preparing | Phase::Running) {
            "Collecting the first trials…"
        } else {
            "No results yet."
        };
        let so_far = verdict.is_some() && runner.phase != Phase::Done;
        html! {
            <>
                <p class="introduction">{words::introduction(experiment)}</p>
                <Scenes registry={registry.clone()} experiment={experiment.clone()} plan={runner.plan.clone()} {theme} />
                <p class="verdict" data-testid="verdict">
                    if so_far { <span class="tag">{"So far"}</span> }
                    {verdict.unwrap_or(waiting.into())}
                </p>
                <Charts registry={registry.clone()} summary={runner.summary.clone()} {theme} />
                if let Some(summary) = &runner.summary {
                    <Results registry={registry.clone()} summary={summary.clone()} {theme} />
                }
                <About experiment={experiment.clone()} on_open={context.link().callback(Message::Open)} />
            </>
        }
    }
}
