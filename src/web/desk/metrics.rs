//! The live charts of a study: one for each metric.

use yew::prelude::*;

use crate::chart::Zone;
use crate::study::Rule;
use crate::web::charts::Props;
use crate::web::plot::Plot;

#[component]
pub fn Metrics(props @ Props { experiment, summary, theme, .. }: &Props) -> Html {
    let Some(study) = &experiment.study else { return Html::default() };
    let figure = props.figures();
    let curves = experiment.curves();
    let plots = study.entry.metrics.iter().filter(|metric| curves.iter().any(|curve| curve.estimator == metric.name)).map(|metric| {
        let rule = match metric.rule {
            Rule::None => None,
            Rule::Truth => summary.as_ref().and_then(|summary| summary.truth()).map(|truth| Zone { edge: truth.value, label: "true value" }),
            Rule::Setting(setting, label) => experiment.link.get(setting.key).and_then(|text| text.parse().ok()).map(|edge| Zone { edge, label }),
        };
        html! { <Plot name={metric.name} title={metric.title} subtitle={metric.help} theme={*theme} figure={figure(&|results| results.metric(study.entry, metric, rule.clone()))} /> }
    });
    html! { <div class="charts">{for plots}</div> }
}
