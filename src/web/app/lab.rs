//! The lab's main column: what stands in a run's way, and the run itself.

use yew::prelude::*;

use super::{App, Message};
use crate::experiment::Query;
use crate::web::about::About;
use crate::web::address::{Address, View};
use crate::web::charts::Charts;
use crate::web::desk;
use crate::web::results::Results;
use crate::web::runner::{Phase, Runner};
use crate::web::scenes::Scenes;
use crate::words;

/// The length that a preview aims at.
const PREVIEW_SECONDS: f64 = 10.0;

impl App {
    pub(super) fn view_trouble(&self, context: &Context<Self>) -> Html {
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

    pub(super) fn view_run(&self, context: &Context<Self>, runner: &Runner) -> Html {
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
        let finding = html! {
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
        };
        html! {
            <>
                if let Some(((entry, panel), desk)) = self.address.panel().zip(context.props().desk.as_ref()) {
                    {(desk.caption)(desk::CaptionProps { entry, panel, summary: runner.summary.clone(), theme, on_open: context.link().callback(Message::Open) })}
                }
                <p class="introduction">{words::introduction(experiment)}</p>
                if let (Some(_), Some(desk)) = (&experiment.study, &context.props().desk) {
                    {(desk.study)(desk::StudyProps { registry: registry.clone(), experiment: experiment.clone(), summary: runner.summary.clone(), finding: finding.clone(), theme })}
                } else {
                    <Scenes registry={registry.clone()} experiment={experiment.clone()} plan={runner.plan.clone()} {theme}>
                        {Address::at(View::Steps, "", experiment.link.clone()).anchor("steps", "Step through", &context.link().callback(Message::Open))}
                    </Scenes>
                    {finding}
                    <Charts registry={registry.clone()} experiment={experiment.clone()} summary={runner.summary.clone()} {theme} />
                    if let (Some(plan), Some(summary), Some(source)) = (&runner.plan, &runner.summary, &runner.source) {
                        <Results registry={registry.clone()} plan={plan.clone()} summary={summary.clone()} source={source.clone()} {theme} />
                    }
                    if !self.address.is_embedded() {
                        <About experiment={experiment.clone()} on_open={context.link().callback(Message::Open)} />
                    }
                }
            </>
        }
    }
}
