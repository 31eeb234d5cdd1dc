//! The address bar. Its query holds the experiment, and its fragment holds the view.

use wasm_bindgen::JsValue;
use yew::{Callback, MouseEvent};

use super::browser::window;
use crate::experiment::Query;
use crate::gallery::{self, Entry, FRAGMENT_KEY, Panel};

const MOST_WORKERS: usize = 32;
const WORKERS: &str = "workers";
const GALLERY: &str = "gallery";

/// An experiment, and how it is viewed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub link: Query,
    view: Query,
}

impl Address {
    pub fn current() -> Self {
        let location = window().location();
        let view = Query::parse(location.hash().unwrap_or_default().trim_start_matches('#'));
        Self { link: Query::parse(&location.search().unwrap_or_default()), view }
    }

    /// A link in the plain view, or as a panel of the gallery.
    pub fn of(link: Query, panel: Option<&Panel>) -> Self {
        let mut view = Self::current().view;
        view.retain(|key| key == WORKERS);
        panel.inspect(|panel| view.set(FRAGMENT_KEY, panel.name));
        Self { link, view }
    }

    /// The gallery, which remembers the experiment that it was opened from.
    pub fn gallery(link: Query) -> Self {
        let mut address = Self::of(link, None);
        address.view.set(GALLERY, "");
        address
    }

    pub fn is_gallery(&self) -> bool {
        self.view.get(GALLERY).is_some()
    }

    pub fn panel(&self) -> Option<(&'static Entry, &'static Panel)> {
        gallery::panels().find(|(_, panel)| {
            self.view.get(FRAGMENT_KEY).is_some_and(|name| name.eq_ignore_ascii_case(panel.name))
        })
    }

    /// Relative to the page.
    pub fn href(&self) -> String {
        let view = self.view.to_string();
        format!("?{}{}{}", self.link, if view.is_empty() { "" } else { "#" }, view.trim_end_matches('='))
    }

    /// The whole URL, to share.
    pub fn url(&self) -> String {
        let (here, mut shared) = (window().location().href().unwrap_or_default(), self.clone());
        shared.view.retain(|key| key != WORKERS);
        format!("{}{}", here.split(['?', '#']).next().unwrap_or_default(), shared.href())
    }

    /// Puts it in the address bar, as a new entry of the history or in place of the present one.
    pub fn show(&self, new_entry: bool) {
        let (Ok(history), url) = (window().history(), self.href()) else { return };
        // A sandboxed frame may refuse, and the lab works without.
        let _ = if new_entry {
            history.push_state_with_url(&JsValue::NULL, "", Some(&url))
        } else {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
        };
    }

    /// Follows a plain click on an anchor without a reload, and leaves a click for a new tab to the browser.
    pub fn on_click(self, on_open: &Callback<Self>) -> Callback<MouseEvent> {
        let on_open = on_open.clone();
        Callback::from(move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                on_open.emit(self.clone());
            }
        })
    }
}

/// `#workers=N`, or else one for each core.
pub fn workers() -> usize {
    let asked = Address::current().view.get(WORKERS).and_then(|count| count.parse().ok());
    asked.unwrap_or(window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS)
}
