//! The summary as a table.

use yew::prelude::*;

use super::Shared;
use super::downloads::Downloads;
use crate::chart::{self, Theme};
use crate::experiment::{Plan, Point, Registry, Summary};
use crate::words::{self, grouped, significant};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub plan: Shared<Plan>,
    pub summary: Shared<Summary>,
    pub theme: Theme,
}

#[component]
pub fn Results(Props { registry, plan, summary, theme }: &Props) -> Html {
    let outline = summary.outline();
    let checkpoint = words::furthest_checkpoint(summary).unwrap_or(outline.checkpoints.len() - 1);
    let named =
        words::curve_labels(&outline.curves).into_iter().zip(chart::styles(&outline.curves, registry));
    let rows = named.zip(&outline.curves).enumerate().filter(|(_, (_, curve))| !curve.is_diagnostic).map(|(index, ((label, style), curve))| {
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
            <Downloads plan={plan.clone()} summary={summary.clone()} />
        </section>
    }
}

const COLUMNS: [(&str, &str); 8] = [
    ("Method", "A collector and an estimator"),
    ("Gain over OS (95%)", "The MSE of OS–MC, or else of OS with this estimator, divided by this method's"),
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
