//! Rollout Lab compares ways of collecting and weighting data for policy evaluation.
//!
//! A link is an experiment: see [`experiment`]. Each module depends only on those before it in this list:
//! [`math`] and [`setting`], [`mod@env`], [`policy`], [`collect`], [`estimate`], [`experiment`], [`words`], then
//! [`io`] and [`chart`], and last the page or the command line.

pub mod chart;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod collect;
pub mod env;
pub mod estimate;
pub mod experiment;
pub mod io;
pub mod math;
pub mod policy;
pub mod setting;
#[cfg(target_arch = "wasm32")]
pub mod web;
pub mod words;
