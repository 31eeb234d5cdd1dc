//! A log's estimates, with the choices of how to read it.

use std::collections::BTreeMap;
use std::rc::Rc;

use yew::prelude::*;

use super::Props;
use super::data::{LogFile, PolicyFile};
use super::forms::{Editor, Select, refusal};
use super::tasks::{Estimate, use_task};
use crate::experiment::Registry;
use crate::io::cells::{typed_number, typed_range};
use crate::logs::{Finding, Options, ROLES, Report};
use crate::web::export;
use crate::web::plot::Plot;
use crate::words::significant;

const IGNORE: &str = "ignore";

#[derive(PartialEq, Properties)]
pub struct EstimatesProps {
    pub desk: Props,
    pub log: Rc<LogFile>,
    pub policy: Option<Rc<PolicyFile>>,
}

/// As they are typed.
#[derive(Clone, Default)]
struct Choices {
    gamma: String,
    horizon: String,
    bounds: String,
    /// The roles that were chosen, by the column's place.
    roles: BTreeMap<usize, &'static str>,
}

impl Choices {
    fn role(&self, place: usize, log: &LogFile) -> &'static str {
        self.roles.get(&place).copied().or(log.header[place].1).unwrap_or(IGNORE)
    }

    fn options(&self, log: &LogFile) -> Result<Options, String> {
        fn given(text: &str) -> Option<&str> {
            Some(text.trim()).filter(|text| !text.is_empty())
        }
        // A chosen role goes to every column that shows it, from left to right.
        let matched = (0..log.header.len()).filter(|&place| {
            self.roles.contains_key(&place)
                || self.roles.values().any(|role| Some(*role) == log.header[place].1)
        });
        Ok(Options {
            gamma: given(&self.gamma)
                .map(typed_number)
                .transpose()
                .map_err(|cause| format!("discount: {cause}"))?,
            horizon: given(&self.horizon)
                .map(str::parse)
                .transpose()
                .map_err(|_| "horizon: this is not a whole number")?,
            action_bounds: given(&self.bounds)
                .map(typed_range)
                .transpose()
                .map_err(|cause| format!("bounds: {cause}"))?,
            columns: matched
                .map(|place| (self.role(place, log).into(), log.header[place].0.clone()))
                .collect(),
        })
    }
}

#[component]
pub fn Estimates(EstimatesProps { desk, log, policy }: &EstimatesProps) -> Html {
    let choices = use_state(Choices::default);
    let (edit, options) = (Editor::new(&choices), choices.options(log));
    let task = |with_fits| {
        let policy = policy.as_ref().map(|file| file.text.clone());
        options.clone().ok().map(|options| Estimate {
            log: log.picked.file.clone().into(),
            policy,
            options,
            with_fits,
        })
    };
    let quick = use_task(task(false));
    let whole = use_task(task(true).filter(|_| quick.as_deref().is_some_and(Result::is_ok)));

    let roles: Vec<_> = [IGNORE].into_iter().chain(ROLES).collect();
    let menus = log.header.iter().enumerate().map(|(place, (name, _))| {
        let (chosen, names) = (roles.iter().position(|role| *role == choices.role(place, log)).unwrap_or(0), roles.clone());
        let on_choose = edit.on(move |choices, &role: &usize| _ = choices.roles.insert(place, names[role]));
        html! { <Select label={name.clone()} options={roles.iter().map(|role| (*role).to_owned()).collect::<Vec<_>>()} {chosen} {on_choose} /> }
    });
    let text_box = |label: &str, placeholder: &'static str, value: &str, change: fn(&mut Choices, String)| {
        html! {
            <label class="labelled"><span>{label}</span><input type="text" {placeholder} value={value.to_owned()} onchange={edit.on_text(change)} /></label>
        }
    };
    html! {
        <>
            <section class="card padded">
                <h3 class="plain">{format!("The log is {}", log.picked.path)}</h3>
                <div class="row">
                    {text_box("Discount γ", "the log’s, or 1", &choices.gamma, |choices, text| choices.gamma = text)}
                    {text_box("Horizon", "the log’s, or its longest", &choices.horizon, |choices, text| choices.horizon = text)}
                    {text_box("Bounds of clipped actions", "none, or as in -1,1", &choices.bounds, |choices, text| choices.bounds = text)}
                </div>
                <details open={log.header.iter().any(|(_, role)| role.is_none())}>
                    <summary>{"Match its columns"}</summary>
                    <div class="grid" data-testid="columns">{for menus}</div>
                </details>
            </section>
            {match (&options, whole.as_deref().or(quick.as_deref())) {
                (Err(cause), _) | (_, Some(Err(cause))) => refusal("This log cannot be scored", std::slice::from_ref(cause)),
                (_, None) => html! { <p class="verdict" role="status">{"Reading the log…"}</p> },
                (_, Some(Ok(report))) => view_report(report, whole.is_some(), desk),
            }}
        </>
    }
}

