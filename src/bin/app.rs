//! The page, and each of its workers.

fn main() -> std::process::ExitCode {
    rollout_lab::main(Default::default())
}
