//! The live charts of a run: its errors, its estimates and each of its diagnostics.

use yew::prelude::*;

use super::Shared;
use super::plot::Plot;
use crate::chart::{Figure, Results, Theme};
use crate::experiment::{Experiment, Registry, Summary};

/// With more curves than this, a chart takes the whole width.
const FEW_CURVES: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub experiment: Shared<Experiment>,
    pub summary: Option<Shared<Summary>>,
    pub theme: Theme,
    /// How many curves are drawn, in a frame that fits them all.
    #[prop_or(usize::MAX)]
    pub revealed: usize,
}

impl Props {
    /// Makes figures of the results so far, if there are any.
    pub fn figures(&self) -> impl Fn(&dyn Fn(&Results) -> Figure) -> Option<Figure> {
        let results = self.summary.as_ref().map(|summary| Results::of(summary, &self.registry));
        move |draw| {
            let mut figure = draw(results.as_ref()?);
            figure.series.truncate(self.revealed);
            Some(figure)
        }
    }
}

#[component]
pub fn Charts(props @ Props { experiment, summary, theme, .. }: &Props) -> Html {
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
    let figure = props.figures();
    let diagnostics = experiment.arms[0].diagnostics.iter().map(|entry| {
        html! {
            <Plot name={entry.name} title={entry.title} subtitle={entry.help} theme={*theme}
                figure={figure(&|results| results.diagnostic(entry))} />
        }
    });
    let crowded = experiment.arms.iter().map(|arm| arm.estimators.len()).sum::<usize>() > FEW_CURVES;
    html! {
        <div class={classes!("charts", crowded.then_some("crowded"))}>
            <Plot name="mse" title="Error" subtitle="mean squared, with 95% bands" theme={*theme}
                figure={figure(&|results| results.errors(relative))}>
                <label title={why}>
                    <input type="checkbox" checked={relative} disabled={near_zero} onchange={move |_| wants_relative.set(!relative)} />
                    {"Relative"}
                </label>
            </Plot>
            {for diagnostics}
            <Plot name="estimate" title="Estimate" subtitle="mean of the trials, ± one standard deviation" theme={*theme}
                figure={figure(&Results::estimates)} />
        </div>
    }
}
