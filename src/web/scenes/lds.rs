//! The episode's path, in two planes of the state's four coordinates.

use super::pen::{Area, Pen};
use super::scene::{Look, Past};
use crate::env::lds::{EDGE, TARGET};

pub const LOOK: Look = Look { domains: &["lds"], steps_per_second: 6.0, pause: 0.6, actions: &[], draw };

fn draw(pen: &Pen, area: Area, past: &Past) {
    for (half, first, name) in [(0.0, 0, "x₁, x₂"), (0.51, 2, "x₃, x₄")] {
        let plane = Area { left: area.at(half, 0.0).0, width: 0.49 * area.width, ..area };
        let place =
            |state: &[f64]| plane.at(0.5 + 0.45 * state[first] / EDGE, 0.5 - 0.45 * state[first + 1] / EDGE);
        pen.block(plane, 4.0, pen.theme.grey(0.06));
        pen.text(name, plane.at(0.04, 0.08), "left", 10.0, pen.theme.grey(0.65));
        let (x, y) = place(&TARGET);
        pen.strokes([[(x - 5.0, y), (x + 5.0, y)], [(x, y - 5.0), (x, y + 5.0)]], pen.theme.ink, 1.5);
        let path = past.episode.iter().map(|moment| place(&moment.step.next_observation));
        pen.line([place(&[0.0; 4])].into_iter().chain(path), pen.tint(0.6), 1.5);
        pen.disc(place(&past.now().step.next_observation), 4.5, pen.own);
        if past.now().corrected {
            pen.ring(place(&past.now().step.next_observation), 8.0);
        }
    }
}
