//! π's chances beside the collector's, for the step in view.

use super::pen::{Area, Pen};
use crate::chart::Colour;
use crate::collect::Explanation;
use crate::experiment::Moment;
use crate::policy::{Distribution, Gaussian};

/// The room for each letter of the collector's name.
const LETTER_WIDTH: f64 = 8.0;
/// The actions that a density is drawn over.
const ACTION_RANGE: f64 = 3.0;

pub fn draw(pen: &Pen, area: Area, moment: &Moment, name: &str, actions: &[&str]) {
    let label = LETTER_WIDTH * (name.len().max(3) + 1) as f64;
    let plot = Area { left: area.left + label, width: area.width - label, ..area };
    pen.text("π", area.at(0.0, 0.22), "left", 13.0, pen.theme.grey(0.7));
    pen.text(name, area.at(0.0, 0.72), "left", 11.0, pen.own.mixed(pen.theme.ink, 0.3));
    match (&moment.policy, &moment.explanation) {
        (Distribution::Categorical(categorical), explanation) => {
            let (policy, taken) = (categorical.probabilities(), moment.step.action[0] as usize);
            let own = match explanation {
                Explanation::Sampled(Distribution::Categorical(own)) => own.probabilities().to_vec(),
                Explanation::Confined(interval) => categorical.confined(*interval).collect(),
                _ => (0..policy.len()).map(|action| f64::from(action == taken)).collect(),
            };
            let tallest = if policy.len() == actions.len() {
                1.0
            } else {
                policy.iter().copied().fold(0.0, f64::max) * 1.5
            };
            let row = |down| Area { top: plot.at(0.0, down).1, height: 0.44 * plot.height, ..plot };
            bars(pen, row(0.0), policy, tallest, actions, pen.theme.grey(0.3), None);
            bars(pen, row(0.5), &own, tallest, actions, pen.tint(0.62), Some(taken));
        }
        (Distribution::Gaussian(policy), Explanation::Sampled(Distribution::Gaussian(own))) => {
            densities(pen, plot, moment, &policy[0], Some(&own[0]))
        }
        (Distribution::Gaussian(policy), _) => densities(pen, plot, moment, &policy[0], None),
    }
}

/// One cell for each action: a named bar that fills from the left or, where there are many, a column.
fn bars(
    pen: &Pen,
    row: Area,
    chances: &[f64],
    tallest: f64,
    names: &[&str],
    colour: Colour,
    taken: Option<usize>,
) {
    let pitch = row.width / chances.len() as f64;
    for (action, &chance) in chances.iter().enumerate() {
        let cell =
            Area { left: row.left + pitch * action as f64, width: pitch - (0.15 * pitch).min(4.0), ..row };
        let share = (chance / tallest).min(1.0);
        if names.len() == chances.len() {
            pen.block(cell, 3.0, pen.theme.grey(0.06));
            pen.block(Area { width: cell.width * share, ..cell }, 3.0, colour);
            pen.text(
                &format!("{} {:.0}%", names[action], 100.0 * chance),
                cell.at(0.5, 0.52),
                "center",
                11.0,
                pen.theme.ink,
            );
        } else {
            let height = (cell.height * share).max(0.5);
            pen.block(Area { top: cell.top + cell.height - height, height, ..cell }, 1.0, colour);
        }
        if taken == Some(action) {
            pen.block(Area { top: cell.top + cell.height + 1.5, height: 2.5, ..cell }, 1.0, pen.own);
        }
    }
}

/// Without a distribution of its own, the collector chose its action outright.
fn densities(pen: &Pen, plot: Area, moment: &Moment, policy: &Gaussian, own: Option<&Gaussian>) {
    const SAMPLES: u32 = 72;
    const FLOOR: f64 = 0.78;
    let range = ACTION_RANGE.min(policy.mean.abs() + 4.0 * policy.deviation).ceil();
    let across = |action: f64| (0.5 + action / (2.0 * range)).clamp(0.0, 1.0);
    let peak = |gaussian: &Gaussian| gaussian.log_density(gaussian.mean);
    let tallest = peak(policy).max(own.map_or(f64::MIN, peak));
    let curve = |gaussian: Gaussian| {
        (0..=SAMPLES).map(move |sample| {
            let action = gaussian.at(8.0 * f64::from(sample) / f64::from(SAMPLES) - 4.0).clamp(-range, range);
            plot.at(across(action), FLOOR * (1.0 - libm::exp(gaussian.log_density(action) - tallest)))
        })
    };
    let floor = |gaussian: &Gaussian, z| plot.at(across(gaussian.at(z)), FLOOR);
    pen.polygon(
        [floor(policy, -4.0)].into_iter().chain(curve(*policy)).chain([floor(policy, 4.0)]),
        pen.theme.grey(0.2),
    );
    pen.line([plot.at(0.0, FLOOR), plot.at(1.0, FLOOR)], pen.theme.grey(0.35), 1.0);
    for (tick, label) in [(-1.0, "−1"), (0.0, "0"), (1.0, "1")] {
        pen.text(label, plot.at(across(tick), 0.97), "center", 10.0, pen.theme.grey(0.65));
    }
    let taken = across(moment.step.action[0]);
    match own {
        Some(own) => pen.line(curve(*own), pen.own, 2.0),
        None => pen.arrow(plot.at(taken, FLOOR), plot.at(taken, 0.0), pen.own, 2.5),
    }
    pen.disc(plot.at(taken, FLOOR), 3.5, pen.own);
}
