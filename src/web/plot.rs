//! A figure on a card: its canvas, its values under the pointer, and its downloads.

use gloo_events::EventListener;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::address::Address;
use super::{browser, export};
use crate::chart::{self, Figure, Layout, OVERSAMPLING, Painter, Theme};
use crate::words::{grouped, significant};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: Option<Figure>,
    pub theme: Theme,
    /// Names its canvas and its files.
    pub name: AttrValue,
    pub title: AttrValue,
    pub subtitle: AttrValue,
    /// Takes a click's place on the bottom axis. With this, pointing shows no values.
    #[prop_or_default]
    pub on_pick: Option<Callback<f64>>,
    #[prop_or_default]
    pub children: Html,
}

/// The point nearest to the pointer.
#[derive(Clone, Copy, PartialEq)]
struct Pointed {
    x: f64,
    series: usize,
    column: f64,
    rows: (f64, f64),
    in_right_half: bool,
}

#[component]
pub fn Plot(props: &Props) -> Html {
    let (node, pointed) = (use_node_ref(), use_state_eq(|| None::<Pointed>));
    let shown = props.figure.clone().map(|figure| {
        let highlight = pointed.map(|pointed| pointed.series).filter(|&series| series < figure.series.len());
        Figure { highlight, ..figure }
    });
    use_effect_with((shown, props.theme, node.clone()), |(figure, theme, node)| {
        let (figure, theme, node) = (figure.clone(), *theme, node.clone());
        let paint = move || node.cast().and_then(|canvas| paint(canvas, figure.as_ref(), &theme));
        paint();
        let listener = EventListener::new(&browser::window(), "resize", move |_| _ = paint());
        || drop(listener)
    });
    let on_pointer = {
        let (figure, pointed, on_pick) = (props.figure.clone(), pointed.clone(), props.on_pick.clone());
        Callback::from(move |event: PointerEvent| match (&figure, &on_pick, event.type_().as_str()) {
            (Some(figure), Some(on_pick), "pointerup") => {
                on_pick.emit(layout(figure, &event).0.x_at(event.offset_x().into()))
            }
            (Some(figure), None, "pointermove" | "pointerdown") => pointed.set(nearest(figure, &event)),
            // A finger leaves as it lifts, and the values should stay to be read.
            (_, _, "pointerleave") if event.pointer_type() != "touch" => pointed.set(None),
            _ => {}
        })
    };
    let onblur = {
        let pointed = pointed.clone();
        move |_| pointed.set(None)
    };
    let download = |format: &str, save: fn(&str, &Figure, &str) -> Option<()>| {
        let (figure, name) = (props.figure.clone(), props.name.clone());
        let onclick =
            move |_| _ = figure.as_ref().map(|figure| save(&name, figure, &Address::current().url()));
        html! { <button title={format!("Download as {format}")} disabled={props.figure.is_none()} {onclick}>{format}</button> }
    };
    html! {
        <figure class="card chart" data-testid={format!("card-{}", props.name)}>
            <figcaption>
                <h2>{&props.title}</h2>
                <small title={&props.subtitle}>{&props.subtitle}</small>
                {props.children.clone()}
                {download("SVG", export::save_svg)}
                {download("PNG", export::save_png)}
            </figcaption>
            <div class="plot">
                <canvas ref={node} data-testid={format!("chart-{}", props.name)} role="img" tabindex="-1"
                    aria-label={format!("{}: {}", props.title, props.subtitle)} {onblur}
                    onpointermove={&on_pointer} onpointerdown={&on_pointer} onpointerup={&on_pointer} onpointerleave={on_pointer} />
                {props.figure.as_ref().zip(*pointed).map(|(figure, pointed)| values(figure, pointed, &props.theme)).unwrap_or_default()}
            </div>
        </figure>
    }
}

fn paint(canvas: HtmlCanvasElement, figure: Option<&Figure>, theme: &Theme) -> Option<()> {
    let (context, size) = browser::fit_canvas(&canvas, OVERSAMPLING)?;
    context.clear_rect(0.0, 0.0, size.0 * OVERSAMPLING, size.1 * OVERSAMPLING);
    let mut painter = Painter { backend: CanvasBackend::with_canvas_object(canvas)?, text_scale: 1.0 };
    chart::draw(&mut painter, figure?, size, 0.0, theme);
    Some(())
}

/// The figure's layout on the canvas of an event, and that canvas's width.
fn layout<'a>(figure: &'a Figure, event: &PointerEvent) -> (Layout<'a>, f64) {
    let canvas: HtmlCanvasElement = event.target_unchecked_into();
    let width = f64::from(canvas.client_width());
    (Layout::new(figure, (width, canvas.client_height().into()), 0.0), width)
}

fn nearest(figure: &Figure, event: &PointerEvent) -> Option<Pointed> {
    let (layout, width) = layout(figure, event);
    let marks = figure
        .series
        .iter()
        .enumerate()
        .flat_map(|(series, own)| own.marks.iter().map(move |mark| (series, mark)));
    // The nearest checkpoint first, and the nearest curve there.
    let distance = |mark: &chart::Mark| {
        1e6 * (layout.column(mark.x) - f64::from(event.offset_x())).abs()
            + (layout.row(mark.y) - f64::from(event.offset_y())).abs()
    };
    let (series, mark) = marks.min_by(|(_, left), (_, right)| distance(left).total_cmp(&distance(right)))?;
    let column = layout.column(mark.x);
    Some(Pointed { x: mark.x, series, column, rows: layout.rows(), in_right_half: column > width / 2.0 })
}

fn values(figure: &Figure, pointed: Pointed, theme: &Theme) -> Html {
    let at =
        figure.series.iter().enumerate().filter_map(|(index, series)| {
            Some((index, series.marks.iter().find(|mark| mark.x == pointed.x)?))
        });
    let mut marks: Vec<_> = at.collect();
    marks.sort_by(|(_, left), (_, right)| right.y.total_cmp(&left.y));
    let rows = marks.iter().map(|&(index, mark)| {
        let (series, is_pointed) = (&figure.series[index], index == pointed.series);
        html! {
            <li class={is_pointed.then_some("pointed")} style={format!("--own: {}", series.style.colour(theme))}>
                <span class="swatch" /><span>{&series.label}</span><span>{significant(mark.y, 4)}</span>
                if is_pointed && !mark.cautions.is_empty() { <small>{mark.cautions.join("; ")}</small> }
            </li>
        }
    });
    let (top, bottom) = pointed.rows;
    html! {
        <>
            <div class="crosshair" style={format!("left: {}px; top: {top}px; height: {}px", pointed.column, bottom - top)} />
            <div class={classes!("values", pointed.in_right_half.then_some("left"))} data-testid="values">
                <b>{format!("{}: {}", figure.x.title, grouped(pointed.x as u64))}</b>
                <ul>{for rows}</ul>
            </div>
        </>
    }
}
