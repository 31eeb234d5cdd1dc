//! The summary as a table.

use yew::prelude::*;

use super::Shared;
use super::downloads::Downloads;
use super::protocol::Source;
use crate::chart::{self, Theme};
use crate::estimate::Outcome;
use crate::experiment::{Plan, Point, Registry, Summary};
use crate::words::{self, grouped, significant};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub plan: Shared<Plan>,
    pub summary: Shared<Summary>,
    pub source: Shared<Source>,
    pub theme: Theme,
}

#[component]
pub fn Results(Props { registry, plan, summary, source, theme }: &Props) -> Html {
    let outline = summary.outline();
    let checkpoint = words::furthest_checkpoint(summary).unwrap_or(outline.checkpoints.len() - 1);
    let named =
        words::curve_labels(&outline.curves).into_iter().zip(chart::styles(&outline.curves, registry));
    let rows = named.zip(&outline.curves).enumerate().filter(|(_, (_, curve))| !curve.is_diagnostic).map(|(index, ((label, style), curve))| {
        let collector = registry.collector(&curve.collector).map_or(("", true), |entry| (entry.title, entry.in_thesis));
        let estimator = registry.estimator(&curve.estimator).map_or(("", true), |entry| (entry.title, entry.in_thesis));
        let origin = if collector.1 && estimator.1 { "" } else { " · not from the thesis" };
        let point = summary.point(index, checkpoint);
        let cautions = words::cautions(&point).join("; ");
        html! {
            <tr style={format!("--own: {}", style.colour(theme))}>
                <th scope="row">
                    <span class="swatch" />{label}
                    <small>{format!("{} · {}{origin}", collector.0, estimator.0)}</small>
                    if !cautions.is_empty() { <small class="caution">{cautions}</small> }
                </th>
                {for cells(&point).into_iter().map(|cell| html! { <td>{cell.unwrap_or("–".into())}</td> })}
                <td>{one_run(summary.first_outcome(index, checkpoint))}</td>
            </tr>
        }
    });
    let mut columns = COLUMNS;
    if outline.has_monte_carlo() {
        columns[1] =
            ("Steps that OS–MC needs (95%)", "OS–MC needs this many times the steps for the same error");
    }
    html! {
        <section class="card results">
            <h2>{format!("Results after {}", words::amount_of_data(outline, checkpoint))}</h2>
            <div class="scrolls" tabindex="0">
                <table data-testid="results">
                    <thead><tr>{for columns.iter().map(|(name, help)| html! { <th scope="col" title={*help}>{*name}</th> })}</tr></thead>
                    <tbody>{for rows}</tbody>
                </table>
            </div>
            <footer>
                <span>{"True value "}<b data-testid="truth">{summary.truth().map_or("being measured…".into(), |truth| words::truth(&truth))}</b></span>
                <span>{"Mean episode "}<b>{format!("{} steps", significant(outline.pilot.mean_length(), 3))}</b></span>
                if let Some(floor) = summary.floor(outline.checkpoints[checkpoint]) {
                    <span title="The least MSE that an unbiased method can reach, once it has much data">{"Floor "}<b data-testid="floor">{significant(floor, 2)}</b></span>
                }
                if let Some(fingerprint) = summary.fingerprint() {
                    <span title="A hash of every estimate. The same link gives the same one anywhere.">
                        {"Fingerprint "}<code data-testid="fingerprint">{fingerprint}</code>
                    </span>
                }
            </footer>
            <Downloads plan={plan.clone()} summary={summary.clone()} source={source.clone()} />
        </section>
    }
}

const COLUMNS: [(&str, &str); 9] = [
    ("Method", "A collector and an estimator"),
    ("Gain over OS (95%)", "The MSE of OS with this estimator, divided by this method's"),
    ("MSE", "The mean squared error, in reward units: bias² + variance"),
    ("Bias", "The mean estimate less the true value"),
    ("Variance", "Of the estimates, over trials"),
    ("Mean", "Of the estimates, over trials"),
    ("ESS", "Effective sample size: how many plain episodes the weighted ones are worth"),
    ("Trials", "Those that have an estimate"),
    ("One run (95%)", "The first trial's estimate, with the interval that follows from its data alone"),
];

pub fn one_run(outcome: Option<Outcome>) -> Html {
    let Some(Ok(estimate)) = outcome else { return html! { "–" } };
    let value = significant(estimate.value, 4);
    match estimate.interval {
        Ok([_, upper]) => html! { {format!("{value} ± {}", significant(upper - estimate.value, 2))} },
        Err(reason) => html! { <>{value}<small>{format!("no interval: {reason}")}</small></> },
    }
}

fn cells(point: &Point) -> [Option<String>; COLUMNS.len() - 2] {
    [
        point.accuracy.map(|accuracy| words::gain(accuracy.gain)),
        point.accuracy.map(|accuracy| significant(accuracy.mse, 3)),
        point.accuracy.map(|accuracy| significant(accuracy.bias, 2)),
        point.moments.map(|(_, variance)| significant(variance, 3)),
        point.moments.map(|(mean, _)| significant(mean, 5)),
        point.effective_episodes.map(|episodes| significant(episodes, 3)),
        Some(grouped(point.trials.into())),
    ]
}
