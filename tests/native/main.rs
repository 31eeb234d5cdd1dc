//! Tests of the engine and the command line, in one program so that it is linked once.

mod allocation;
mod beyond;
mod bundled;
mod charts;
mod collectors;
mod command_line;
mod domains;
mod estimators;
mod exports;
mod gradients;
mod links;
mod policy_files;
mod summaries;
mod support;
