//! The summary, as charts and as a table.

use yew::prelude::*;

use super::Shared;
use super::plot::Plot;
use crate::chart::{self, Theme};
use crate::experiment::{Point, Registry, Summary};
use crate::words::{self, grouped, significant};

#[derive(PartialEq, Properties)]
pub struct ChartsProps {
    pub registry: Shared<Registry>,
    pub summary: Option<Shared<Summary>>,
    pub theme: Theme,
}

#[component]
pub fn Charts(ChartsProps { registry, summary, theme }: &ChartsProps) -> Html {
    let wants_relative = use_state(|| true);
    let near_zero = summary.as_ref().is_some_and(|summary| {
        summary.truth().is_some_and(|truth| summary.outline().is_near_zero(truth.value))
    });
    let relative = *wants_relative && !near_zero;
    let why = if near_zero {
        "The true value is too near zero to divide by"
    } else {
        "Divide by the squared true value"
    };
    let errors = summary.as_ref().map(|summary| chart::error_figure(summary, registry, relative));
    let estimates = summary.as_ref().map(|summary| chart::estimate_figure(summary, registry));
    html! {
        <div class="charts">
            <figure class="card">
                <figcaption>
                    <h2>{"Error"}</h2>
                    <small>{"mean squared, with 95% bands"}</small>
                    <label title={why}>
                        <input type="checkbox" checked={relative} disabled={near_zero} onchange={move |_| wants_relative.set(!relative)} />
                        {"Relative"}
                    </label>
                </figcaption>
                <Plot id="chart-mse" figure={errors} theme={*theme}
                    description="Mean squared error against the amount of data. The results table has its last values." />
            </figure>
            <figure class="card">
                <figcaption><h2>{"Estimate"}</h2><small>{"mean of the trials, ± one standard deviation"}</small></figcaption>
                <Plot id="chart-estimate" figure={estimates} theme={*theme}
                    description="The mean estimate against the amount of data, with the true value." />
            </figure>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub registry: Shared<Registry>,
    pub summary: Shared<Summary>,
    pub theme: Theme,
}

#[component]
pub fn Results(ResultsProps { registry, summary, theme }: &ResultsProps) -> Html {
    let outline = summary.outline();
    let checkpoint = words::furthest_checkpoint(summary).unwrap_or(outline.checkpoints.len() - 1);
    let named =
        words::curve_labels(&outline.curves).into_iter().zip(chart::styles(&outline.curves, registry));
    let rows = named.zip(&outline.curves).enumerate().map(|(index, ((label, style), curve))| {
        let collector = registry.collector(&curve.collector).map_or("", |entry| entry.title);
        let estimator = registry.estimator(&curve.estimator).map_or("", |entry| entry.title);
        let point = summary.point(index, checkpoint);
        let cautions = words::cautions(&point).join("; ");
        html! {
            <tr style={format!("--own: {}", style.colour(theme))}>
                <th scope="row">
                    <span class="swatch" />{label}
                    <small>{format!("{collector} · {estimator}")}</small>
                    if !cautions.is_empty() { <small class="caution">{cautions}</small> }
                </th>
                {for cells(&point).into_iter().map(|cell| html! { <td>{cell.unwrap_or("–".into())}</td> })}
            </tr>
        }
    });
    html! {
        <section class="card results">
            <h2>{format!("Results after {} {}", grouped(outline.checkpoints[checkpoint]), outline.unit.name())}</h2>
            <div class="scrolls" tabindex="0">
                <table data-testid="results">
                    <thead><tr>{for COLUMNS.iter().map(|(name, help)| html! { <th scope="col" title={*help}>{*name}</th> })}</tr></thead>
                    <tbody>{for rows}</tbody>
                </table>
            </div>
            <footer>
                <span>{"True value "}<b data-testid="truth">{summary.truth().map_or("being measured…".into(), |truth| words::truth(&truth))}</b></span>
                <span>{"Mean episode "}<b>{format!("{} steps", significant(outline.pilot.mean_length(), 3))}</b></span>
                if let Some(fingerprint) = summary.fingerprint() {
                    <span title="A hash of every estimate. The same link gives the same one anywhere.">
                        {"Fingerprint "}<code data-testid="fingerprint">{fingerprint}</code>
                    </span>
                }
            </footer>
        </section>
    }
}

const COLUMNS: [(&str, &str); 8] = [
    ("Method", "A collector and an estimator"),
    ("Gain over OS (95%)", "The MSE of OS–MC divided by this method's"),
    ("MSE", "The mean squared error, in reward units: bias² + variance"),
    ("Bias", "The mean estimate less the true value"),
    ("Variance", "Of the estimates, over trials"),
    ("Mean", "Of the estimates, over trials"),
    ("ESS", "Effective sample size: how many plain episodes the weighted ones are worth"),
    ("Trials", "Those that have an estimate"),
];

fn cells(point: &Point) -> [Option<String>; COLUMNS.len() - 1] {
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
