//! Lays a figure out and draws it.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::painter::{Pixel, text_width};
use super::{Figure, Mark, Painter, Series, Theme};

const TEXT: f64 = 12.0;
const LABEL_PITCH: f64 = 14.0;
const SWATCH: f64 = 24.0;
/// Corners, turn and radius of each collector's marker.
const MARKERS: [(u32, f64, f64); 6] =
    [(16, 0.0, 4.8), (4, 0.125, 3.9), (4, 0.0, 4.4), (5, 0.0, 3.9), (6, 0.0, 3.7), (5, 0.5, 3.9)];
const DASHES: [&[f64]; 5] = [&[], &[7.0, 4.0], &[2.0, 3.0], &[9.0, 3.0, 2.0, 3.0], &[14.0, 5.0]];

/// Where a figure's frame lies, in pixels.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    figure: &'a Figure,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    /// Whether there is room to name each curve at its end.
    labelled: bool,
}

impl<'a> Layout<'a> {
    /// The layout in a picture of this width and height.
    pub fn new(figure: &'a Figure, (width, height): (f64, f64)) -> Self {
        let (top, bottom) = (10.0, height - 40.0);
        let mut layout = Self { figure, left: 0.0, right: width - 14.0, top, bottom, labelled: false };
        layout.left =
            30.0 + layout.y_ticks().iter().map(|(_, label)| text_width(label, TEXT)).fold(0.0, f64::max);
        let labels = SWATCH
            + 10.0
            + figure.series.iter().map(|series| text_width(&series.label, TEXT)).fold(0.0, f64::max);
        if figure.series.len() as f64 * LABEL_PITCH <= bottom - top + LABEL_PITCH && labels < 0.45 * width {
            (layout.right, layout.labelled) = (width - labels, true);
        }
        layout
    }

    /// The pixel column of a value on the bottom axis.
    pub fn column(&self, x: f64) -> f64 {
        self.left + self.figure.x.share(x) * (self.right - self.left)
    }

    fn row(&self, y: f64) -> f64 {
        self.bottom - self.figure.y.share(y) * (self.bottom - self.top)
    }

    fn inside(&self, (x, y): Pixel) -> Pixel {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }

    fn y_ticks(&self) -> Vec<(f64, String)> {
        self.figure.y.ticks(((self.bottom - self.top) / 36.0).max(2.0) as usize)
    }

