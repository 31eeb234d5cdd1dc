//! Edits a tabular policy, which then travels in the link.

use yew::prelude::*;

use super::Props;
use super::forms::{Editor, refusal};
use crate::experiment::settings::{MAX_ITEMS, PROBABILITIES};
use crate::experiment::{Experiment, PolicyChoice, Reading};
use crate::io::cells::typed_number;
use crate::policy::Policy;
use crate::web::address::{Address, View};
use crate::web::scenes::{action_name, state_name};
use crate::web::{export, own};

/// Each probability as text, to a millionth.
fn cells_of(experiment: &Experiment) -> Option<Vec<Vec<String>>> {
    let from_text = |text: &str| Policy::from_json(text).ok().map(|(policy, _)| policy);
    let policy = match &experiment.policy {
        PolicyChoice::Bundled(bundled) => from_text(bundled.json()),
        PolicyChoice::File(hash) => from_text(&own::text(*hash)?),
        other => other.spelt_out(experiment.task.domain.spaces()),
    };
    let Policy::Tabular(rows) = policy.filter(|policy| policy.parameter_count() <= MAX_ITEMS)? else {
        return None;
    };
    Some(
        rows.iter()
            .map(|row| row.probabilities().iter().map(|&chance| rounded(chance).to_string()).collect())
            .collect(),
    )
}

fn rounded(chance: f64) -> f64 {
    (chance * 1e6).round() / 1e6
}

/// A row's numbers, scaled to add up to 1.
fn probabilities(row: &[String]) -> Option<Vec<f64>> {
    let weights: Vec<_> = row
        .iter()
        .map(|cell| typed_number(cell).ok().filter(|weight| *weight >= 0.0))
        .collect::<Option<_>>()?;
    let total = Some(weights.iter().sum::<f64>()).filter(|total| total.is_normal())?;
    Some(
        weights
            .iter()
            .map(|weight| if (total - 1.0).abs() < 1e-4 { weight.min(1.0) } else { rounded(weight / total) })
            .collect(),
    )
}

#[component]
pub fn PolicyEditor(props: &Props) -> Html {
    let experiment =
        use_memo((), |()| Reading::of_comparison(&props.address.link, &props.registry).experiment.ok());
    let cells = use_state(|| experiment.as_ref().as_ref().and_then(cells_of).unwrap_or_default());
    let Some(experiment) = experiment.as_ref().as_ref().filter(|_| !cells.is_empty()) else {
        let cause = format!(
            "only a table of up to {MAX_ITEMS} probabilities can be edited, as on the bandit or GridWorld"
        );
        return html! { <main class="desk">{refusal("This policy cannot be edited here", &[cause])}</main> };
    };
    let (edit, domain) = (Editor::new(&cells), experiment.domain.name);
    let states = cells.iter().enumerate().map(|(state, row)| {
        let (name, scaled) = (state_name(domain, state), probabilities(row));
        let boxes = row.iter().enumerate().map(|(action, cell)| html! {
            <label class="labelled">
                <span>{action_name(domain, action)}{" "}<small>{scaled.as_ref().map(|scaled| format!("{:.1}%", 100.0 * scaled[action]))}</small></span>
                <input type="text" inputmode="decimal" aria-label={format!("{name}, action {}", action_name(domain, action))} aria-invalid={scaled.is_none().to_string()}
                    value={cell.clone()} oninput={edit.on_text(move |cells, text| cells[state][action] = text)} />
            </label>
        });
        html! { <fieldset><legend>{&name}</legend><div class="grid tight">{for boxes}</div></fieldset> }
    });
    let table: Option<Vec<_>> = cells.iter().map(|row| probabilities(row)).collect();
    let actions = table.and_then(|table| {
        let listed = table.concat().iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let (link, json) = (experiment.link.edited(PROBABILITIES.key, &listed, &props.registry), Policy::from_probabilities(&table).ok()?.to_json(Some(domain)));
        Some(html! {
            <>
                <button class="primary" onclick={props.on_open.reform(move |_| Address::of(link.clone(), None))}>{"Run this policy"}</button>
                <button onclick={move |_| _ = export::save(&format!("{domain}-policy.json"), json.as_bytes())}>{"Save as a file"}</button>
            </>
        })
    });
    html! {
        <main class="desk">
            <h2>{format!("Edit the {} policy", experiment.domain.title)}</h2>
            <p>{"Give each action a weight of 0 or more. In each state they are scaled to add up to 1."}</p>
            <div class="row">
                {actions.unwrap_or(html! { <p class="caution" role="alert">{"A marked state has something that is no weight, or has only zeros."}</p> })}
                {props.anchor("", "Use a file instead", View::Data, "")}
            </div>
            <div class="states">{for states}</div>
        </main>
    }
}
