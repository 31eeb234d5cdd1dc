//! The bar at the top: the domain, Run and Stop, a new seed, the link, and progress.

use yew::prelude::*;

use super::Shared;
use super::address::Address;
use super::controls::input;
use super::copy::CopyButton;
use super::runner::Phase;
use crate::experiment::Field;
use crate::experiment::settings::{ENV, SEED};
use crate::words;

/// Short enough to read out in a lecture.
const FRESH_SEEDS: u32 = 1_000_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub fields: Shared<Vec<Field>>,
    pub address: Address,
    pub phase: Option<Phase>,
    pub progress: f64,
    pub seconds_left: f64,
    pub on_edit: Callback<(&'static str, String)>,
    pub on_run: Callback<()>,
    pub on_stop: Callback<()>,
}

#[component]
pub fn Toolbar(props: &Props) -> Html {
    let new_seed = props.on_edit.reform(|_| {
        let random = getrandom::u32().expect("every browser with WebAssembly has crypto.getRandomValues");
        (SEED.key, (random % FRESH_SEEDS).to_string())
    });
    let busy = matches!(props.phase, Some(Phase::Preparing | Phase::Running));
    let percent = (100.0 * props.progress).floor();
    let status = match props.phase {
        Some(Phase::Preparing) => "Starting…".into(),
        Some(Phase::Running) => format!("{} left", words::duration(props.seconds_left)),
        Some(Phase::Stopped) => format!("Stopped at {percent}%"),
        Some(Phase::Done) => "Done".into(),
        _ => String::new(),
    };
    let domain = props.fields.iter().find(|field| field.setting.key == ENV.key);
    html! {
        <div class="toolbar">
            {domain.map(|field| input(field, false, &props.on_edit)).unwrap_or_default()}
            <button class="primary" data-testid="run" disabled={busy || props.phase.is_none()} onclick={props.on_run.reform(|_| ())}>{"Run"}</button>
            <button data-testid="stop" disabled={!busy} onclick={props.on_stop.reform(|_| ())}>{"Stop"}</button>
            <button data-testid="new-seed" onclick={new_seed}>{"New seed"}</button>
            <CopyButton name="copy-link" label="Copy link" text={props.address.clone().embedded(false).url()} />
            <span class="status" data-testid="status">{status}</span>
            if busy { <progress aria-label="Progress" value={props.progress.to_string()} /> }
        </div>
    }
}
