//! Each figure once, drawn on any plotters backend: a canvas in the page, or an SVG.

mod axis;
mod draw;
mod figure;
mod figures;
mod painter;
mod style;

pub use axis::Axis;
pub use draw::{Layout, draw};
pub use figure::{Figure, Mark, Series, Zone};
pub use figures::{error_figure, estimate_figure};
pub use painter::{FONT, OVERSAMPLING, Painter};
pub use style::{Colour, Style, Theme, styles};
