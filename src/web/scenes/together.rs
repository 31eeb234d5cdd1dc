//! Several systems' episodes in one picture, each drawn narrower than the one before so that none is hidden.

use web_sys::HtmlCanvasElement;

use super::pen::Area;
use super::scene::{HEIGHT, MARGIN, begin};
use super::{arm, mountaincar};
use crate::chart::{Colour, Theme};

/// Steps for which the last picture stays, as a share of the episode.
const REST: f64 = 0.2;
/// The step that a still picture shows, likewise.
const STILL: f64 = 0.15;

/// Each system comes with its name, its colour and its states. Without `seconds`, the picture is still.
pub fn draw_together(
    canvas: &HtmlCanvasElement,
    theme: &Theme,
    is_arm: bool,
    systems: [(&str, Colour, &[Vec<f64>]); 3],
    seconds: Option<f64>,
) -> Option<()> {
    let (pen, width) = begin(canvas, theme, 0)?;
    let area = Area::new(MARGIN, 22.0, width - 2.0 * MARGIN, HEIGHT - 30.0);
    let (longest, pace) =
        (systems.iter().map(|(.., states)| states.len()).max()? as f64, if is_arm { 4.0 } else { 40.0 });
    let time = seconds.map_or((STILL * longest * if is_arm { 1.0 } else { 5.0 }).floor(), |seconds| {
        seconds * pace % ((1.0 + REST) * longest)
    });
    if is_arm {
        arm::goal(&pen, area)
    } else {
        mountaincar::valley(&pen, area, crate::env::mountaincar::GOAL, false)
    }
    for (place, (name, colour, states)) in systems.into_iter().enumerate() {
        let [before, after] = [0, 1].map(|later| &states[(time as usize + later).min(states.len() - 1)]);
        let now = |axis: usize| before[axis] + time.fract() * (after[axis] - before[axis]);
        let size = [1.5, 1.0, 0.5][place];
        if is_arm {
            arm::limbs(&pen, area, [now(0), now(1)], colour, 9.0 * size)
        } else {
            mountaincar::car(&pen, area, now(0), colour, 0.35 + 0.7 * size, || ())
        }
        let left = MARGIN + 74.0 * place as f64;
        pen.disc((left + 4.0, 11.0), 4.0, colour);
        pen.text(name, (left + 12.0, 11.0), "left", 10.0, theme.ink);
    }
    pen.text(
        &format!("Step {}", time.min(longest - 1.0).floor()),
        (width - MARGIN, 11.0),
        "right",
        10.0,
        theme.grey(0.7),
    );
    Some(())
}
