//! Where a figure's frame lies, and where its values fall in it.

use super::painter::{Pixel, text_width};
use super::{Figure, Mark, Series};

pub(super) const TEXT: f64 = 12.0;
pub(super) const LABEL_PITCH: f64 = 14.0;
pub(super) const SWATCH: f64 = 24.0;
/// Room for the lines that lead from the curves' ends to their names.
pub(super) const LEADER: f64 = 10.0;

/// A figure's frame, in pixels.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub(super) figure: &'a Figure,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    /// The width of one name in a legend below the frame, if the names do not fit beside it.
    pub(super) legend_pitch: Option<f64>,
}

impl<'a> Layout<'a> {
    /// The layout in a picture of this width and height, of which the top `headroom` is taken.
    pub fn new(figure: &'a Figure, (width, height): (f64, f64), headroom: f64) -> Self {
        let (top, bottom, count) = (headroom + 10.0, height - 40.0, figure.series.len() as f64);
        let name = SWATCH
            + 6.0
            + figure.series.iter().map(|series| text_width(&series.label, TEXT)).fold(0.0, f64::max);
        let mut layout =
            Self { figure, left: 0.0, right: width - LEADER - name, top, bottom, legend_pitch: None };
        if count * LABEL_PITCH > bottom - top || name > 0.36 * width {
            let lines = (count / (width / name).floor().max(1.0)).ceil();
            (layout.right, layout.legend_pitch) = (width - 16.0, Some(name));
            layout.bottom -= (LABEL_PITCH * lines + 4.0).min(0.5 * (bottom - top));
        }
        layout.left =
            30.0 + layout.y_ticks().iter().map(|(_, label)| text_width(label, TEXT)).fold(0.0, f64::max);
        layout
    }

    /// The pixel column of a value on the bottom axis.
    pub fn column(&self, x: f64) -> f64 {
        self.left + self.figure.x.share(x) * (self.right - self.left)
    }

    /// The pixel row of a value on the side axis.
    pub fn row(&self, y: f64) -> f64 {
        self.bottom - self.figure.y.share(y) * (self.bottom - self.top)
    }

    /// The value at a pixel column, on a linear axis.
    pub fn x_at(&self, column: f64) -> f64 {
        let [low, high] = self.figure.x.range;
        low + (high - low) * (column - self.left) / (self.right - self.left)
    }

    /// The pixel rows of the frame's top and bottom.
    pub fn rows(&self) -> (f64, f64) {
        (self.top, self.bottom)
    }

    pub(super) fn inside(&self, (x, y): Pixel) -> Pixel {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }

    pub(super) fn y_ticks(&self) -> Vec<(f64, String)> {
        if self.figure.why_blank().is_some() {
            return Vec::new();
        }
        self.figure.y.ticks(((self.bottom - self.top) / 36.0).max(2.0) as usize)
    }

    pub(super) fn marks(&self, series: &'a Series) -> impl Iterator<Item = &'a Mark> {
        series.marks.iter().filter(|mark| (0.0..=1.0).contains(&self.figure.x.share(mark.x)))
    }

    /// The parts of a line that lie within the frame. Pinning the rest to its edge would look like data.
    pub(super) fn clipped(&self, points: &[Pixel]) -> Vec<Vec<Pixel>> {
        let mut pieces: Vec<Vec<Pixel>> = Vec::new();
        for pair in points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            if from.1.max(to.1) < self.top || from.1.min(to.1) > self.bottom {
                continue;
            }
            let cut = |end: Pixel| {
                let y = self.inside(end).1;
                if y == end.1 { end } else { (from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1), y) }
            };
            match pieces.last_mut().filter(|piece| piece.last() == Some(&from)) {
                Some(piece) => piece.push(cut(to)),
                None => pieces.push(vec![cut(from), cut(to)]),
            }
        }
        pieces
    }
}
