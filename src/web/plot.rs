//! A figure on a card: its canvas, its values under the pointer, and its downloads.

use gloo_events::EventListener;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::address::Address;
use super::{browser, export};
use crate::chart::{self, Figure, Layout, OVERSAMPLING, Painter, Theme};
use crate::math::sorted_by;
use crate::words::{self, grouped, significant};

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
    let as_table = use_state(|| false);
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
                let (layout, pointer, _) = layout(figure, &event);
                on_pick.emit(layout.x_at(pointer.0))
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
                <button aria-pressed={as_table.to_string()} disabled={props.figure.is_none()} title="Show the values"
                    onclick={let as_table = as_table.clone(); move |_| as_table.set(!*as_table)}>{"Table"}</button>
                {download("SVG", export::save_svg)}
                {download("PNG", export::save_png)}
            </figcaption>
            <div class="plot">
                <canvas ref={node} data-testid={format!("chart-{}", props.name)} role="img" tabindex="-1"
                    aria-label={format!("{}: {}", props.title, props.subtitle)} {onblur}
                    onpointermove={&on_pointer} onpointerdown={&on_pointer} onpointerup={&on_pointer} onpointerleave={on_pointer} />
                {props.figure.as_ref().zip(*pointed).map(|(figure, pointed)| values(figure, pointed, &props.theme)).unwrap_or_default()}
            </div>
            {props.figure.as_ref().filter(|_| *as_table).map(table).unwrap_or_default()}
        </figure>
    }
}

fn table(figure: &Figure) -> Html {
    let mut places =
        sorted_by(figure.series.iter().flat_map(|series| &series.marks).map(|mark| mark.x), |x| *x);
    places.dedup();
    let row = |x: &f64| {
        let values = figure.series.iter().map(|series| {
            series.marks.iter().find(|mark| mark.x == *x).map_or("–".into(), |mark| significant(mark.y, 4))
        });
        [words::numbers(&[*x])].into_iter().chain(values).collect()
    };
    let header: Vec<_> = [&figure.x.title]
        .into_iter()
        .chain(figure.series.iter().map(|series| &series.label))
        .cloned()
        .collect();
    text_table(&figure.y.title, &header, &places.iter().map(row).collect::<Vec<_>>())
}

/// A table that scrolls, whose first column names its rows.
pub fn text_table(label: &str, header: &[String], rows: &[Vec<String>]) -> Html {
    let cell = |(column, text): (usize, &String)| {
        if column == 0 {
            html! { <th scope="row">{text}</th> }
        } else {
            html! { <td>{text}</td> }
        }
    };
    html! {
        <div class="scrolls" tabindex="0" role="group" aria-label={label.to_owned()}>
            <table>
                <thead><tr>{for header.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                <tbody>{for rows.iter().map(|row| html! { <tr>{for row.iter().enumerate().map(cell)}</tr> })}</tbody>
            </table>
        </div>
    }
}

/// How much larger than usual a chart is drawn. The style sheet sets it, as for a projector.
fn magnification(canvas: &HtmlCanvasElement) -> f64 {
    let style = browser::window().get_computed_style(canvas).ok().flatten();
    style.and_then(|style| style.get_property_value("--magnify").ok()?.trim().parse().ok()).unwrap_or(1.0)
}

fn paint(canvas: HtmlCanvasElement, figure: Option<&Figure>, theme: &Theme) -> Option<()> {
    let scale = magnification(&canvas);
    let (context, size) = browser::fit_canvas(&canvas, OVERSAMPLING / scale)?;
    let size = (size.0 / scale, size.1 / scale);
    context.clear_rect(0.0, 0.0, size.0 * OVERSAMPLING, size.1 * OVERSAMPLING);
    let mut painter = Painter { backend: CanvasBackend::with_canvas_object(canvas)?, text_scale: 1.0 };
    chart::draw(&mut painter, figure?, size, 0.0, theme);
    Some(())
}

/// The figure's layout on the canvas of an event, with the pointer's place in it and its magnification.
fn layout<'a>(figure: &'a Figure, event: &PointerEvent) -> (Layout<'a>, (f64, f64), f64) {
    let canvas: HtmlCanvasElement = event.target_unchecked_into();
    let scale = magnification(&canvas);
    let scaled = |across: i32, down: i32| (f64::from(across) / scale, f64::from(down) / scale);
    (
        Layout::new(figure, scaled(canvas.client_width(), canvas.client_height()), 0.0),
        scaled(event.offset_x(), event.offset_y()),
        scale,
    )
}

fn nearest(figure: &Figure, event: &PointerEvent) -> Option<Pointed> {
    let (layout, pointer, scale) = layout(figure, event);
    let marks = figure
        .series
        .iter()
        .enumerate()
        .flat_map(|(series, own)| own.marks.iter().map(move |mark| (series, mark)));
    // The nearest checkpoint first, and the nearest curve there.
    let distance = |mark: &chart::Mark| {
        1e6 * (layout.column(mark.x) - pointer.0).abs() + (layout.row(mark.y) - pointer.1).abs()
    };
    let (series, mark) = marks.min_by(|(_, left), (_, right)| distance(left).total_cmp(&distance(right)))?;
    let ((top, bottom), in_right_half) = (layout.rows(), figure.x.share(mark.x) > 0.5);
    Some(Pointed {
        x: mark.x,
        series,
        column: scale * layout.column(mark.x),
        rows: (scale * top, scale * bottom),
        in_right_half,
    })
}

fn values(figure: &Figure, pointed: Pointed, theme: &Theme) -> Html {
    let at =
        figure.series.iter().enumerate().filter_map(|(index, series)| {
            Some((index, series.marks.iter().find(|mark| mark.x == pointed.x)?))
        });
    let marks = sorted_by(at, |(_, mark)| -mark.y);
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
