//! The page: yew components, canvas scenes and a pool of Web Workers.

#[cfg(not(target_feature = "simd128"))]
compile_error!(
    "the page needs `-C target-feature=+simd128`: a RUSTFLAGS variable replaces .cargo/config.toml"
);

mod about;
mod address;
mod app;
mod browser;
mod charts;
mod controls;
mod copy;
mod desk;
mod downloads;
mod export;
mod first_visit;
mod menu;
mod own;
mod plot;
mod pool;
mod protocol;
mod results;
mod runner;
mod saved;
mod scenes;
mod toolbar;
mod worker;

use std::ops::Deref;
use std::rc::Rc;

use crate::experiment::Registry;

/// Shows the page or, in a worker, serves it, with the domains and methods of `registry`.
pub fn main(registry: Registry) {
    // Otherwise the optimiser moves these functions into `start`, and so into the first download.
    start(
        registry,
        std::hint::black_box(Some(Desk {
            view: desk::view,
            caption: desk::caption,
            study: desk::study,
            serve: desk::serve,
        })),
    );
}

/// The same with only the lab, so that the linker leaves the rest out of a first visit.
pub fn main_without_desk() {
    start(first_visit::registry(), None);
}

/// The views beyond the lab, and the work that they give to workers.
#[derive(Clone, Copy)]
struct Desk {
    view: fn(desk::Props) -> yew::Html,
    caption: fn(desk::CaptionProps) -> yew::Html,
    study: fn(desk::StudyProps) -> yew::Html,
    serve: worker::Serve,
}

fn start(registry: Registry, desk: Option<Desk>) {
    if web_sys::window().is_none() {
        return worker::start(registry, desk.map(|desk| desk.serve));
    }
    std::panic::set_hook(Box::new(|panic| browser::show_crash(&panic.to_string())));
    let root = browser::document().get_element_by_id("app").expect("index.html has #app");
    let props = app::Props { registry: Shared::new(registry), desk: desk.map(Shared::new) };
    let app = yew::Renderer::<app::App>::with_root_and_props(root, props).render();
    gloo_events::EventListener::once(&browser::window(), browser::NEEDS_DESK, |_| app.destroy()).forget();
}

/// A property that is large or cannot be compared. It has changed when it is another allocation.
struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
