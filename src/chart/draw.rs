//! Draws a figure.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::layout::{LABEL_PITCH, LEADER, SWATCH, TEXT};
use super::painter::{Pixel, text_width};
use super::{Colour, Figure, Form, Layout, Painter, Series, Theme};
use crate::math::sorted_by;

/// Corners, turn and radius of each marker.
const MARKERS: [(u32, f64, f64); 6] =
    [(16, 0.0, 3.6), (4, 0.125, 3.9), (4, 0.0, 4.4), (5, 0.0, 3.9), (3, 0.25, 4.6), (3, 0.75, 4.6)];
const DASHES: [&[f64]; 5] = [&[], &[7.0, 4.0], &[2.0, 3.0], &[9.0, 3.0, 2.0, 3.0], &[14.0, 5.0]];
/// With more curves than this, only a highlighted one has its band.
const MOST_BANDS: usize = 8;

/// Draws a figure in a picture of this width and height, below `headroom`.
pub fn draw<B: DrawingBackend>(
    painter: &mut Painter<B>,
    figure: &Figure,
    size: (f64, f64),
    headroom: f64,
    theme: &Theme,
) {
    let layout = Layout::new(figure, size, headroom);
    draw_zones(painter, &layout, theme);
    draw_axes(painter, &layout, theme);
    if figure.why_blank().is_none() {
        draw_floor(painter, &layout, theme);
    }
    let colour = |index: usize| {
        let faded = figure.highlight.is_some_and(|highlight| highlight != index);
        figure.series[index].style.colour(theme).mixed(theme.paper, if faded { 0.65 } else { 0.0 })
    };
    let count = figure.series.len();
    let banded: Vec<_> = figure
        .highlight
        .map_or_else(|| (0..count).filter(|_| count <= MOST_BANDS).collect(), |one| vec![one]);
    for &index in &banded {
        let bands = || layout.marks(&figure.series[index]).filter_map(|mark| Some((mark.x, mark.band?)));
        let edge = |end: usize| {
            bands().map(move |(x, band)| layout.inside((layout.column(x), layout.row(band[end]))))
        };
        let lower: Vec<_> = edge(0).collect();
        painter.fill(
            edge(1).chain(lower.into_iter().rev()),
            colour(index),
            (0.3 / (banded.len() as f64).sqrt()).min(0.2),
        );
    }
    for index in (0..count).chain(figure.highlight) {
        draw_series(painter, &layout, index, colour(index), theme);
    }
    match figure.why_blank() {
        Some(reason) => {
            let middle = ((layout.left + layout.right) / 2.0, (layout.top + layout.bottom) / 2.0);
            painter.text(reason, middle, HPos::Center, TEXT, theme.grey(0.72));
        }
        None => draw_rule(painter, &layout, theme),
    }
    for (index, at) in place_labels(&layout, size).into_iter().enumerate().filter(|(_, at)| at.1 < size.1) {
        draw_label(painter, &layout, index, at, colour(index), theme);
    }
}

/// The rule, with its name on the nearest row that no curve crosses.
fn draw_rule<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let &Layout { figure, left, right, top, bottom, .. } = layout;
    let Some(rule) = figure.rule.as_ref().filter(|rule| (0.0..=1.0).contains(&figure.y.share(rule.edge)))
    else {
        return;
    };
    let (level, start) = (layout.row(rule.edge), right - text_width(rule.label, TEXT));
    let crosses = |series: &Series, row: f64| {
        series.marks.windows(2).any(|pair| {
            let [from, to] = [0, 1].map(|end| (layout.column(pair[end].x), layout.row(pair[end].y)));
            let entry = from.1 + (to.1 - from.1) * ((start - SWATCH - from.0) / (to.0 - from.0)).max(0.0);
            to.0 > start - SWATCH && (entry.min(to.1) - TEXT..entry.max(to.1) + TEXT).contains(&row)
        })
    };
    let row = (2..20)
        .flat_map(|step| [level - 6.0 * f64::from(step), level + 6.0 * f64::from(step)])
        .filter(|row| (top - 4.0..bottom - 6.0).contains(row))
        .find(|&row| !figure.series.iter().any(|series| crosses(series, row)))
        .unwrap_or(top + 6.0);
    for line in [[(left, level), (right, level)], [(start - SWATCH, row), (start - 5.0, row)]] {
        painter.dashed(&line, &[4.0, 3.0], theme.ink, 1.25);
    }
    painter.text(rule.label, (start, row), HPos::Left, TEXT, theme.ink);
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

fn draw_floor<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let mut points: Vec<_> =
        layout.figure.floor.iter().map(|&(x, y)| (layout.column(x), layout.row(y))).collect();
    if let [(_, row)] = points[..] {
        points = vec![(layout.left, row), (layout.right, row)];
    }
    let pieces = layout.clipped(&points);
    pieces.iter().for_each(|piece| painter.dashed(piece, &[1.5, 3.5], theme.grey(0.7), 1.5));
    if let Some(&(column, row)) = pieces.last().and_then(|piece| piece.last()) {
        let (at, side) = if row + 18.0 < layout.bottom {
            ((column - 4.0, row + 9.0), HPos::Right)
        } else if column + 45.0 < layout.right {
            ((column + 6.0, row - 9.0), HPos::Left)
        } else {
            ((column - 4.0, row - 24.0), HPos::Right)
        };
        painter.text("floor", at, side, TEXT, theme.grey(0.7));
    }
}

