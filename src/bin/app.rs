//! The page's first download: the lab.

fn main() {
    rollout_lab::web::main_without_desk();
}
