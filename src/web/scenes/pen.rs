//! Simple shapes on a canvas.

use std::f64::consts::TAU;

use web_sys::CanvasRenderingContext2d;

use crate::chart::{Colour, FONT, Theme};

pub type Point = (f64, f64);

/// A rectangle of a scene.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height }
    }

    /// The point at these shares of its width and height.
    pub fn at(&self, across: f64, down: f64) -> Point {
        (self.left + across * self.width, self.top + down * self.height)
    }
}

pub struct Pen<'a> {
    pub context: CanvasRenderingContext2d,
    pub theme: &'a Theme,
    /// The collector's colour.
    pub own: Colour,
}

impl Pen<'_> {
    /// The collector's colour, from 0 for none of it to 1 for all.
    pub fn tint(&self, strength: f64) -> Colour {
        self.theme.paper.mixed(self.own, strength)
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: Colour, width: f64) {
        self.trace(points);
        self.stroke(colour, width);
    }

    /// Many separate lines, in one call to the browser's rasteriser.
    pub fn strokes(&self, lines: impl IntoIterator<Item = [Point; 2]>, colour: Colour, width: f64) {
        self.context.begin_path();
        for [from, to] in lines {
            self.context.move_to(from.0, from.1);
            self.context.line_to(to.0, to.1);
        }
        self.stroke(colour, width);
    }

    pub fn polygon(&self, points: impl IntoIterator<Item = Point>, colour: Colour) {
        self.trace(points);
        self.fill(colour);
    }

    pub fn block(&self, area: Area, radius: f64, colour: Colour) {
        self.context.begin_path();
        let _ = self.context.round_rect_with_f64(area.left, area.top, area.width, area.height, radius);
        self.fill(colour);
    }

    pub fn disc(&self, centre: Point, radius: f64, colour: Colour) {
        self.circle(centre, radius);
        self.fill(colour);
    }

    /// The mark of a corrected action.
    pub fn ring(&self, centre: Point, radius: f64) {
        self.circle(centre, radius);
        self.stroke(self.theme.ink, 1.5);
    }

    pub fn arrow(&self, from: Point, to: Point, colour: Colour, width: f64) {
        let length = libm::hypot(to.0 - from.0, to.1 - from.1).max(1e-9);
        let head = (2.4 * width).min(length);
        let (across, down) = ((to.0 - from.0) / length * head, (to.1 - from.1) / length * head);
        let neck = (to.0 - across, to.1 - down);
        self.line([from, neck], colour, width);
        self.polygon(
            [to, (neck.0 - 0.7 * down, neck.1 + 0.7 * across), (neck.0 + 0.7 * down, neck.1 - 0.7 * across)],
            colour,
        );
    }

    pub fn text(&self, text: &str, (x, y): Point, align: &str, size: f64, colour: Colour) {
        self.context.set_font(&format!("{size}px {FONT}"));
        self.context.set_text_align(align);
        self.context.set_text_baseline("middle");
        self.context.set_fill_style_str(&colour.to_string());
        let _ = self.context.fill_text(text, x, y);
    }

    /// Draws round `origin`, turned clockwise by `angle`.
    pub fn turned(&self, origin: Point, angle: f64, draw: impl FnOnce()) {
        self.context.save();
        let _ = self.context.translate(origin.0, origin.1).and_then(|()| self.context.rotate(angle));
        draw();
        self.context.restore();
    }

    fn trace(&self, points: impl IntoIterator<Item = Point>) {
        self.context.begin_path();
        points.into_iter().for_each(|(x, y)| self.context.line_to(x, y));
    }

    fn circle(&self, (x, y): Point, radius: f64) {
        self.context.begin_path();
        let _ = self.context.arc(x, y, radius, 0.0, TAU);
    }

    fn stroke(&self, colour: Colour, width: f64) {
        self.context.set_stroke_style_str(&colour.to_string());
        self.context.set_line_width(width);
        self.context.set_line_cap("round");
        self.context.stroke();
    }

    fn fill(&self, colour: Colour) {
        self.context.set_fill_style_str(&colour.to_string());
        self.context.fill();
    }
}
