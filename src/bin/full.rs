//! The whole page, which takes over when a visitor leaves the lab and the gallery.

fn main() {
    rollout_lab::web::main(Default::default());
}
