//! A study's picture, charts and table.

use yew::prelude::*;

use super::metrics::Metrics;
use super::systems::Systems;
use crate::chart::{Results, Theme, Track};
use crate::experiment::{Experiment, Registry, Summary};
use crate::study::gat;
use crate::web::Shared;
use crate::web::copy::CopyButton;
use crate::web::downloads::{embed_code, save_results};
use crate::words::{self, grouped, significant};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub experiment: Shared<Experiment>,
    pub summary: Option<Shared<Summary>>,
    /// The verdict so far.
    pub finding: Html,
    pub theme: Theme,
}

#[component]
pub fn StudyView(props @ Props { registry, experiment, summary, finding, theme }: &Props) -> Html {
    let grounds = experiment
        .study
        .iter()
        .flat_map(|study| &study.entrants)
        .any(|entrant| entrant.method.name == gat::GROUNDED.name);
    html! {
        <>
            if grounds { <Systems link={experiment.link.clone()} domain={experiment.domain.name} theme={*theme} /> }
            {finding.clone()}
            <Metrics registry={registry.clone()} experiment={experiment.clone()} summary={summary.clone()} theme={*theme} />
            {summary.as_ref().and_then(|summary| table(props, summary)).unwrap_or_default()}
        </>
    }
}

fn table(props: &Props, summary: &Shared<Summary>) -> Option<Html> {
    let (outline, study) = (summary.outline(), props.experiment.study.as_ref()?.entry);
    let checkpoint = words::furthest_checkpoint(summary).unwrap_or(outline.checkpoints.len() - 1);
    let tracks = Results::of(summary, &props.registry).tracks;
    let metrics: Vec<_> = study
        .metrics
        .iter()
        .filter(|metric| tracks.iter().any(|track| track.curve.estimator == metric.name))
        .collect();
    let cell = |track: Option<&Track>| {
        let Some(row) = track.map(|track| &track.rows[checkpoint]) else { return html! { <td>{"–"}</td> } };
        if row.note.is_empty() && row.mean.is_some_and(|mean| words::is_exact(&row.estimator, mean)) {
            return html! { <td>{"0 (exact)"}</td> };
        }
        let error =
            row.standard_error().map_or(String::new(), |error| format!(" ± {}", significant(error, 2)));
        html! { <td>{row.mean.map_or("–".into(), |mean| significant(mean, if mean.abs() < 1.0 { 3 } else { 4 }))}{error}if !row.note.is_empty() { <small class="caution">{&row.note}</small> }</td> }
    };
    let rows = tracks.chunk_by(|left, right| left.label == right.label).map(|own| {
        let title = study.methods.iter().find(|method| method.name == own[0].curve.collector).map_or("", |method| method.title);
        html! {
            <tr style={format!("--own: {}", own[0].style.colour(&props.theme))}>
                <th scope="row"><span class="swatch" />{&own[0].label}<small>{title}</small></th>
                {for metrics.iter().map(|metric| cell(own.iter().find(|track| track.curve.estimator == metric.name)))}
                <td>{grouped(own[0].rows[checkpoint].trials.into())}</td>
            </tr>
        }
    });
    let saved = summary.clone();
    let save = move |_| save_results(study.name, &saved);
    Some(html! {
        <section class="card results">
            <h2>{format!("Means after {}, ± one standard error", words::amount_of_data(outline, checkpoint))}</h2>
            <div class="scrolls" tabindex="0">
                <table data-testid="results">
                    <thead><tr>
                        <th scope="col">{"Method"}</th>
                        {for metrics.iter().map(|metric| html! { <th scope="col" title={metric.help}>{metric.title}</th> })}
                        <th scope="col">{"Trials"}</th>
                    </tr></thead>
                    <tbody>{for rows}</tbody>
                </table>
            </div>
            <footer>
                if let Some(truth) = summary.truth().filter(|_| study.needs_truth()) { <span>{"True value "}<b data-testid="truth">{words::truth(&truth)}</b></span> }
                if let Some(fingerprint) = summary.fingerprint() { <span>{"Fingerprint "}<code data-testid="fingerprint">{fingerprint}</code></span> }
            </footer>
            <div class="downloads">
                <button data-testid="save-results" onclick={save}>{"Results as CSV"}</button>
                <CopyButton name="copy-embed" label="Copy embed code" text={embed_code()} />
            </div>
        </section>
    })
}
