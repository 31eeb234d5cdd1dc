//! The root component: one link, its run, and the parts that show them.

mod lab;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::address::{Address, View};
use super::controls::Controls;
use super::runner::{Event, Phase, Runner, Start};
use super::toolbar::Toolbar;
use super::{Desk, Shared, browser, desk, first_visit, own};
use crate::chart::Theme;
use crate::experiment::settings::{BUDGET, SEED, STUDY, TRIALS};
use crate::experiment::{Experiment, Field, PolicyChoice, Problem, Reading, Registry};

/// Results settle as trials arrive, so the pause between redraws is this share of the run's age, within these
/// bounds in seconds. That leaves the cores to the workers.
const REDRAW_PAUSE: (f64, f64, f64) = (0.15, 0.25, 1.0);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub desk: Option<Shared<Desk>>,
}

pub enum Message {
    /// Back or Forward was pressed.
    Navigated,
    /// Files were dropped on the page.
    Dropped,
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
    /// What the address asks for, unless its policy file has to be asked for first.
    view: View,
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
        let dropped = context.link().clone();
        listeners.push(EventListener::new(&window, browser::DROP, move |_| {
            dropped.send_message(Message::Dropped)
        }));
        listeners.extend(window.match_media(browser::PREFERS_DARK).ok().flatten().map(|scheme| {
            EventListener::new(&scheme, "change", move |_| {
                restyled.send_message(Message::Theme(browser::preferred_theme(), false))
            })
        }));
        let mut app = Self {
            address: Address::default(),
            view: View::Lab,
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
            Message::Dropped if matches!(self.view, View::Mark | View::Data) => return false,
            Message::Dropped => self.open(
                context,
                Address::at(View::Data, desk::RUN_AT_ONCE, self.address.link.clone()),
                true,
                Start::IfQuick,
            ),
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
                    let is_done = self.runner.as_ref().is_some_and(|runner| runner.phase == Phase::Done);
                    self.open(
                        context,
                        self.address.clone(),
                        false,
                        if is_done { Start::Afresh } else { Start::Again },
                    );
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
        let (view, on_open) = (self.view, scope.callback(Message::Open));
        let state = match self.runner.as_ref().map(|runner| &runner.phase) {
            Some(Phase::Preparing | Phase::Running) => "running",
            Some(Phase::Offered | Phase::Stopped) => "idle",
            Some(Phase::Done) => "done",
            None if view != View::Lab => "idle",
            Some(Phase::Failed(_)) | None => "error",
        };
        let on_edit = scope.callback(|(key, value)| Message::Edit(key, value));
        let other_theme = if theme == Theme::DARK { Theme::LIGHT } else { Theme::DARK };
        let summary = self.runner.as_ref().and_then(|runner| runner.summary.as_ref());
        let is_embedded = self.address.is_embedded();
        html! {
            <div class={classes!("lab", is_embedded.then_some("embedded"))} data-testid="lab" data-state={state}>
                <header>
                    <h1><a href="./"><img src="icon.svg" alt="" />{"Rollout Lab"}</a></h1>
                    if view == View::Lab {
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
                    {self.view_navigation(&on_open)}
                    <button class="theme" aria-label="Switch between light and dark" title="Light or dark"
                        onclick={scope.callback(move |_| Message::Theme(other_theme, true))} />
                </header>
                if view != View::Lab {
                    if let Some(desk) = &context.props().desk {
                        {(desk.view)(desk::Props { view, registry: registry.clone(), address: self.address.clone(), theme, on_open })}
                    }
                } else {
                    <main>
                        {self.view_trouble(context)}
                        {self.runner.as_ref().map(|runner| self.view_run(context, runner)).unwrap_or_default()}
                    </main>
                    if !is_embedded {
                        <Controls registry={registry.clone()} fields={self.fields.clone()} problems={self.problems.clone()} {theme}
                            experiment={self.runner.as_ref().map(|runner| runner.experiment.clone())} {on_edit} {on_open} />
                    }
                }
            </div>
        }
    }
}

impl App {
    fn open(&mut self, context: &Context<Self>, mut address: Address, new_entry: bool, start: Start) {
        let Reading { fields, experiment } = Reading::new(&address.link, &context.props().registry);
        let lacks_file = matches!(experiment, Ok(Experiment { policy: PolicyChoice::File(hash), .. }) if own::text(hash).is_none());
        let view = if lacks_file && matches!(address.view(), View::Lab | View::Steps) {
            View::Data
        } else {
            address.view()
        };
        self.view = view;
        if let (Ok(experiment), View::Lab | View::Steps) = (&experiment, view) {
            address.link.clone_from(&experiment.link);
        }
        address.show(new_entry && address != self.address);
        let is_simple = view == View::Lab
            && address.panel().is_none()
            && first_visit::can_run(&address.link, experiment.as_ref().ok());
        let must_load = !is_simple && context.props().desk.is_none();
        if must_load {
            browser::ask_for_desk();
        }
        (self.run_number, self.opened_at, self.redraw) = (self.run_number + 1, browser::now(), None);
        let number = self.run_number;
        let on_event = context.link().callback(move |event| Message::Event(number, event));
        self.problems =
            Shared::new(experiment.as_ref().err().map(|problems| problems.0.clone()).unwrap_or_default());
        let to_run = experiment.ok().filter(|_| view == View::Lab && !must_load);
        self.runner = to_run.map(|experiment| Runner::start(Shared::new(experiment), start, on_event));
        let without_run = if view == View::Lab { "Check the link" } else { view.title() };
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

    fn view_navigation(&self, on_open: &Callback<Address>) -> Html {
        if self.address.is_embedded() {
            return html! { <nav><a href={self.address.clone().embedded(false).href()} target="_blank">{"Open in full"}</a></nav> };
        }
        let others = [View::Lab, View::Gallery, View::Course, View::Data]
            .into_iter()
            .filter(|view| *view != self.view || self.address.link.get(STUDY.key).is_some());
        // The other views have no use for a study.
        let link =
            Some(self.address.link.clone()).filter(|link| link.get(STUDY.key).is_none()).unwrap_or_default();
        html! { <nav>{for others.map(|view| Address::at(view, "", link.clone()).anchor("", view.title(), on_open))}</nav> }
    }
}
