//! The root component: one link, its run, and the parts that show them.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::about::About;
use super::address::Address;
use super::caption::Caption;
use super::charts::Charts;
use super::controls::Controls;
use super::gallery::Gallery;
use super::results::Results;
use super::runner::{Event, Phase, Runner, Start};
use super::scenes::Scenes;
use super::toolbar::Toolbar;
use super::{Shared, browser};
use crate::chart::Theme;
use crate::experiment::settings::{BUDGET, SEED, TRIALS};
use crate::experiment::{Field, Problem, Query, Reading, Registry};
use crate::words;

/// Results settle as trials arrive, so the pause between redraws is this share of the run's age, within these
/// bounds in seconds. That leaves the cores to the workers.
const REDRAW_PAUSE: (f64, f64, f64) = (0.1, 0.12, 1.0);
/// The length that a preview aims at.
const PREVIEW_SECONDS: f64 = 10.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
}

pub enum Message {
    /// Back or Forward was pressed.
    Navigated,
    Open(Address),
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
    address: Address,
    fields: Shared<Vec<Field>>,
    problems: Shared<Vec<Problem>>,
    runner: Option<Runner>,
    run_number: u32,
    opened_at: f64,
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
            address: Address::default(),
            fields: Shared::new(Vec::new()),
            problems: Shared::new(Vec::new()),
            runner: None,
            run_number: 0,
            opened_at: 0.0,
            theme: browser::preferred_theme(),
            redraw: None,
            _listeners: listeners,
        };
        browser::apply_theme(&app.theme, false);
        app.open(context, Address::current(), false, Start::IfQuick);
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Navigated if Address::current() == self.address => {}
            Message::Navigated => self.open(context, Address::current(), false, Start::IfQuick),
            Message::Open(address) => {
                browser::window().scroll_to_with_x_and_y(0.0, 0.0);
                self.open(context, address, true, Start::IfQuick);
            }
            Message::Edit(key, value) => {
                // Any other change makes another experiment, which a figure's caption would misdescribe.
                let panel =
                    self.address.panel().filter(|_| [SEED.key, TRIALS.key, BUDGET.key].contains(&key));
                let link = self.address.link.edited(key, &value, &context.props().registry);
                self.open(context, Address::of(link, panel.map(|(_, panel)| panel)), true, Start::IfQuick);
            }
            Message::Run => {
                if !self.runner.as_mut().is_some_and(Runner::resume) {
                    self.open(context, self.address.clone(), false, Start::Afresh);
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
        let (in_gallery, on_open) = (self.address.is_gallery(), scope.callback(Message::Open));
        let state = match self.runner.as_ref().map(|runner| &runner.phase) {
            Some(Phase::Preparing | Phase::Running) => "running",
            Some(Phase::Offered | Phase::Stopped) => "idle",
            Some(Phase::Done) => "done",
            None if in_gallery => "idle",
            Some(Phase::Failed(_)) | None => "error",
        };
        let on_edit = scope.callback(|(key, value)| Message::Edit(key, value));
        let other_theme = if theme == Theme::DARK { Theme::LIGHT } else { Theme::DARK };
        let summary = self.runner.as_ref().and_then(|runner| runner.summary.as_ref());
        let link = self.address.link.clone();
        let (other_view, other_name) = if in_gallery {
            (Address::of(link, None), "Back to the lab")
        } else {
            (Address::gallery(link), "Gallery")
        };
        html! {
            <div class="lab" data-testid="lab" data-state={state}>
                <header>
                    <h1><a href="./"><img src="icon.svg" alt="" />{"Rollout Lab"}</a></h1>
                    if !in_gallery {
                        <Toolbar
                            fields={self.fields.clone()}
                            address={self.address.clone()}
                            phase={self.runner.as_ref().map(|runner| runner.phase.clone())}
                            progress={summary.map_or(0.0, |summary| summary.progress())}
                            seconds_left={self.runner.as_ref().map_or(0.0, Runner::seconds_left)}
                            on_edit={&on_edit}
                            on_run={scope.callback(|()| Message::Run)}
                            on_stop={scope.callback(|()| Message::Stop)}
                        />
                    }
                    <a class="other-view" href={other_view.href()} onclick={other_view.on_click(&on_open)}>{other_name}</a>
                    <button class="theme" aria-label="Switch between light and dark" title="Light or dark"
                        onclick={scope.callback(move |_| Message::Theme(other_theme, true))} />
                </header>
                if in_gallery {
                    <Gallery registry={registry.clone()} {on_open} />
                } else {
                    <main>
                        {self.view_trouble(context)}
                        {self.runner.as_ref().map(|runner| self.view_run(context, runner)).unwrap_or_default()}
                    </main>
                    <Controls registry={registry.clone()} fields={self.fields.clone()} problems={self.problems.clone()} {theme}
                        experiment={self.runner.as_ref().map(|runner| runner.experiment.clone())} {on_edit} />
                }
            </div>
        }
    }
}

