//! The whole page, which takes over when a visitor leaves the lab.

fn main() {
    rollout_lab::web::main(Default::default());
}
