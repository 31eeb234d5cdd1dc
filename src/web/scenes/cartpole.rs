//! The cart on its track, the push on it, and the episode's pushes so far.

use super::pen::{Area, Pen};
use super::scene::{Look, Past};
use crate::env::cartpole::{ANGLE_LIMIT, TRACK_LIMIT};
use crate::experiment::Moment;
use crate::policy::Distribution;

pub const LOOK: Look = Look {
    domains: &["cartpole", "cartpole-continuous"],
    steps_per_second: 20.0,
    pause: 0.6,
    actions: &["←", "→"],
    draw,
};

const CART: (f64, f64) = (46.0, 19.0);
const POLE: f64 = 74.0;
const WHEEL: f64 = 5.5;
const STRIP_PITCH: f64 = 4.5;

/// From −1 for a full push to the left to 1.
fn push(moment: &Moment) -> f64 {
    match moment.policy {
        Distribution::Categorical(_) => 2.0 * moment.step.action[0] - 1.0,
        Distribution::Gaussian(_) => moment.step.action[0].clamp(-1.0, 1.0),
    }
}

fn draw(pen: &Pen, area: Area, past: &Past) {
    let (now, theme) = (past.now(), pen.theme);
    let ground = area.top + area.height - 26.0;
    let reach = (area.width - CART.0) / 2.0 - 3.0;
    let column = |position: f64| area.at(0.5, 0.0).0 + reach * (position / TRACK_LIMIT).clamp(-1.02, 1.02);
    pen.block(Area::new(area.left, ground, area.width, 4.0), 2.0, theme.grey(0.24));
    for end in [area.left, area.left + area.width - 3.0] {
        pen.block(Area::new(end, ground - 14.0, 3.0, 18.0), 1.5, theme.grey(0.4));
    }

    let (position, angle) = (now.step.next_observation[0], now.step.next_observation[2]);
    let (x, deck) = (column(position), ground - WHEEL - CART.1);
    let tip =
        |x: f64, angle: f64, length: f64| (x + length * libm::sin(angle), deck - length * libm::cos(angle));
    let fan = (-6..=6).map(|part| tip(x, ANGLE_LIMIT * f64::from(part) / 6.0, POLE + 5.0));
    pen.polygon([(x, deck)].into_iter().chain(fan), pen.tint(0.13));
    let pole = if now.step.terminated { theme.grey(0.4) } else { theme.grey(0.82) };
    pen.line([(x, deck), tip(x, angle, POLE)], pole, 5.5);
    pen.block(Area::new(x - CART.0 / 2.0, deck, CART.0, CART.1), 5.0, pen.own);
    pen.disc((x, deck + 1.0), 5.0, theme.grey(0.82));
    pen.disc((x, deck + 1.0), 2.0, theme.paper);
    for side in [-1.0, 1.0] {
        let hub = (x + side * 0.3 * CART.0, ground - WHEEL);
        pen.disc(hub, WHEEL, theme.grey(0.82));
        pen.turned(hub, x / WHEEL, || pen.line([(-2.5, 0.0), (2.5, 0.0)], theme.paper, 1.5));
    }

    let (force, row) = (push(now), deck + CART.1 / 2.0);
    let (near, far) = (
        x - force.signum() * (CART.0 / 2.0 + 4.0),
        x - force.signum() * (CART.0 / 2.0 + 10.0) - 18.0 * force,
    );
    pen.arrow((far, row), (near, row), pen.own, 3.5);
    if now.corrected {
        pen.ring(((near + far) / 2.0, row), 14.0);
    }
    if now.step.ends_episode() {
        let ending = if now.step.truncated {
            "time is up"
        } else if position.abs() > TRACK_LIMIT {
            "off the track"
        } else {
            "fell"
        };
        let (side, align) = if position > 0.0 { (0.0, "left") } else { (1.0, "right") };
        pen.text(ending, area.at(side, 0.1), align, 12.0, theme.ink);
    }
    strip(pen, Area::new(area.left, ground + 8.0, area.width, 18.0), past, push);
}

/// The episode's latest actions, from left to right: a bar up for a push to the right, and a ring if corrected.
pub fn strip(pen: &Pen, area: Area, past: &Past, push: fn(&Moment) -> f64) {
    let room = ((area.width - STRIP_PITCH) / STRIP_PITCH) as usize;
    let recent = || past.episode[past.episode.len().saturating_sub(room)..].iter().enumerate();
    let middle = area.at(0.0, 0.5).1;
    let column = |index: usize| area.left + STRIP_PITCH * (index as f64 + 0.7);
    let end = |moment| middle - push(moment) * (area.height / 2.0 - 3.0);
    pen.strokes(
        recent().map(|(index, moment)| [(column(index), middle), (column(index), end(moment))]),
        pen.tint(0.7),
        2.0,
    );
    recent()
        .filter(|(_, moment)| moment.corrected)
        .for_each(|(index, moment)| pen.ring((column(index), end(moment)), 2.6));
}