impl App {
    fn open(&mut self, context: &Context<Self>, mut address: Address, new_entry: bool, start: Start) {
        let Reading { fields, experiment } = Reading::new(&address.link, &context.props().registry);
        experiment.iter().for_each(|experiment| address.link.clone_from(&experiment.link));
        address.show(new_entry && address != self.address);
        (self.run_number, self.opened_at, self.redraw) = (self.run_number + 1, browser::now(), None);
        let number = self.run_number;
        let on_event = context.link().callback(move |event| Message::Event(number, event));
        self.problems =
            Shared::new(experiment.as_ref().err().map(|problems| problems.0.clone()).unwrap_or_default());
        let to_run = experiment.ok().filter(|_| !address.is_gallery());
        self.runner = to_run.map(|experiment| Runner::start(Shared::new(experiment), start, on_event));
        let without_run = if address.is_gallery() { "Gallery" } else { "Check the link" };
        let subject = self.runner.as_ref().map_or(without_run, |runner| runner.experiment.domain.title);
        browser::document().set_title(&format!("{subject} · Rollout Lab"));
        (self.address, self.fields) = (address, Shared::new(fields));
    }

    /// Passes an event to the run, and says whether to redraw at once.
    fn hear(&mut self, context: &Context<Self>, event: Event) -> bool {
        let Some(runner) = &mut self.runner else { return false };
        let before = runner.phase.clone();
        runner.handle(event);
        let scope = context.link().clone();
        let pause =
            (REDRAW_PAUSE.0 * (browser::now() - self.opened_at)).clamp(REDRAW_PAUSE.1, REDRAW_PAUSE.2);
        self.redraw.get_or_insert_with(|| {
            Timeout::new((1000.0 * pause) as u32, move || scope.send_message(Message::Redraw))
        });
        runner.phase != before
    }

    fn view_trouble(&self, context: &Context<Self>) -> Html {
        let panel = self.address.panel().map(|(_, panel)| panel);
        let open =
            |link: Query| context.link().callback(move |_| Message::Open(Address::of(link.clone(), panel)));
        let Some(runner) = &self.runner else {
            let mut mended = self.address.link.clone();
            mended.retain(|key| self.problems.iter().all(|problem| problem.key != key));
            let mended = if mended == self.address.link { Query::default() } else { mended };
            return html! {
                <section class="notice wrong" data-testid="error" role="alert">
                    <h2>{"This link cannot run"}</h2>
                    <ul>{for self.problems.iter().map(|problem| html! { <li><code>{&problem.key}</code>{" "}{&problem.message}</li> })}</ul>
                    <button onclick={open(mended)}>{"Use the defaults instead"}</button>
                </section>
            };
        };
        let begun = runner.summary.as_ref().is_some_and(|summary| summary.progress() > 0.0);
        let what = if begun {
            "The trials that were finished before are shown below. The rest"
        } else {
            "This experiment"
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
                    <p>{format!("{what} would take about {} on this device.", words::duration(runner.seconds_left()))}</p>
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
        let (collector, estimator) = experiment.best_pair();
        let [collector, estimator] = [collector, estimator].map(str::to_uppercase);
        let so_far = verdict.is_some() && runner.phase != Phase::Done;
        html! {
            <>
                if let Some((entry, panel)) = self.address.panel() {
                    <Caption {entry} {panel} summary={runner.summary.clone()} {theme} on_open={context.link().callback(Message::Open)} />
                }
                <p class="introduction">{words::introduction(experiment)}</p>
                <Scenes registry={registry.clone()} experiment={experiment.clone()} plan={runner.plan.clone()} {theme} />
                <div class="finding">
                    <p class="verdict" data-testid="verdict">
                        if so_far { <span class="tag">{"So far"}</span> }
                        {verdict.unwrap_or(waiting.into())}
                    </p>
                    if let Some(link) = experiment.with_best_pair(registry) {
                        <button data-testid="add-best" title={format!("{collector}–{estimator}, which is not from the thesis")}
                            onclick={context.link().callback(move |_| Message::Open(Address::of(link.clone(), None)))}>{"Add our best pair"}</button>
                    }
                </div>
                <Charts registry={registry.clone()} experiment={experiment.clone()} summary={runner.summary.clone()} {theme} />
                if let Some((plan, summary)) = runner.plan.as_ref().zip(runner.summary.as_ref()) {
                    <Results registry={registry.clone()} plan={plan.clone()} summary={summary.clone()} {theme} />
                }
                <About experiment={experiment.clone()} on_open={context.link().callback(Message::Open)} />
            </>
        }
    }
}
