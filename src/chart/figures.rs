//! The figures of a comparison of collectors, from a run under way or from saved rows.

use super::{Axis, Figure, Form, Mark, Series, Style, Zone, styles};
use crate::estimate::{EstimatorEntry, Needs};
use crate::experiment::{Curve, Origin, Registry, Summary, Truth};
use crate::io::results::{Row, rows};
use crate::math::{Z_95, sorted_by, student_95};
use crate::study::{Metric, StudyEntry};
use crate::words::{curve_labels, is_exact};

/// A curve that has blown up leaves the frame at this many times the highest point of the tamest curve.
const ERROR_HEADROOM: f64 = 1e4;
const ESTIMATE_HEADROOM: f64 = 20.0;
/// The frame reaches down to the floor's end, but by no more than this factor below the lowest curve.
const FLOOR_ROOM: f64 = 10.0;

/// One curve with its name, its look and its rows.
#[derive(Clone, Debug)]
pub struct Track {
    /// Which curve it is.
    pub curve: Curve,
    /// Its name on a chart.
    pub label: String,
    /// Its look.
    pub style: Style,
    /// Its checkpoints, in rising order.
    pub rows: Vec<Row>,
}

/// Curves that can be drawn together.
#[derive(Clone, Debug)]
pub struct Results {
    /// The curves.
    pub tracks: Vec<Track>,
    /// Below this many steps, short episodes are favoured.
    pub unfinished_below: Option<u64>,
}

impl Results {
    /// Names and styles curves, each given with its rows.
    pub fn new(curves: Vec<(Curve, Vec<Row>)>, registry: &Registry) -> Self {
        let (curves, rows): (Vec<_>, Vec<_>) = curves.into_iter().unzip();
        let looks = curve_labels(&curves).into_iter().zip(styles(&curves, registry));
        let tracks = curves.into_iter().zip(rows).zip(looks).map(|((curve, rows), (label, style))| Track {
            curve,
            label,
            style,
            rows,
        });
        Self { tracks: tracks.collect(), unfinished_below: None }
    }

    /// The results of a run so far.
    pub fn of(summary: &Summary, registry: &Registry) -> Self {
        let curves = summary
            .outline()
            .curves
            .iter()
            .enumerate()
            .map(|(index, curve)| (curve.clone(), rows(summary, index).collect()));
        Self {
            unfinished_below: summary.outline().unfinished_below(),
            ..Self::new(curves.collect(), registry)
        }
    }

    /// MSE against data, with 95% bands. If `relative`, it is divided by the squared true value.
    pub fn errors(&self, relative: bool) -> Figure {
        let unit = |row: &Row| row.truth.filter(|_| relative).map_or(1.0, |truth| truth * truth);
        let mut figure = self.figure(None, |row| {
            let mse = if row.is_exact() { 0.0 } else { row.mse? };
            Some((mse / unit(row), row.mse_se.and_then(|error| log_band(mse / unit(row), error / unit(row)))))
        });
        let floor = |track: &Track| {
            track
                .rows
                .iter()
                .map(|row| Some((row.checkpoint as f64, row.floor.filter(|&floor| floor > 0.0)? / unit(row))))
                .collect::<Option<Vec<_>>>()
        };
        let mut floors = self.tracks.iter().filter(|track| !track.curve.is_diagnostic).map(floor);
        // Runs of different problems share no floor.
        figure.floor = floors
            .next()
            .flatten()
            .filter(|first| floors.all(|other| other.as_ref() == Some(first)))
            .unwrap_or_default();
        figure.y = log_axis(if relative { "Relative MSE" } else { "MSE" }, &figure);
        let floor = |row: &Row| {
            Some(
                Truth { value: row.truth?, standard_error: row.truth_se?, origin: Origin::Given }
                    .noise_floor()
                    / unit(row),
            )
        };
        figure.low_zone = self
            .rows()
            .filter_map(floor)
            .reduce(f64::min)
            .map(|edge| Zone { edge, label: "true value too uncertain" });
        figure
    }

    /// The mean estimate against data, with a band of one standard deviation, and the truth if there is one.
    pub fn estimates(&self) -> Figure {
        let mut figure = self.figure(None, |row| {
            let (mean, deviation) = (row.mean?, row.variance?.sqrt());
            Some((mean, Some([mean - deviation, mean + deviation])))
        });
        let truth = self.rows().find_map(|row| row.truth);
        let centre = truth.or(self.rows().find_map(|row| row.mean)).unwrap_or(0.0);
        let ends = |mark: &Mark| mark.band.unwrap_or([mark.y; 2]);
        let reach = ESTIMATE_HEADROOM
            * tamest(&figure.series, |mark| (ends(mark)[1] - centre).max(centre - ends(mark)[0]));
        let shown = figure
            .series
            .iter()
            .flat_map(|series| &series.marks)
            .flat_map(ends)
            .map(|end| end.clamp(centre - reach, centre + reach));
        figure.y = Axis::covering("Estimate", false, shown.chain([centre]), 0.06);
        let agreed =
            truth.filter(|&truth| self.rows().filter_map(|row| row.truth).all(|other| other == truth));
        figure.rule = agreed.map(|edge| Zone { edge, label: "true value" });
        figure
    }

