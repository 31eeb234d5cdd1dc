//! Lines, shapes and text at fractions of a pixel, on a plotters backend.

use plotters::prelude::{DrawingBackend, FontTransform, IntoFont, RGBColor, ShapeStyle};
use plotters::style::Color;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Colour;

/// Backends take whole coordinates, so they are given this many to a pixel and scaled down by their owner.
pub const OVERSAMPLING: f64 = 8.0;
/// The typeface of charts and scenes.
pub const FONT: &str = "Inter, system-ui, sans-serif";

/// A place, in pixels from the top left.
pub type Pixel = (f64, f64);

/// Draws on a backend. Drawing on a canvas or into a string cannot fail, so errors are dropped.
pub struct Painter<B> {
    /// Where the drawing goes.
    pub backend: B,
    /// What a font's size is multiplied by to come out true. plotters' SVG backend divides it by 1.24.
    pub text_scale: f64,
}

fn whole((x, y): Pixel) -> (i32, i32) {
    ((x * OVERSAMPLING).round() as i32, (y * OVERSAMPLING).round() as i32)
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

/// The rough width of a text, which is the same on every backend.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let width = |symbol: char| match symbol {
        ' ' | ',' | '.' | 'i' | 'l' | 'I' => 0.3,
        '⁰'..='⁻' | '¹' | '²' | '³' => 0.42,
        'A'..='Z' => 0.72,
        _ => 0.6,
    };
    size * text.chars().map(width).sum::<f64>()
}

impl<B: DrawingBackend> Painter<B> {
    pub(super) fn line(&mut self, points: impl IntoIterator<Item = Pixel>, colour: Colour, width: f64) {
        let style = ShapeStyle::from(rgb(colour)).stroke_width((width * OVERSAMPLING) as u32);
        let _ = self.backend.draw_path(points.into_iter().map(whole), &style);
    }

    /// `pattern` gives the lengths of strokes and gaps in turn.
    pub(super) fn dashed(&mut self, points: &[Pixel], pattern: &[f64], colour: Colour, width: f64) {
        let Some(&first) = pattern.first() else { return self.line(points.iter().copied(), colour, width) };
        let (mut piece, mut left) = (0, first);
        for pair in points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let length = libm::hypot(to.0 - from.0, to.1 - from.1);
            let along = |distance: f64| {
                (from.0 + (to.0 - from.0) * distance / length, from.1 + (to.1 - from.1) * distance / length)
            };
            let mut done = 0.0;
            while done < length {
                let reach = (done + left).min(length);
                if piece % 2 == 0 {
                    self.line([along(done), along(reach)], colour, width);
                }
                (left, done) = (left - (reach - done), reach);
                if left <= 1e-9 {
                    piece += 1;
                    left = pattern[piece % pattern.len()];
                }
            }
        }
    }

    pub(super) fn fill(&mut self, points: impl IntoIterator<Item = Pixel>, colour: Colour, opacity: f64) {
        let _ = self.backend.fill_polygon(points.into_iter().map(whole), &rgb(colour).mix(opacity).filled());
    }

    pub(super) fn rectangle(&mut self, from: Pixel, to: Pixel, colour: Colour) {
        self.fill([from, (to.0, from.1), to, (from.0, to.1)], colour, 1.0);
    }

    /// A regular polygon with a corner pointing `turns` of a circle clockwise from up.
    pub(super) fn regular(&mut self, (x, y): Pixel, corners: u32, turns: f64, radius: f64, colour: Colour) {
        let corner = |index: u32| {
            let (sin, cos) =
                libm::sincos(std::f64::consts::TAU * (turns + f64::from(index) / f64::from(corners)));
            (x + radius * sin, y - radius * cos)
        };
        self.fill((0..corners).map(corner), colour, 1.0);
    }

    pub(super) fn text(&mut self, text: &str, at: Pixel, align: HPos, size: f64, colour: Colour) {
        self.turned_text(text, at, align, size, colour, FontTransform::None);
    }

    pub(super) fn turned_text(
        &mut self,
        text: &str,
        at: Pixel,
        align: HPos,
        size: f64,
        colour: Colour,
        turn: FontTransform,
    ) {
        if text.is_empty() {
            return;
        }
        let font = (FONT, size * OVERSAMPLING * self.text_scale).into_font().transform(turn);
        let style = font.color(&rgb(colour)).pos(Pos::new(align, VPos::Center));
        let _ = self.backend.draw_text(text, &style, whole(at));
    }
}
