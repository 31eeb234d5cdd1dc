//! The address bar. Its query holds the experiment, and its fragment holds the view.

use wasm_bindgen::JsValue;

use super::browser::window;
use crate::experiment::Query;

const MOST_WORKERS: usize = 32;

pub fn query() -> Query {
    Query::parse(&window().location().search().unwrap_or_default())
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// `#workers=N`, or else one for each core.
pub fn workers() -> usize {
    let asked =
        Query::parse(fragment().trim_start_matches('#')).get("workers").and_then(|count| count.parse().ok());
    asked.unwrap_or(window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS)
}

/// Puts a link in the address bar, as a new entry of the history or in place of the present one.
pub fn show(link: &Query, new_entry: bool) {
    let (Ok(history), url) = (window().history(), format!("?{link}{}", fragment())) else { return };
    // A sandboxed frame may refuse, and the lab works without.
    let _ = if new_entry {
        history.push_state_with_url(&JsValue::NULL, "", Some(&url))
    } else {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
    };
}

/// The whole URL of a link, to share.
pub fn url(link: &Query) -> String {
    let here = window().location().href().unwrap_or_default();
    format!("{}?{link}", here.split(['?', '#']).next().unwrap_or_default())
}
