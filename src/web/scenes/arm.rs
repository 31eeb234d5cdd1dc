//! The arm, over a pale one at its goal.

use super::pen::{Area, Pen, Point};
use super::scene::{Look, Past};
use crate::chart::Colour;
use crate::env::arm::GOAL;

pub const LOOK: Look = Look { domains: &["arm"], steps_per_second: 8.0, pause: 0.6, actions: &[], draw };

/// The shoulder, the elbow and the hand.
fn joints(area: Area, [first, second]: [f64; 2]) -> [Point; 3] {
    let length = 0.42 * area.height;
    let reach =
        |from: Point, angle: f64| (from.0 + length * libm::cos(angle), from.1 - length * libm::sin(angle));
    let shoulder = area.at(0.45, 0.88);
    [shoulder, reach(shoulder, first), reach(reach(shoulder, first), first + second)]
}

pub fn goal(pen: &Pen, area: Area) {
    let [shoulder, ..] = joints(area, GOAL);
    pen.block(Area::new(shoulder.0 - 22.0, shoulder.1, 44.0, 10.0), 3.0, pen.theme.grey(0.24));
    limbs(pen, area, GOAL, pen.theme.grey(0.09), 17.0);
    // A key in the corner is out of the arm's reach.
    pen.disc(area.at(0.03, 0.9), 6.0, pen.theme.grey(0.09));
    pen.text("goal", area.at(0.07, 0.9), "left", 10.0, pen.theme.grey(0.65));
}

pub fn limbs(pen: &Pen, area: Area, angles: [f64; 2], colour: Colour, width: f64) {
    pen.line(joints(area, angles), colour, width);
    joints(area, angles).into_iter().for_each(|joint| pen.disc(joint, 0.7 * width, colour));
}

fn draw(pen: &Pen, area: Area, past: &Past) {
    let now = past.now();
    let angles = [now.step.next_observation[0], now.step.next_observation[1]];
    goal(pen, area);
    limbs(pen, area, angles, pen.own, 6.0);
    if now.corrected {
        pen.ring(joints(area, angles)[2], 9.0);
    }
}
