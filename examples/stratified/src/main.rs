//! The lab with one more collector. `docs/extending.md` walks through it.

mod stratified;

use rollout_lab::experiment::Registry;

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.collectors.push(&stratified::ENTRY);
    registry
}

fn main() -> std::process::ExitCode {
    rollout_lab::main(registry())
}

#[test]
fn conforms() {
    let mut registry = registry();
    registry.collectors.retain(|entry| entry.name == stratified::ENTRY.name);
    rollout_lab::conformance::check(&registry);
}