fn draw_axes<B: DrawingBackend>(painter: &mut Painter<B>, layout: &Layout, theme: &Theme) {
    let &Layout { figure, left, right, top, bottom, .. } = layout;
    let (grid, text) = (theme.grey(0.11), theme.grey(0.72));
    let has_bars = figure.series.iter().any(|series| series.form == Form::Bars);
    let most = if has_bars { figure.x.range[1] - figure.x.range[0] + 1.0 } else { f64::MAX };
    for (x, label) in figure.x.ticks(((right - left) / 50.0).clamp(2.0, most) as usize) {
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
fn is_underlay(series: &Series) -> bool {
    series.form == Form::Points && (series.style.collector, series.style.dashes) == (0, 0)
}

fn draw_line<B: DrawingBackend>(painter: &mut Painter<B>, series: &Series, points: &[Pixel], colour: Colour) {
    let width = if is_underlay(series) {
        4.0
    } else if series.form == Form::Line {
        2.5
    } else {
        1.8
    };
    painter.dashed(points, DASHES[series.style.dashes % DASHES.len()], colour, width);
}

fn draw_marker<B: DrawingBackend>(
    painter: &mut Painter<B>,
    series: &Series,
    at: Pixel,
    colour: Colour,
    hole: Option<Colour>,
) {
    let (corners, turns, radius) = MARKERS[series.style.marker % MARKERS.len()];
    let radius = radius * if is_underlay(series) || series.marks.len() == 1 { 1.35 } else { 1.0 };
    painter.regular(at, corners, turns, radius, colour);
    hole.inspect(|&hole| painter.regular(at, corners, turns, 0.6 * radius, hole));
}

fn draw_series<B: DrawingBackend>(
    painter: &mut Painter<B>,
    layout: &Layout,
    index: usize,
    colour: Colour,
    theme: &Theme,
) {
    let series = &layout.figure.series[index];
    let points: Vec<_> =
        layout.marks(series).map(|mark| (layout.column(mark.x), layout.row(mark.y))).collect();
    if series.form == Form::Bars {
        let bars = layout.figure.series.iter().filter(|other| other.form == Form::Bars).count() as f64;
        let pitch = 0.75 * (layout.column(1.0) - layout.column(0.0)) / bars;
        for (x, y) in points.into_iter().map(|point| layout.inside(point)) {
            let left = x + pitch * (index as f64 - bars / 2.0);
            painter.rectangle((left + 1.0, y), (left + pitch - 1.0, layout.bottom), colour);
        }
        return;
    }
    layout.clipped(&points).iter().for_each(|piece| draw_line(painter, series, piece, colour));
    for (mark, &point) in layout.marks(series).zip(&points).filter(|_| series.form == Form::Points) {
        let shown = layout.inside(point);
        if shown == point {
            draw_marker(painter, series, point, colour, (!mark.cautions.is_empty()).then_some(theme.paper));
        } else {
            // An arrowhead says that the point lies beyond the frame.
            painter.regular(shown, 3, if point.1 < shown.1 { 0.0 } else { 0.5 }, 5.0, colour);
        }
    }
}

/// Where a curve of points meets the right of the frame, if it does.
fn end(layout: &Layout, series: &Series) -> Option<Pixel> {
    let last = layout
        .marks(series)
        .last()
        .filter(|last| series.form == Form::Points && layout.figure.x.share(last.x) > 0.9);
    last.map(|last| layout.inside((layout.column(last.x), layout.row(last.y))))
}

/// Where each curve's name starts: beside its end, moved apart from the others, or else in a legend below.
fn place_labels(layout: &Layout, (width, _): (f64, f64)) -> Vec<Pixel> {
    let series = &layout.figure.series;
    if let Some(pitch) = layout.legend_pitch {
        let columns = ((width / pitch) as usize).max(1);
        let margin = ((width - pitch * columns.min(series.len()) as f64) / 2.0).max(0.0);
        let place = |index: usize| {
            (
                margin + pitch * (index % columns) as f64,
                layout.bottom + 48.0 + LABEL_PITCH * (index / columns) as f64,
            )
        };
        return (0..series.len()).map(place).collect();
    }
    let ends = series.iter().map(|series| end(layout, series).map_or(layout.top, |end| end.1));
    let order = sorted_by(ends.zip(0..), |(row, _)| *row);
    let (wanted, indices): (Vec<f64>, Vec<usize>) = order.into_iter().unzip();
    let mut places = vec![(0.0, 0.0); series.len()];
    for (index, row) in indices.into_iter().zip(spread(&wanted, layout.top + 4.0, layout.bottom - 4.0)) {
        places[index] = (layout.right + LEADER, row);
    }
    places
}

fn draw_label<B: DrawingBackend>(
    painter: &mut Painter<B>,
    layout: &Layout,
    index: usize,
    (start, row): Pixel,
    colour: Colour,
    theme: &Theme,
) {
    let series = &layout.figure.series[index];
    if let Some(end) = end(layout, series).filter(|_| layout.legend_pitch.is_none()) {
        painter.line([(end.0 + 5.0, end.1), (start - 2.0, row)], colour.mixed(theme.paper, 0.5), 0.75);
    }
    match series.form {
        Form::Bars => painter.rectangle((start + 4.0, row - 5.0), (start + SWATCH - 8.0, row + 5.0), colour),
        _ if series.marks.len() == 1 => {}
        _ => draw_line(painter, series, &[(start, row), (start + SWATCH - 4.0, row)], colour),
    }
    if series.form == Form::Points && (series.style.dashes == 0 || series.marks.len() == 1) {
        draw_marker(painter, series, (start + SWATCH / 2.0 - 2.0, row), colour, None);
    }
    let faded = layout.figure.highlight.is_some_and(|highlight| highlight != index);
    painter.text(
        &series.label,
        (start + SWATCH, row),
        HPos::Left,
        TEXT,
        theme.grey(if faded { 0.5 } else { 1.0 }),
    );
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
