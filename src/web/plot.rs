//! A figure on a canvas, with its values under the pointer.

use gloo_events::EventListener;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::browser;
use crate::chart::{self, Figure, Layout, OVERSAMPLING, Painter, Theme};
use crate::words::{grouped, significant};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: Option<Figure>,
    pub theme: Theme,
    pub id: AttrValue,
    pub description: AttrValue,
}

/// The checkpoint under the pointer, its pixel column, and whether that is in the right half.
#[derive(Clone, Copy, PartialEq)]
struct Pointed(f64, f64, bool);

#[component]
pub fn Plot(props: &Props) -> Html {
    let (node, pointed) = (use_node_ref(), use_state_eq(|| None::<Pointed>));
    use_effect_with((props.figure.clone(), props.theme, node.clone()), |(figure, theme, node)| {
        let (figure, theme, node) = (figure.clone(), *theme, node.clone());
        let paint = move || node.cast().and_then(|canvas| paint(canvas, figure.as_ref(), &theme));
        paint();
        let listener = EventListener::new(&browser::window(), "resize", move |_| _ = paint());
        || drop(listener)
    });
    let point = {
        let (figure, pointed) = (props.figure.clone(), pointed.clone());
        Callback::from(move |event: PointerEvent| {
            pointed.set(figure.as_ref().and_then(|figure| nearest(figure, &event)))
        })
    };
    let leave = {
        let pointed = pointed.clone();
        // A finger leaves as it lifts, and the values should stay to be read.
        move |event: PointerEvent| {
            if event.pointer_type() != "touch" {
                pointed.set(None)
            }
        }
    };
    let blur = {
        let pointed = pointed.clone();
        move |_| pointed.set(None)
    };
    html! {
        <div class="plot">
            <canvas ref={node} data-testid={&props.id} role="img" aria-label={&props.description} tabindex="-1"
                onpointermove={&point} onpointerdown={point} onpointerleave={leave} onblur={blur} />
            {props.figure.as_ref().zip(*pointed).map(|(figure, pointed)| values(figure, pointed, &props.theme)).unwrap_or_default()}
        </div>
    }
}

fn paint(canvas: HtmlCanvasElement, figure: Option<&Figure>, theme: &Theme) -> Option<()> {
    let (context, size) = browser::fit_canvas(&canvas, OVERSAMPLING)?;
    context.clear_rect(0.0, 0.0, size.0 * OVERSAMPLING, size.1 * OVERSAMPLING);
    let mut painter = Painter { backend: CanvasBackend::with_canvas_object(canvas)?, text_scale: 1.0 };
    chart::draw(&mut painter, figure?, size, theme);
    Some(())
}

fn nearest(figure: &Figure, event: &PointerEvent) -> Option<Pointed> {
    let canvas: HtmlCanvasElement = event.target_dyn_into()?;
    let width = f64::from(canvas.client_width());
    let layout = Layout::new(figure, (width, canvas.client_height().into()));
    let distance = |x: &f64| (layout.column(*x) - f64::from(event.offset_x())).abs();
    let checkpoints = figure.series.iter().flat_map(|series| &series.marks).map(|mark| mark.x);
    let x = checkpoints.min_by(|left, right| distance(left).total_cmp(&distance(right)))?;
    Some(Pointed(x, layout.column(x), layout.column(x) > width / 2.0))
}

fn values(figure: &Figure, Pointed(x, column, right_half): Pointed, theme: &Theme) -> Html {
    let mut marks: Vec<_> = figure
        .series
        .iter()
        .filter_map(|series| Some((series, series.marks.iter().find(|mark| mark.x == x)?)))
        .collect();
    marks.sort_by(|(_, left), (_, right)| right.y.total_cmp(&left.y));
    let shared: Vec<_> = marks
        .iter()
        .take(1)
        .flat_map(|(_, mark)| &mark.cautions)
        .filter(|caution| marks.iter().all(|(_, mark)| mark.cautions.contains(caution)))
        .collect();
    let rows = marks.iter().map(|(series, mark)| {
        let own: Vec<_> =
            mark.cautions.iter().filter(|caution| !shared.contains(caution)).map(String::as_str).collect();
        html! {
            <li style={format!("--own: {}", series.style.colour(theme))}>
                <span class="swatch" /><span>{&series.label}</span><b>{significant(mark.y, 4)}</b>
                if !own.is_empty() { <small>{own.join("; ")}</small> }
            </li>
        }
    });
    html! {
        <>
            <div class="crosshair" style={format!("left: {column}px")} />
            <div class={classes!("values", right_half.then_some("left"))} data-testid="values">
                <b>{format!("{}: {}", figure.x.title, grouped(x as u64))}</b>
                <ul>{for rows}</ul>
                {for shared.iter().map(|caution| html! { <small>{caution.as_str()}</small> })}
            </div>
        </>
    }
}
