//! The car in its valley, with the flag, the throttle and how far the episode has reached.

use super::cartpole::strip;
use super::pen::{Area, Pen, Point};
use super::scene::{Look, Past};
use crate::env::mountaincar::{GOAL, ROAD};
use crate::experiment::Moment;

pub const LOOK: Look =
    Look { domains: &["mountaincar"], steps_per_second: 40.0, pause: 0.7, actions: &[], draw };

fn throttle(moment: &Moment) -> f64 {
    moment.step.action[0].clamp(-1.0, 1.0)
}

fn draw(pen: &Pen, area: Area, past: &Past) {
    let (now, theme) = (past.now(), pen.theme);
    let (summit, floor) = (area.top + 37.0, area.top + area.height - 20.0);
    let road = |position: f64| -> Point {
        let height = (libm::sin(3.0 * position) + 1.0) / 2.0;
        (
            area.at((position - ROAD.0) / (ROAD.1 - ROAD.0), 0.0).0,
            floor - 6.0 - height * (floor - 6.0 - summit),
        )
    };
    let stretch =
        |from: f64, to: f64| (0..=48).map(move |part| road(from + (to - from) * f64::from(part) / 48.0));
    pen.polygon(
        stretch(ROAD.0, ROAD.1).chain([(area.left + area.width, floor), (area.left, floor)]),
        theme.grey(0.09),
    );
    pen.line(stretch(ROAD.0, ROAD.1), theme.grey(0.4), 2.0);
    let positions = || past.episode.iter().map(|moment| moment.step.next_observation[0]);
    pen.line(
        stretch(positions().fold(ROAD.1, f64::min), positions().fold(ROAD.0, f64::max)),
        pen.tint(0.75),
        3.0,
    );

    let (x, y) = road(GOAL);
    pen.line([(x, y), (x, y - 24.0)], theme.grey(0.7), 1.5);
    pen.polygon(
        [(x, y - 25.0), (x + 14.0, y - 19.5), (x, y - 14.0)],
        if now.step.terminated { pen.own } else { theme.grey(0.7) },
    );

    let position = now.step.next_observation[0];
    let (behind, ahead) = (road(position - 0.03), road(position + 0.03));
    pen.turned(road(position), libm::atan2(ahead.1 - behind.1, ahead.0 - behind.0), || {
        pen.polygon([(-10.0, -12.0), (-6.5, -20.0), (4.0, -20.0), (9.5, -12.0)], pen.own);
        pen.polygon([(-6.5, -13.0), (-4.8, -17.8), (3.0, -17.8), (6.0, -13.0)], pen.tint(0.2));
        pen.block(Area::new(-15.0, -13.0, 30.0, 9.0), 3.5, pen.own);
        for hub in [(-8.5, -4.5), (8.5, -4.5)] {
            pen.disc(hub, 4.0, theme.grey(0.85));
            pen.disc(hub, 1.5, theme.paper);
        }
        let reach = 4.0 * throttle(now).signum() + 9.0 * throttle(now);
        pen.arrow((-reach, -29.0), (reach, -29.0), pen.own, 2.5);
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
            theme.ink,
        );
    }
    strip(pen, Area::new(area.left, floor + 2.0, area.width, 18.0), past, throttle);
}
