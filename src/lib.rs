//! Rollout Lab compares ways of collecting and weighting data for policy evaluation.
//!
//! A link is an experiment: see [`experiment`]. Each module depends only on those before it in this list:
//! [`math`] and [`setting`], [`mod@env`], [`policy`], [`collect`], [`estimate`], [`study`], [`experiment`], [`words`], then
//! [`io`], [`chart`] and [`gallery`], [`course`] and [`logs`], and last the page or the command line.

pub mod chart;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod collect;
#[cfg(not(target_arch = "wasm32"))]
pub mod conformance;
pub mod course;
pub mod env;
pub mod estimate;
pub mod experiment;
pub mod gallery;
pub mod io;
pub mod logs;
pub mod math;
pub mod policy;
pub mod setting;
mod stamp;
pub mod study;
#[cfg(target_arch = "wasm32")]
pub mod web;
pub mod words;

/// The whole program, with the domains and methods of `registry`: the command line natively, and the page or one of
/// its workers in a browser.
pub fn main(registry: experiment::Registry) -> std::process::ExitCode {
    #[cfg(not(target_arch = "wasm32"))]
    return cli::main(&registry);
    #[cfg(target_arch = "wasm32")]
    {
        web::main(registry);
        std::process::ExitCode::SUCCESS
    }
}
