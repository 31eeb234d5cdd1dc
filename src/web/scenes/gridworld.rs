//! The grid with its rewards, and the episode's path across it.

use super::pen::{Area, Pen, Point};
use super::scene::{Look, Past};
use crate::env::gridworld::{MOVES, SIDE, arrival_reward, cell};

pub const LOOK: Look =
    Look {
        domains: &["gridworld"], steps_per_second: 3.0, pause: 0.5, actions: &["←", "→", "↓", "↑"], draw
    };

fn draw(pen: &Pen, area: Area, past: &Past) {
    let theme = pen.theme;
    let pitch = ((area.width / SIDE as f64).min(1.6 * area.height / SIDE as f64), area.height / SIDE as f64);
    let centre = |state: usize| -> Point {
        let ((x, y), middle, half) = (cell(state), area.at(0.5, 0.5), (SIDE - 1) as f64 / 2.0);
        (middle.0 + (x as f64 - half) * pitch.0, middle.1 - (y as f64 - half) * pitch.1)
    };
    for state in 0..SIDE * SIDE {
        let ((x, y), reward) = (centre(state), arrival_reward(state, past.prize));
        let (fill, ink) = match reward {
            ..-1.0 => (theme.grey(0.62), theme.paper),
            0.0.. => (pen.tint(0.12 + 0.025 * reward.min(10.0)), theme.ink),
            _ => (theme.grey(0.06), theme.ink),
        };
        pen.block(
            Area::new(x - pitch.0 / 2.0 + 1.5, y - pitch.1 / 2.0 + 1.5, pitch.0 - 3.0, pitch.1 - 3.0),
            4.0,
            fill,
        );
        if reward != -1.0 {
            pen.text(
                &format!("{reward:+}").replace('-', "−"),
                (x - pitch.0 / 2.0 + 4.5, y - pitch.1 / 2.0 + 9.5),
                "left",
                10.0,
                ink,
            );
        }
    }
    for moment in &past.episode {
        let (from, (right, up)) =
            (centre(moment.step.observation[0] as usize), MOVES[moment.step.action[0] as usize]);
        let to = centre(moment.step.next_observation[0] as usize);
        // A move into a wall is drawn as far as the wall.
        let to = if to == from {
            (from.0 + right as f64 * pitch.0 / 2.0, from.1 - up as f64 * pitch.1 / 2.0)
        } else {
            to
        };
        let along = |share: f64| (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        pen.arrow(along(0.1), along(0.88), pen.own, 2.5);
        if moment.corrected {
            pen.ring(along(0.45), 6.0);
        }
    }
    let agent = centre(past.now().step.next_observation[0] as usize);
    pen.disc(agent, 8.5, theme.paper);
    pen.disc(agent, 7.0, pen.own);
}
