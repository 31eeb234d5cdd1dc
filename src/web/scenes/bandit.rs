//! How often each arm has been pulled, against how often π would pull it on average.

use super::pen::{Area, Pen};
use super::scene::{Look, Past};
use crate::policy::Distribution;

pub const LOOK: Look = Look { domains: &["bandit"], steps_per_second: 8.0, pause: 0.0, actions: &[], draw };

/// Lines the arms up with their chances below.
const INDENT: f64 = 34.0;

fn draw(pen: &Pen, area: Area, past: &Past) {
    let (now, theme) = (past.now(), pen.theme);
    let Distribution::Categorical(policy) = &now.policy else { return };
    let pulls = f64::from(past.taken.iter().sum::<u32>());
    let arms = || {
        past.taken
            .iter()
            .zip(policy.probabilities())
            .map(|(&taken, chance)| (f64::from(taken), chance * pulls))
            .enumerate()
    };
    let most = arms().map(|(_, (taken, due))| taken.max(due)).fold(4.0, f64::max);
    let plot = Area::new(area.left + INDENT, area.top + 26.0, area.width - INDENT, area.height - 26.0);
    let pitch = plot.width / past.taken.len() as f64;
    let width = pitch - (0.15 * pitch).min(4.0);
    let (left, row) =
        (|arm: usize| plot.left + pitch * arm as f64, |count: f64| plot.at(0.0, 1.0 - count / most).1);

    for (arm, (taken, _)) in arms() {
        let pulled = arm == now.step.action[0] as usize;
        pen.block(
            Area::new(left(arm), row(taken), width, row(0.0) - row(taken)),
            1.0,
            pen.tint(if pulled { 1.0 } else { 0.55 }),
        );
        if pulled && now.corrected {
            pen.ring((left(arm) + width / 2.0, row(taken) - 6.0), 3.5);
        }
    }
    pen.strokes(
        arms().map(|(arm, (_, due))| [(left(arm) + 0.5, row(due)), (left(arm) + width - 0.5, row(due))]),
        theme.grey(0.85),
        1.5,
    );
    pen.text("Bars: pulls so far. Dashes: π’s share.", area.at(0.0, 0.04), "left", 11.0, theme.grey(0.7));
    for count in [0.0, most.floor()] {
        pen.text(&count.to_string(), (plot.left - 8.0, row(count) - 3.0), "right", 10.0, theme.grey(0.65));
    }
}
