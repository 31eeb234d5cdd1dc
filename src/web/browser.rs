//! The few things that every part of the page asks of the browser.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, Document, HtmlCanvasElement, Performance, Window};

use crate::chart::Theme;

const THEME_KEY: &str = "rollout-lab-theme";
pub const PREFERS_DARK: &str = "(prefers-color-scheme: dark)";

/// The event at which `boot.js` starts the whole page, in place of the first download.
pub const NEEDS_DESK: &str = "lab-needs-desk";
/// The event at which `boot.js` has dropped files to give.
pub const DROP: &str = "lab-drop";

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

pub fn document() -> Document {
    window().document().expect("the page has a document")
}

/// A clock in seconds, in the page or in a worker.
pub fn now() -> f64 {
    let performance =
        js_sys::Reflect::get(&js_sys::global(), &"performance".into()).expect("every scope has a clock");
    performance.unchecked_into::<Performance>().now() / 1000.0
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// A file of the site. The server is always asked whether a cached copy is still the present one.
pub async fn fetch_text(path: &str) -> Result<String, String> {
    let failed = |cause: String| format!("{path} could not be loaded: {cause}");
    let request = gloo_net::http::Request::get(path).cache(web_sys::RequestCache::NoCache);
    let response = request.send().await.map_err(|error| failed(error.to_string()))?;
    if !response.ok() {
        return Err(failed(format!("the server answered {}.", response.status())));
    }
    response.text().await.map_err(|error| failed(error.to_string()))
}

/// What was kept under `key`. Storage may be blocked, as in a course site's frame.
pub fn stored(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

/// Keeps `value` under `key`, and says whether it could.
pub fn store(key: &str, value: &str) -> bool {
    window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

/// The message of something thrown.
pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{error:?}"), |error| error.message().into())
}

/// The visitor's choice of theme, or else their system's.
pub fn preferred_theme() -> Theme {
    if stored(THEME_KEY).map_or_else(|| matches_media(PREFERS_DARK), |name| name == "dark") {
        Theme::DARK
    } else {
        Theme::LIGHT
    }
}

pub fn apply_theme(theme: &Theme, remember: bool) {
    let name = if *theme == Theme::DARK { "dark" } else { "light" };
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute("data-theme", name);
    }
    if remember {
        store(THEME_KEY, name);
    }
}

/// Gives a canvas one pixel for each of the screen's, and returns its context, which draws in `units` to a CSS
/// pixel, with its size in CSS pixels. A hidden canvas gives nothing.
pub fn fit_canvas(canvas: &HtmlCanvasElement, units: f64) -> Option<(CanvasRenderingContext2d, (f64, f64))> {
    let size = (f64::from(canvas.client_width()), f64::from(canvas.client_height()));
    if size.0 == 0.0 || size.1 == 0.0 {
        return None;
    }
    let ratio = window().device_pixel_ratio();
    let pixels = ((size.0 * ratio).round() as u32, (size.1 * ratio).round() as u32);
    if (canvas.width(), canvas.height()) != pixels {
        canvas.set_width(pixels.0);
        canvas.set_height(pixels.1);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(ratio / units, 0.0, 0.0, ratio / units, 0.0, 0.0).ok()?;
    context.set_line_join("round");
    Some((context, size))
}

/// Hands a panic to `boot.js`, since yew can draw nothing after one.
pub fn show_crash(message: &str) {
    let event = web_sys::ErrorEventInit::new();
    event.set_message(message);
    if let Ok(event) = web_sys::ErrorEvent::new_with_event_init_dict("lab-crash", &event) {
        let _ = window().dispatch_event(&event);
    }
}

pub fn ask_for_desk() {
    let _ = web_sys::Event::new(NEEDS_DESK).map(|event| window().dispatch_event(&event));
}