    /// A diagnostic's mean against data, with 95% bands.
    pub fn diagnostic(&self, entry: &EstimatorEntry) -> Figure {
        let mut figure = self.figure(Some(entry.name), |row| {
            Some((row.mean?, row.standard_error().and_then(|error| log_band(row.mean?, error))))
        });
        let values = figure.series.iter().flat_map(|series| &series.marks).map(|mark| mark.y);
        // What needs a table is a count.
        figure.y = if entry.needs == Needs::Tabular {
            Axis::covering(entry.title, false, values, 0.06)
        } else {
            log_axis(entry.title, &figure)
        };
        figure.left_zone = None;
        figure
    }

    /// A study's metric against episodes, with 95% bands.
    pub fn metric(&self, study: &StudyEntry, metric: &Metric, rule: Option<Zone>) -> Figure {
        let mut figure = self.figure(Some(metric.name), |row| {
            if is_exact(metric.name, row.mean?) {
                return Some((0.0, None));
            }
            let widening = student_95(f64::from(row.trials) - 1.0) / Z_95;
            let (mean, error) = (row.mean?, row.standard_error().map(|error| widening * error));
            let band = |error: f64| {
                if metric.is_error {
                    log_band(mean, error)
                } else {
                    Some([mean - Z_95 * error, mean + Z_95 * error])
                }
            };
            Some((mean, error.and_then(band)))
        });
        // One method that starts far below the rest would flatten them all, and is framed by its last point alone.
        let mut by_start =
            sorted_by(&figure.series, |series| series.marks.first().map_or(f64::MAX, |mark| mark.y));
        let lowest = (!metric.is_error && by_start.len() > 2).then(|| by_start.remove(0));
        let heights = by_start
            .iter()
            .flat_map(|series| &series.marks)
            .chain(lowest.and_then(|series| series.marks.last()))
            .map(|mark| mark.y);
        figure.y = match metric.is_error {
            true => Axis::covering(metric.title, true, heights, 0.07),
            false => {
                Axis::covering(metric.title, false, heights.chain(rule.as_ref().map(|rule| rule.edge)), 0.07)
            }
        }
        .stretched(band_ends(by_start.iter().flat_map(|series| &series.marks)));
        figure.x = Axis::covering(
            study.axis,
            study.has_logarithmic_axis,
            self.rows().map(|row| row.checkpoint as f64),
            0.03,
        );
        Figure { rule, ..figure }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tracks.iter().flat_map(|track| &track.rows)
    }

    /// The curves of one diagnostic, or else of every estimator, on the axis of data.
    fn figure(
        &self,
        diagnostic: Option<&str>,
        place: impl Fn(&Row) -> Option<(f64, Option<[f64; 2]>)>,
    ) -> Figure {
        let mark = |row: &Row| {
            place(row).map(|(y, band)| Mark { x: row.checkpoint as f64, y, band, cautions: row.cautions() })
        };
        let wanted = |track: &&Track| {
            diagnostic.map_or(!track.curve.is_diagnostic, |name| track.curve.estimator == name)
        };
        let series = self.tracks.iter().filter(wanted).map(|track| Series {
            label: track.label.clone(),
            style: track.style,
            form: Form::Points,
            marks: track.rows.iter().filter_map(mark).collect(),
        });
        let title =
            if self.rows().any(|row| row.unit == "episodes") { "Episodes of data" } else { "Steps of data" };
        let x = Axis::covering(title, true, self.rows().map(|row| row.checkpoint as f64), 0.03);
        let left_zone =
            self.unfinished_below.map(|edge| Zone { edge: edge as f64, label: "favours short episodes" });
        Figure { left_zone, ..Figure::new(x.clone(), x, series.collect()) }
    }
}

/// Taken on the log scale, the band of a skewed, positive mean stays above zero.
fn log_band(mean: f64, error: f64) -> Option<[f64; 2]> {
    Some(libm::exp(Z_95 * error / mean))
        .filter(|reach| reach.is_finite())
        .map(|reach| [mean / reach, mean * reach])
}

fn log_axis(title: &str, figure: &Figure) -> Axis {
    let ceiling = ERROR_HEADROOM * tamest(&figure.series, |mark| mark.y);
    let marks = figure.series.iter().flat_map(|series| &series.marks);
    // An early point can rest on the one trial that finished an episode, and be low by luck.
    let is_early = |mark: &&Mark| figure.left_zone.as_ref().is_some_and(|zone| mark.x < zone.edge);
    let later =
        marks.clone().filter(|mark| !is_early(mark) && mark.y > 0.0).map(|mark| mark.y).reduce(f64::min);
    let framed = marks.filter(|mark| {
        !is_early(mark) || mark.cautions.is_empty() || later.is_none_or(|later| mark.y >= later)
    });
    let heights = framed.clone().map(|mark| mark.y.min(ceiling));
    let lowest = heights.clone().filter(|&height| height > 0.0).reduce(f64::min);
    let floor = figure.floor.last().zip(lowest).map(|((_, floor), lowest)| floor.max(lowest / FLOOR_ROOM));
    Axis::covering(title, true, heights.chain(floor), 0.07).stretched(band_ends(framed))
}

fn band_ends<'a>(marks: impl Iterator<Item = &'a Mark>) -> impl Iterator<Item = f64> {
    marks.filter_map(|mark| mark.band).flatten()
}

/// The least, over series that are not all zero, of a series' largest `size`.
fn tamest(series: &[Series], size: impl Fn(&Mark) -> f64) -> f64 {
    let largest = series.iter().map(|series| series.marks.iter().map(&size).fold(0.0, f64::max));
    largest.filter(|&largest| largest > 0.0).fold(f64::INFINITY, f64::min)
}
