//! The figures of a comparison of collectors.

use super::{Axis, Figure, Mark, Series, Zone, styles};
use crate::experiment::{Point, Registry, Summary, Unit};
use crate::math::Z_95;
use crate::words::{cautions, curve_labels};

/// A curve that has blown up leaves the frame at this many times the highest point of the tamest curve.
const ERROR_HEADROOM: f64 = 1e4;
const ESTIMATE_HEADROOM: f64 = 20.0;

/// MSE against data, with 95% bands. If `relative`, it is divided by the squared true value.
pub fn error_figure(summary: &Summary, registry: &Registry, relative: bool) -> Figure {
    let truth = summary.truth();
    let unit = truth.filter(|_| relative).map_or(1.0, |truth| truth.value * truth.value);
    let mut figure = figure(summary, registry, |point| {
        let accuracy = point.accuracy?;
        // Taken on the log scale, the band of a skewed mean stays above zero.
        let reach = accuracy
            .mse_se
            .filter(|_| accuracy.mse > 0.0)
            .map(|error| libm::exp(Z_95 * error / accuracy.mse));
        let mse = if accuracy.exact { 0.0 } else { accuracy.mse / unit };
        Some((mse, reach.map(|reach| [mse / reach, mse * reach])))
    });
    let ceiling = ERROR_HEADROOM * tamest(&figure.series, |mark| mark.y);
    let shown = figure.series.iter().flat_map(|series| &series.marks).map(|mark| mark.y.min(ceiling));
    figure.y = Axis::covering(if relative { "Relative MSE" } else { "MSE" }, true, shown, 0.07);
    figure.low_zone =
        truth.map(|truth| Zone { edge: truth.noise_floor() / unit, label: "true value too uncertain" });
    figure
}

/// The mean estimate against data, with a band of one standard deviation, and the truth.
pub fn estimate_figure(summary: &Summary, registry: &Registry) -> Figure {
    let mut figure = figure(summary, registry, |point| {
        point.moments.map(|(mean, variance)| (mean, Some([mean - variance.sqrt(), mean + variance.sqrt()])))
    });
    let truth = summary.truth().map(|truth| truth.value);
    let centre = truth.unwrap_or(summary.outline().pilot.returns.mean());
    let ends = |mark: &Mark| mark.band.unwrap_or([mark.y; 2]);
    let reach = ESTIMATE_HEADROOM
        * tamest(&figure.series, |mark| (ends(mark)[1] - centre).max(centre - ends(mark)[0]));
    let shown = figure.series.iter().flat_map(|series| &series.marks).flat_map(ends);
    figure.y = Axis::covering(
        "Estimate",
        false,
        shown.map(|end| end.clamp(centre - reach, centre + reach)).chain([centre]),
        0.06,
    );
    figure.rule = truth.map(|edge| Zone { edge, label: "true value" });
    figure
}

fn figure(
    summary: &Summary,
    registry: &Registry,
    place: impl Fn(&Point) -> Option<(f64, Option<[f64; 2]>)>,
) -> Figure {
    let outline = summary.outline();
    let mark = |point: Point| {
        place(&point).map(|(y, band)| Mark {
            x: point.checkpoint as f64,
            y,
            band,
            cautions: cautions(&point),
        })
    };
    let named = curve_labels(&outline.curves).into_iter().zip(styles(&outline.curves, registry));
    let series = named.enumerate().map(|(curve, (label, style))| Series {
        label,
        style,
        marks: summary.points(curve).filter_map(mark).collect(),
    });
    let title = if outline.unit == Unit::Steps { "Steps of data" } else { "Episodes of data" };
    let x =
        Axis::covering(title, true, outline.checkpoints.iter().map(|&checkpoint| checkpoint as f64), 0.03);
    let left_zone =
        outline.unfinished_below().map(|edge| Zone { edge: edge as f64, label: "favours short episodes" });
    Figure { y: x.clone(), x, series: series.collect(), rule: None, left_zone, low_zone: None }
}

/// The least, over series that are not all zero, of a series' largest `size`.
fn tamest(series: &[Series], size: impl Fn(&Mark) -> f64) -> f64 {
    let largest = series.iter().map(|series| series.marks.iter().map(&size).fold(0.0, f64::max));
    largest.filter(|&largest| largest > 0.0).fold(f64::INFINITY, f64::min)
}
