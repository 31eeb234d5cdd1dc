//! The page: yew components, canvas scenes and a pool of Web Workers.

#[cfg(not(target_feature = "simd128"))]
compile_error!(
    "the page needs `-C target-feature=+simd128`: a RUSTFLAGS variable replaces .cargo/config.toml"
);

mod about;
mod address;
mod app;
mod browser;
mod caption;
mod charts;
mod controls;
mod downloads;
mod export;
mod gallery;
mod menu;
mod picture;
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

/// Shows the lab or, in a worker, serves it, with the domains and methods of `registry`.
pub fn main(registry: Registry) {
    if web_sys::window().is_none() {
        return worker::start(registry);
    }
    std::panic::set_hook(Box::new(|panic| browser::show_crash(&panic.to_string())));
    let root = browser::document().get_element_by_id("app").expect("index.html has #app");
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { registry: Shared::new(registry) })
        .render();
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
