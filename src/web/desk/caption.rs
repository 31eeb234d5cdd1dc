//! What a run opened from the gallery shows, and the thesis's numbers beside ours.

use yew::prelude::*;

use super::picture::Picture;
use crate::chart::Theme;
use crate::experiment::{Query, Summary};
use crate::gallery::{Entry, Extra, Panel, Size};
use crate::web::address::Address;
use crate::web::{Shared, export};
use crate::words::{self, grouped, significant};

pub const UNPUBLISHED: &str = "The thesis’s policies were never published. Ours are trained to about the same value, so the digits differ, and some findings do too.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub entry: &'static Entry,
    pub panel: &'static Panel,
    pub summary: Option<Shared<Summary>>,
    pub theme: Theme,
    pub on_open: Callback<Address>,
}

#[component]
pub fn Caption(Props { entry, panel, summary, theme, on_open }: &Props) -> Html {
    let anchor = |text: &str, address: Address| address.anchor("", text, on_open);
    let sized = |size| Address::of(Query::parse(&panel.link(size)), Some(panel));
    let compared =
        summary.as_ref().map(|summary| comparison(panel.extra, summary)).filter(|rows| rows.len() > 1);
    html! {
        <section class="caption" data-testid="caption">
            <h2>{format!("{}. {}: {}", entry.number, entry.title, panel.title)}</h2>
            <p>{panel.look_for}</p>
            <small>if entry.is_in_thesis() { {UNPUBLISHED}{" "} }{anchor("Quick size", sized(Size::Quick))}{" · "}{anchor("Full size", sized(Size::Full))}</small>
            if let Extra::Picture { gaussian } = panel.extra { <Picture key={panel.name} {gaussian} theme={*theme} /> }
            {compared.map(|rows| table(panel.name, rows)).unwrap_or_default()}
        </section>
    }
}

/// A header, a row of the thesis's numbers and a row of ours, or nothing.
fn comparison(extra: Extra, summary: &Summary) -> Vec<Vec<String>> {
    let (outline, truth) = (summary.outline(), summary.truth().map(|truth| truth.value));
    let row = |name: &str, numbers: Vec<Option<f64>>| {
        [name.to_owned()]
            .into_iter()
            .chain(
                numbers.into_iter().map(|number| number.map_or(String::new(), |number| format!("{number}"))),
            )
            .collect()
    };
    match extra {
        Extra::Policy(length, value) => vec![
            ["Policy", "Mean length", "Value"].map(Into::into).to_vec(),
            row("Thesis", vec![Some(length), Some(value)]),
            row("Ours", vec![Some(outline.pilot.mean_length()), truth]),
        ],
        Extra::Errors(theirs) if theirs.len() == outline.curves.len() => {
            let last = outline.checkpoints.len() - 1;
            let ours = (0..theirs.len())
                .map(|curve| Some(summary.point(curve, last).accuracy?.mse / (truth? * truth?)));
            let episodes = outline.episodes_in(outline.checkpoints[last]).round() as u64;
            vec![
                ["Relative MSE".to_owned()].into_iter().chain(words::curve_labels(&outline.curves)).collect(),
                row("Thesis, 8,192 episodes", theirs.iter().copied().map(Some).collect()),
                row(&format!("Ours, {} episodes", grouped(episodes)), ours.collect()),
            ]
        }
        _ => Vec::new(),
    }
}

fn table(name: &'static str, rows: Vec<Vec<String>>) -> Html {
    let shown = |cell: &String| cell.parse().map_or("–".into(), |number| significant(number, 3));
    let body = rows[1..].iter().map(|row| html! {
        <tr><th scope="row">{&row[0]}</th>{for row[1..].iter().map(|cell| html! { <td>{shown(cell)}</td> })}</tr>
    });
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| csv.write_record(row).expect("the rows are equally long"));
    let bytes = csv.into_inner().unwrap_or_default();
    html! {
        <div class="card scrolls compared" tabindex="0">
            <table data-testid="thesis">
                <thead><tr>{for rows[0].iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                <tbody>{for body}</tbody>
            </table>
            <button title="Download as CSV" onclick={move |_| _ = export::save(&format!("{name}.csv"), &bytes)}>{"CSV"}</button>
        </div>
    }
}
