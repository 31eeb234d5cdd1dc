//! The page, and each of its workers.

fn main() {
    #[cfg(target_arch = "wasm32")]
    rollout_lab::web::main(rollout_lab::experiment::Registry::default());
}