    fn marks(&self, series: &'a Series) -> impl Iterator<Item = &'a Mark> {
        series.marks.iter().filter(|mark| (0.0..=1.0).contains(&self.figure.x.share(mark.x)))
    }

    /// The parts of a line that lie within the frame. Pinning the rest to its edge would look like data.
    fn clipped(&self, points: &[Pixel]) -> Vec<Vec<Pixel>> {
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

/// Draws a figure in a picture of this width and height.
pub fn draw<B: DrawingBackend>(painter: &mut Painter<B>, figure: &Figure, size: (f64, f64), theme: &Theme) {
    let layout = Layout::new(figure, size);
    painter.rectangle((0.0, 0.0), size, theme.paper);
    draw_zones(painter, &layout, theme);
    draw_axes(painter, &layout, theme);
    let opacity = (0.34 / (figure.series.len() as f64).sqrt()).min(0.18);
    for series in &figure.series {
        let banded = || layout.marks(series).filter_map(|mark| Some((mark.x, mark.band?)));
        let edge = |end: usize| {
            banded().map(move |(x, band)| layout.inside((layout.column(x), layout.row(band[end]))))
        };
        let lower: Vec<_> = edge(0).collect();
        painter.fill(edge(1).chain(lower.into_iter().rev()), series.style.colour(theme), opacity);
    }
    figure.series.iter().for_each(|series| draw_series(painter, &layout, series, theme));
    if let Some(rule) = figure.rule.as_ref().filter(|rule| (0.0..=1.0).contains(&figure.y.share(rule.edge))) {
        let row = layout.row(rule.edge);
        painter.dashed(&[(layout.left, row), (layout.right, row)], &[4.0, 3.0], theme.ink, 1.25);
        painter.text(
            rule.label,
            (layout.right - 4.0, (row - 20.0).max(layout.top + 8.0)),
            HPos::Right,
            TEXT,
            theme.ink,
        );
    }
    if layout.labelled {
        draw_labels(painter, &layout, theme);
    }
}

fn draw_zones<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let &Layout { figure, left, right, top, bottom, .. } = layout;
    let (shade, note) = (theme.grey(0.055), theme.grey(0.62));
    if let Some(zone) = figure.left_zone.as_ref().filter(|zone| layout.column(zone.edge) > left) {
        let edge = layout.column(zone.edge).min(right);
        painter.rectangle((left, top), (edge, bottom), shade);
        let words: Vec<_> = zone.label.split(' ').rev().collect();
        if words.iter().all(|word| text_width(word, TEXT - 1.0) + 4.0 < edge - left) {
            for (line, word) in words.iter().enumerate() {
                painter.text(
                    word,
                    (left + 5.0, bottom - 10.0 - 13.0 * line as f64),
                    HPos::Left,
                    TEXT - 1.0,
                    note,
                );
            }
        }
    }
    if let Some(zone) = figure.low_zone.as_ref().filter(|zone| layout.row(zone.edge) < bottom) {
        let edge = layout.row(zone.edge).max(top);
        painter.rectangle((left, edge), (right, bottom), shade);
        painter.text(
            zone.label,
            ((left + right) / 2.0, edge.min(bottom - 18.0) + 9.0),
            HPos::Center,
            TEXT - 1.0,
            note,
        );
    }
}

fn draw_axes<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let &Layout { figure, left, right, top, bottom, .. } = layout;
    let (grid, text) = (theme.grey(0.11), theme.grey(0.72));
    for (x, label) in figure.x.ticks(((right - left) / 50.0).max(2.0) as usize) {
        painter.line([(layout.column(x), top), (layout.column(x), bottom)], grid, 1.0);
        painter.text(&label, (layout.column(x), bottom + 12.0), HPos::Center, TEXT, text);
    }
    for (y, label) in layout.y_ticks() {
        painter.line([(left, layout.row(y)), (right, layout.row(y))], grid, 1.0);
        painter.text(&label, (left - 6.0, layout.row(y)), HPos::Right, TEXT, text);
    }
    painter.line([(left, top), (left, bottom), (right, bottom)], theme.grey(0.35), 1.0);
    painter.text(&figure.x.title, ((left + right) / 2.0, bottom + 30.0), HPos::Center, TEXT, text);
    painter.turned_text(
        &figure.y.title,
        (10.0, (top + bottom) / 2.0),
        HPos::Center,
        TEXT,
        text,
        FontTransform::Rotate270,
    );
}

/// OS is drawn first and wider, so that it still shows under a curve that tracks it.
fn line_width(series: &Series) -> f64 {
    if (series.style.collector, series.style.dashes) == (0, 0) { 4.0 } else { 1.8 }
}

fn draw_series<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, series: &Series, theme: &Theme) {
    let colour = series.style.colour(theme);
    let points: Vec<_> =
        layout.marks(series).map(|mark| (layout.column(mark.x), layout.row(mark.y))).collect();
    for piece in layout.clipped(&points) {
        painter.dashed(&piece, DASHES[series.style.dashes % DASHES.len()], colour, line_width(series));
    }
    for (mark, &point) in layout.marks(series).zip(&points) {
        let shown = layout.inside(point);
        if shown == point {
            draw_marker(painter, series, point, !mark.cautions.is_empty(), theme);
        } else {
            // An arrowhead says that the point lies beyond the frame.
            painter.regular(shown, 3, if point.1 < shown.1 { 0.0 } else { 0.5 }, 5.0, colour);
        }
    }
}

fn draw_marker<B: DrawingBackend>(
    painter: &mut Painter<B>,
    series: &Series,
    at: Pixel,
    hollow: bool,
    theme: &Theme,
) {
    let (corners, turns, radius) = MARKERS[series.style.collector % MARKERS.len()];
    painter.regular(at, corners, turns, radius, series.style.colour(theme));
    if hollow {
        painter.regular(at, corners, turns, 0.6 * radius, theme.paper);
    }
}

/// Names each curve beside its last point, moving the names apart where they would overlap.
fn draw_labels<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let end = |series| layout.marks(series).last().map_or(layout.top, |mark| layout.row(mark.y));
    let mut labels: Vec<_> = layout.figure.series.iter().map(|series| (end(series), series)).collect();
    labels.sort_by(|(above, _), (below, _)| above.total_cmp(below));
    let wanted: Vec<_> = labels.iter().map(|(row, _)| row.clamp(layout.top, layout.bottom)).collect();
    for (row, (_, series)) in spread(&wanted, layout.top, layout.bottom - 2.0).into_iter().zip(labels) {
        let (start, colour) = (layout.right + 6.0, series.style.colour(theme));
        painter.dashed(
            &[(start, row), (start + SWATCH - 4.0, row)],
            DASHES[series.style.dashes % DASHES.len()],
            colour,
            line_width(series),
        );
        if series.style.dashes == 0 {
            draw_marker(painter, series, (start + SWATCH / 2.0 - 2.0, row), false, theme);
        }
        painter.text(&series.label, (start + SWATCH, row), HPos::Left, TEXT, theme.ink);
    }
}

/// The rows nearest to the rising `wanted` ones that lie a pitch apart: the mean of pushing down and pushing up.
fn spread(wanted: &[f64], top: f64, bottom: f64) -> Vec<f64> {
    let lines = |count: usize| LABEL_PITCH * count as f64;
    let row = |index: usize| {
        let down = (0..=index).map(|other| wanted[other] + lines(index - other)).fold(f64::MIN, f64::max);
        let up =
            (index..wanted.len()).map(|other| wanted[other] - lines(other - index)).fold(f64::MAX, f64::min);
        ((down + up) / 2.0).min(bottom - lines(wanted.len() - 1 - index)).max(top + lines(index))
    };
    (0..wanted.len()).map(row).collect()
}
