//! The command line.

fn main() -> std::process::ExitCode {
    rollout_lab::main(Default::default())
}
