//! A figure as a picture of its own, with a title above and its link below.

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::{Figure, OVERSAMPLING, Painter, Theme, draw};

const LINK_TEXT: f64 = 8.0;
const LINK_PITCH: f64 = 11.0;
const MARGIN: f64 = 10.0;
const TITLE_HEIGHT: f64 = 26.0;

/// A figure, and what goes round it.
pub struct Sheet<'a> {
    /// The figure.
    pub figure: &'a Figure,
    /// The width and the height, in pixels, that the figure and its title have.
    pub size: (f64, f64),
    /// Its colours.
    pub theme: Theme,
    /// Its title, or nothing.
    pub title: &'a str,
    /// The link that makes it, or nothing. It adds to the height.
    pub link: &'a str,
}

impl Sheet<'_> {
    /// The width and the height of the whole picture.
    pub fn full_size(&self) -> (f64, f64) {
        let lines = self.link_lines().len() as f64;
        (self.size.0, self.size.1 + if lines > 0.0 { LINK_PITCH * lines + MARGIN } else { 0.0 })
    }

    /// Draws the whole picture.
    pub fn draw<B: DrawingBackend>(&self, painter: &mut Painter<B>) {
        painter.rectangle((0.0, 0.0), self.full_size(), self.theme.paper);
        draw(
            painter,
            self.figure,
            self.size,
            if self.title.is_empty() { 0.0 } else { TITLE_HEIGHT },
            &self.theme,
        );
        painter.text(self.title, (self.size.0 / 2.0, 0.6 * TITLE_HEIGHT), HPos::Center, 14.0, self.theme.ink);
        for (index, line) in self.link_lines().iter().enumerate() {
            let row = self.size.1 + LINK_PITCH * (index as f64 + 0.8);
            painter.text(line, (MARGIN, row), HPos::Left, LINK_TEXT, self.theme.grey(0.6));
        }
    }

    /// The picture as SVG. Its description holds the link in one piece.
    pub fn to_svg(&self) -> String {
        let (width, height) = self.full_size();
        let mut drawn = String::new();
        let backend = SVGBackend::with_string(
            &mut drawn,
            ((width * OVERSAMPLING) as u32, (height * OVERSAMPLING) as u32),
        );
        self.draw(&mut Painter { backend, text_scale: 1.24 });
        let body = drawn.split_once('\n').map_or("", |(_, body)| body);
        let (link, inner) = (
            self.link.replace('&', "&amp;").replace('<', "&lt;"),
            (width * OVERSAMPLING, height * OVERSAMPLING),
        );
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
             stroke-linejoin=\"round\">\n<desc>{link}</desc>\n{body}",
            inner.0, inner.1
        )
    }

    fn link_lines(&self) -> Vec<String> {
        let length = ((self.size.0 - 2.0 * MARGIN) / (0.6 * LINK_TEXT)).max(1.0) as usize;
        self.link.chars().collect::<Vec<_>>().chunks(length).map(String::from_iter).collect()
    }
}
