//! The command line.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    rollout_lab::cli::main(&rollout_lab::experiment::Registry::default())
}

#[cfg(target_arch = "wasm32")]
fn main() {}
