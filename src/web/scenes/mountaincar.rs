//! The car in its valley, with the flag, the throttle and how far the episode has reached.

use super::cartpole::strip;
use super::pen::{Area, Pen, Point};
use super::scene::{Look, Past};
use crate::chart::Colour;
use crate::env::mountaincar::{DISCRETE_GOAL, GOAL, ROAD};
use crate::experiment::Moment;

pub const LOOK: Look = Look {
    domains: &["mountaincar"],
    steps_per_second: 40.0,
    pause: 0.7,
    actions: &[],
    draw: |pen, area, past| draw(pen, area, past, GOAL),
};
pub const DISCRETE_LOOK: Look = Look {
    domains: &["mountaincar-discrete"],
    steps_per_second: 10.0,
    pause: 0.7,
    actions: &["←", "·", "→"],
    draw: |pen, area, past| draw(pen, area, past, DISCRETE_GOAL),
};
/// Room below the valley, for the strip of actions.
const FOOT: f64 = 20.0;

fn throttle(moment: &Moment) -> f64 {
    (moment.step.action[0] - f64::from(moment.policy.probabilities().is_some())).clamp(-1.0, 1.0)
}

fn road(area: Area, position: f64) -> Point {
    let (summit, lowest) = (area.top + 37.0, area.top + area.height - FOOT - 6.0);
    let height = (libm::sin(3.0 * position) + 1.0) / 2.0;
    (area.at((position - ROAD.0) / (ROAD.1 - ROAD.0), 0.0).0, lowest - height * (lowest - summit))
}

fn stretch(area: Area, from: f64, to: f64) -> impl Iterator<Item = Point> {
    (0..=48).map(move |part| road(area, from + (to - from) * f64::from(part) / 48.0))
}

pub fn valley(pen: &Pen, area: Area, goal: f64, is_reached: bool) {
    let (theme, floor, (x, y)) = (pen.theme, area.top + area.height - FOOT, road(area, goal));
    pen.polygon(
        stretch(area, ROAD.0, ROAD.1).chain([(area.left + area.width, floor), (area.left, floor)]),
        theme.grey(0.09),
    );
    pen.line(stretch(area, ROAD.0, ROAD.1), theme.grey(0.4), 2.0);
    pen.line([(x, y), (x, y - 24.0)], theme.grey(0.7), 1.5);
    pen.polygon(
        [(x, y - 25.0), (x + 14.0, y - 19.5), (x, y - 14.0)],
        if is_reached { pen.own } else { theme.grey(0.7) },
    );
}

/// `more` draws in the car's own frame.
pub fn car(pen: &Pen, area: Area, position: f64, colour: Colour, size: f64, more: impl FnOnce()) {
    let (behind, ahead) = (road(area, position - 0.03), road(area, position + 0.03));
    pen.turned(road(area, position), libm::atan2(ahead.1 - behind.1, ahead.0 - behind.0), || {
        let _ = pen.context.scale(size, size);
        pen.polygon([(-10.0, -12.0), (-6.5, -20.0), (4.0, -20.0), (9.5, -12.0)], colour);
        pen.polygon(
            [(-6.5, -13.0), (-4.8, -17.8), (3.0, -17.8), (6.0, -13.0)],
            pen.theme.paper.mixed(colour, 0.2),
        );
        pen.block(Area::new(-15.0, -13.0, 30.0, 9.0), 3.5, colour);
        for hub in [(-8.5, -4.5), (8.5, -4.5)] {
            pen.disc(hub, 4.0, pen.theme.grey(0.85));
            pen.disc(hub, 1.5, pen.theme.paper);
        }
        more();
    });
}

fn draw(pen: &Pen, area: Area, past: &Past, goal: f64) {
    let now = past.now();
    valley(pen, area, goal, now.step.terminated);
    let positions = || past.episode.iter().map(|moment| moment.step.next_observation[0]);
    pen.line(
        stretch(area, positions().fold(ROAD.1, f64::min), positions().fold(ROAD.0, f64::max)),
        pen.tint(0.75),
        3.0,
    );
    car(pen, area, now.step.next_observation[0], pen.own, 1.0, || {
        let reach = 4.0 * throttle(now).signum() + 9.0 * throttle(now);
        if throttle(now) != 0.0 {
            pen.arrow((-reach, -29.0), (reach, -29.0), pen.own, 2.5);
        }
        if now.corrected {
            pen.ring((0.0, -29.0), 8.0);
        }
    });
    if now.step.ends_episode() {
        pen.text(
            if now.step.terminated { "reached the flag" } else { "time is up" },
            area.at(0.4, 0.1),
            "center",
            12.0,
            pen.theme.ink,
        );
    }
    strip(
        pen,
        Area::new(area.left, area.top + area.height - FOOT + 2.0, area.width, FOOT - 2.0),
        past,
        throttle,
    );
}
