//! Tests of the engine and the command line, in one program so that it is linked once.

mod allocation;
mod assignments;
mod beyond;
mod bounds;
mod bundled;
mod charts;
mod collectors;
mod command_line;
mod domains;
mod estimators;
mod exports;
mod findings;
mod gradients;
mod grounding;
mod lessons;
mod links;
mod logs;
mod marking;
mod own_policies;
mod policy_files;
mod regression;
mod search;
mod stepping;
mod studies;
mod summaries;
mod support;
