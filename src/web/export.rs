//! Downloads: bytes as a file, and a figure as SVG or PNG.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, Url};

use super::browser::document;
use crate::chart::{Figure, OVERSAMPLING, Painter, Sheet, Theme};

const SIZE: (f64, f64) = (720.0, 440.0);
/// About 300 dots to the inch.
const PNG_DENSITY: f64 = 3.0;

fn follow(url: &str, name: &str) -> Option<()> {
    let anchor: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    anchor.set_href(url);
    anchor.set_download(name);
    anchor.click();
    Some(())
}

pub fn save(name: &str, bytes: &[u8]) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    follow(&url, name)?;
    // The browser reads the blob some time after the click.
    Timeout::new(60_000, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}

/// Always on white, as a paper or a slide wants it.
fn sheet<'a>(figure: &'a Figure, link: &'a str) -> Sheet<'a> {
    Sheet { figure, size: SIZE, theme: Theme::LIGHT, title: "", link }
}

pub fn save_svg(name: &str, figure: &Figure, link: &str) -> Option<()> {
    save(&format!("{name}.svg"), sheet(figure, link).to_svg().as_bytes())
}

pub fn save_png(name: &str, figure: &Figure, link: &str) -> Option<()> {
    let (sheet, scale) = (sheet(figure, link), PNG_DENSITY / OVERSAMPLING);
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width((PNG_DENSITY * sheet.full_size().0) as u32);
    canvas.set_height((PNG_DENSITY * sheet.full_size().1) as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.scale(scale, scale).ok()?;
    context.set_line_join("round");
    sheet.draw(&mut Painter { backend: CanvasBackend::with_canvas_object(canvas.clone())?, text_scale: 1.0 });
    follow(&canvas.to_data_url().ok()?, &format!("{name}.png"))
}
