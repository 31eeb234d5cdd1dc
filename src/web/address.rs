//! The address bar. Its query holds the experiment, and its fragment holds the view.

use wasm_bindgen::JsValue;
use yew::{Callback, Html, MouseEvent, html};

use super::browser::window;
use crate::experiment::Query;
use crate::gallery::{self, Entry, FRAGMENT_KEY, Panel};

const MOST_WORKERS: usize = 32;
const WORKERS: &str = "workers";
const EMBED: &str = "embed";

/// What the page shows. The fragment's key of this name asks for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Lab,
    Gallery,
    Course,
    Lesson,
    Steps,
    Build,
    Assignment,
    Mark,
    Data,
    Policy,
}

const VIEWS: [(View, &str, &str); 9] = [
    (View::Gallery, "gallery", "Gallery"),
    (View::Course, "course", "Course"),
    (View::Lesson, "lesson", "Lesson"),
    (View::Steps, "steps", "Step-through"),
    (View::Build, "build", "Build an assignment"),
    (View::Assignment, "assignment", "Assignment"),
    (View::Mark, "mark", "Marking"),
    (View::Data, "data", "Your data"),
    (View::Policy, "policy", "Edit the policy"),
];

impl View {
    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        VIEWS.iter().find(|(view, ..)| *view == self).map_or(("", "Lab"), |&(_, key, title)| (key, title))
    }
}

/// An experiment, and how it is viewed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub link: Query,
    view: Query,
}

impl Address {
    pub fn current() -> Self {
        let location = window().location();
        // Some sites append their tracking keys after the fragment.
        let view =
            Query::parse(&location.hash().unwrap_or_default().trim_start_matches('#').replace('?', "&"));
        Self { link: Query::parse(&location.search().unwrap_or_default()), view }
    }

    /// A link in the plain view, or as a panel of the gallery.
    pub fn of(link: Query, panel: Option<&Panel>) -> Self {
        let mut view = Self::current().view;
        view.retain(|key| key == WORKERS || key == EMBED);
        panel.inspect(|panel| view.set(FRAGMENT_KEY, panel.name));
        Self { link, view }
    }

    /// A view, which remembers the experiment that it was opened from. `subject` names its lesson or its assignment.
    pub fn at(view: View, subject: &str, link: Query) -> Self {
        let address = Self::of(link, None);
        if view == View::Lab { address } else { address.with(view.names().0, Some(subject)) }
    }

    /// The same with one key of the fragment set or taken out.
    pub fn with(mut self, key: &str, value: Option<&str>) -> Self {
        match value {
            Some(value) => self.view.set(key, value),
            None => self.view.retain(|other| other != key),
        }
        self
    }

    pub fn embedded(self, is_embedded: bool) -> Self {
        self.with(EMBED, is_embedded.then_some(""))
    }

    pub fn has(&self, key: &str) -> bool {
        self.view.get(key).is_some()
    }

    pub fn is_embedded(&self) -> bool {
        self.has(EMBED)
    }

    pub fn view(&self) -> View {
        VIEWS.iter().find(|(_, key, _)| self.has(key)).map_or(View::Lab, |&(view, ..)| view)
    }

    pub fn subject(&self) -> &str {
        self.view.get(self.view().names().0).unwrap_or_default()
    }

    pub fn panel(&self) -> Option<(&'static Entry, &'static Panel)> {
        gallery::panels().find(|(_, panel)| {
            self.view.get(FRAGMENT_KEY).is_some_and(|name| name.eq_ignore_ascii_case(panel.name))
        })
    }

    /// Relative to the page.
    pub fn href(&self) -> String {
        let view = self.view.to_string().replace("=&", "&");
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

    /// An anchor that leads here.
    pub fn anchor(self, class: &'static str, text: &str, on_open: &Callback<Self>) -> Html {
        html! { <a {class} href={self.href()} onclick={self.on_click(on_open)}>{text}</a> }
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
