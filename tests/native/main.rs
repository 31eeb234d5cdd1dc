//! Tests of the engine and the command line, in one program so that it is linked once.

mod allocation;
mod assignments;
mod beyond;
mod bundled;
mod charts;
mod collectors;
mod command_line;
mod domains;
mod estimators;
mod exports;
mod gradients;
mod lessons;
mod links;
mod logs;
mod marking;
mod own_policies;
mod policy_files;
mod stepping;
mod summaries;
mod support;