fn view_report(report: &Report, is_whole: bool, desk: &Props) -> Html {
    let (scored, unavailable): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.outcome.is_ok());
    let estimates = || scored.iter().filter_map(|finding| finding.outcome.as_ref().ok());
    let ends = || estimates().flat_map(|estimate| estimate.interval.unwrap_or([estimate.value; 2]));
    let range = [ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max)];
    let mut csv = Vec::new();
    report.write(&mut csv).expect("writing to memory cannot fail");
    let reasons = unavailable.chunk_by(|left, right| left.outcome == right.outcome).map(|alike| {
        let names: Vec<_> = alike.iter().map(|finding| finding.estimator.to_uppercase()).collect();
        html! { <p><b>{names.join(", ")}</b>{format!(": {}.", alike[0].note())}</p> }
    });
    html! {
        <>
            if !report.warnings.is_empty() {
                <section class="notice wrong" data-testid="warnings"><h3>{"Be careful with these estimates"}</h3><ul>{for report.warnings.iter().map(|warning| html! { <li>{warning}</li> })}</ul></section>
            }
            <section class="card results" data-testid="estimates" data-whole={is_whole.to_string()}>
                <div class="scrolls" tabindex="0" role="group" aria-label="Estimates">
                    <table>
                        <thead><tr>
                            {for ["Estimator", "Estimate", "95% interval", "ESS"].map(|name| html! { <th scope="col">{name}</th> })}
                            <th scope="col" class="forest"><span>{significant(range[0], 4)}</span>{" "}<span>{significant(range[1], 4)}</span></th>
                        </tr></thead>
                        <tbody>{for scored.iter().filter_map(|finding| row(finding, range, &desk.registry))}</tbody>
                    </table>
                </div>
                <footer>
                    if is_whole {
                        <button data-testid="save-estimates" onclick={move |_| _ = export::save("estimates.csv", &csv)}>{"Estimates as CSV"}</button>
                    } else {
                        <span role="status">{"Fitting the other estimators…"}</span>
                    }
                </footer>
            </section>
            {report.weights_figure().map(|figure| html! { <Plot name="weights" title="Weights" subtitle="the higher the curve, the fewer episodes count" {figure} theme={desk.theme} /> })}
            <section class="about">
                <div data-testid="notes"><h3>{"How it was read"}</h3>{for report.notes.iter().map(|note| html! { <p class="plain">{note}</p> })}</div>
                if !unavailable.is_empty() { <div data-testid="unavailable"><h3>{"Other estimators"}</h3>{for reasons}</div> }
            </section>
        </>
    }
}

/// The last cell plots the estimate and its interval within `[low, high]`.
fn row(finding: &Finding, [low, high]: [f64; 2], registry: &Registry) -> Option<Html> {
    let (estimate, entry) = (finding.outcome.as_ref().ok()?, registry.estimator(&finding.estimator)?);
    let place = |value: f64| if low < high { 100.0 * (value - low) / (high - low) } else { 50.0 };
    let [lower, upper] = estimate.interval.unwrap_or([estimate.value; 2]);
    let style = format!(
        "--lower: {:.2}%; --at: {:.2}%; --upper: {:.2}%",
        place(lower),
        place(estimate.value),
        place(upper)
    );
    Some(html! {
        <tr>
            <th scope="row">{entry.name.to_uppercase()}<small>{entry.title}</small>if finding.is_behaviours { <small class="caution">{"the behaviour policy’s value"}</small> }</th>
            <td>{significant(estimate.value, 5)}</td>
            <td>{estimate.interval.map_or_else(|reason| html! { <small>{format!("none: {reason}")}</small> }, |_| html! { {format!("{} to {}", significant(lower, 4), significant(upper, 4))} })}</td>
            <td>{estimate.effective_episodes.map_or("–".into(), |count| significant(count, 3))}</td>
            <td class={classes!("forest", finding.is_behaviours.then_some("aside"))}><div {style} /></td>
        </tr>
    })
}
