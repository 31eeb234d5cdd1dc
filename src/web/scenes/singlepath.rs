//! The chain, with an arc for each step of the episode: above it if the step paid, and below if not.

use super::pen::{Area, Pen};
use super::scene::{Look, Past};
use crate::env::singlepath::END;

pub const LOOK: Look =
    Look { domains: &["singlepath"], steps_per_second: 2.5, pause: 0.6, actions: &["sure", "slow"], draw };

fn draw(pen: &Pen, area: Area, past: &Past) {
    let centre = |state: f64| area.at((state + 0.5) / (END + 1) as f64, 0.5);
    pen.line([centre(0.0), centre(END as f64)], pen.theme.grey(0.2), 2.0);
    for moment in &past.episode {
        let (from, to) = (centre(moment.step.observation[0]), centre(moment.step.next_observation[0]));
        let (side, stays) = (2.0 * moment.step.action[0] - 1.0, from == to);
        let along = |share: f64| {
            let (sin, cos) = libm::sincos(std::f64::consts::PI * share);
            let swing = if stays { 18.0 * sin * cos } else { 0.0 };
            (
                from.0 + (to.0 - from.0) * (1.0 - cos) / 2.0 + swing,
                from.1 + side * (26.0 + 3.0 * f64::from(moment.step.t * u32::from(stays))) * sin,
            )
        };
        pen.line((0..=16).map(|part| along(f64::from(part) / 16.0)), pen.own, 2.0);
        if moment.step.reward > 0.0 {
            pen.text("+1", (along(0.5).0, along(0.5).1 - 12.0), "center", 11.0, pen.theme.ink);
        }
        if moment.corrected {
            pen.ring(along(0.5), 5.0);
        }
    }
    for state in (0..=END).map(|state| state as f64) {
        let is_here = state == past.now().step.next_observation[0];
        pen.disc(centre(state), 10.0, if is_here { pen.own } else { pen.theme.grey(0.12) });
        pen.text(
            &state.to_string(),
            centre(state),
            "center",
            11.0,
            if is_here { pen.theme.paper } else { pen.theme.ink },
        );
    }
}
