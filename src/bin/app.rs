//! The page's first download: the lab and the gallery.

fn main() {
    rollout_lab::web::main_without_desk(Default::default());
}
