//! Each figure once, drawn on any plotters backend: a canvas in the page, or an SVG.

mod axis;
mod correction;
mod draw;
mod figure;
mod figures;
mod layout;
mod painter;
mod sheet;
mod style;

pub use axis::Axis;
pub use correction::Correction;
pub use draw::draw;
pub use figure::{Figure, Form, Mark, Series, Zone};
pub use figures::{Results, Track};
pub use layout::Layout;
pub use painter::{FONT, OVERSAMPLING, Painter};
pub use sheet::Sheet;
pub use style::{Colour, Style, Theme, styles};
