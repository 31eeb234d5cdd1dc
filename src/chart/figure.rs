//! What a figure shows, apart from how it is drawn.

use super::{Axis, Style};

/// One point of a series.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Where it is along the bottom.
    pub x: f64,
    /// Its value.
    pub y: f64,
    /// The ends of its band.
    pub band: Option<[f64; 2]>,
    /// Reasons to be careful with it. If there are any, it is drawn hollow.
    pub cautions: Vec<String>,
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A marker at each point, joined by lines.
    Points,
    /// A bare line.
    Line,
    /// A bar at each whole number. Such series come first in their figure.
    Bars,
}

/// One curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name.
    pub label: String,
    /// Its colour, marker and dashes.
    pub style: Style,
    /// How it is drawn.
    pub form: Form,
    /// Its points, from left to right.
    pub marks: Vec<Mark>,
}

/// A line, or the edge of a shaded part, with a few words on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Where it is on its axis.
    pub edge: f64,
    /// What it means.
    pub label: &'static str,
}

/// Curves on two axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Along the bottom.
    pub x: Axis,
    /// Up the side.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
    /// A level line to compare them with.
    pub rule: Option<Zone>,
    /// A line of points that no curve should pass below.
    pub floor: Vec<(f64, f64)>,
    /// Shades everything to its left.
    pub left_zone: Option<Zone>,
    /// Shades everything below it.
    pub low_zone: Option<Zone>,
    /// The series that stands out while the others fade.
    pub highlight: Option<usize>,
}

impl Figure {
    /// Curves on two axes, and nothing else.
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { x, y, series, rule: None, floor: Vec::new(), left_zone: None, low_zone: None, highlight: None }
    }

    /// Why the side axis has no scale, if it has none.
    pub fn why_blank(&self) -> Option<&'static str> {
        let mut marks = self.series.iter().flat_map(|series| &series.marks).peekable();
        if marks.peek().is_none() {
            return Some("No results yet");
        }
        (self.y.logarithmic && marks.all(|mark| mark.y == 0.0)).then_some("Every value is 0")
    }
}
