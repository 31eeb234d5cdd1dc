//! One experiment of an assignment: its settings, what may be seen of its results, and its downloads.

use yew::prelude::*;

use super::Props;
use super::forms::refusal;
use super::tasks::{self, Log, Run, use_task};
use crate::chart::{Results, Theme};
use crate::course::{HandedPart, Part, Shown};
use crate::experiment::settings::{CURVES, SEED, VERSION};
use crate::experiment::{Experiment, Field, Query, Reading, Registry};
use crate::io::results::Row;
use crate::web::controls::input;
use crate::web::export;
use crate::web::plot::{Plot, text_table};
use crate::words::{self, grouped, significant};

#[derive(PartialEq, Properties)]
pub struct PartProps {
    pub desk: Props,
    pub part: Part,
    pub number: usize,
    pub student: String,
    /// The student's values of the free settings.
    pub choices: Query,
    pub on_choices: Callback<String>,
    /// Hears of each finished run, and of its end.
    pub on_run: Callback<Option<HandedPart>>,
}

#[component]
pub fn PartView(PartProps { desk, part, number, student, choices, on_choices, on_run }: &PartProps) -> Html {
    let set = use_memo((), |()| part.experiment(&desk.registry).expect("the assignment has no problems"));
    let link = part.link_for(number - 1, &set, student, choices);
    let Reading { fields, experiment } = Reading::of_comparison(&link, &desk.registry);
    let experiment = experiment.map_err(|problems| problems.to_string()).and_then(|experiment| {
        let has_its_curves = experiment.curves().len() == set.curves().len();
        if has_its_curves {
            Ok(experiment)
        } else {
            Err("these settings change which curves there are: give each of them one value".into())
        }
    });
    let run = experiment.as_ref().ok().map(|experiment| Run(part.clone(), experiment.link.clone()));
    let result = use_task(run.clone());
    let (writer, log_trouble) = (use_mut_ref(|| None), use_state(String::new));

    let handed = run.as_ref().zip(result.as_deref().and_then(|result| result.as_ref().ok())).map(
        |(Run(_, link), shown)| {
            let mut settings = link.clone();
            settings.retain(|key| !part.hides(key, &set));
            HandedPart {
                settings: settings.to_string(),
                fingerprint: shown.fingerprint.clone(),
                answers: Vec::new(),
            }
        },
    );
    let on_run = on_run.clone();
    use_effect_with(handed, move |handed| on_run.emit(handed.clone()));

    let choices = choices.clone();
    let on_edit = on_choices.reform(move |(key, value): (&str, String)| {
        let mut choices = choices.clone();
        if value.trim().is_empty() {
            choices.retain(|other| other != key)
        } else {
            choices.set(key, &value)
        }
        choices.to_string()
    });
    let save_log = |arm: usize, label: &str| {
        let (writer, trouble, run, name) = (
            writer.clone(),
            log_trouble.setter(),
            run.clone(),
            format!("experiment-{number}-{}.csv", super::forms::slug(label)),
        );
        Callback::from(move |_: MouseEvent| {
            let (name, trouble) = (name.clone(), trouble.clone());
            let on_done = Callback::from(move |log: Result<Vec<u8>, String>| {
                trouble.set(log.map(|csv| export::save(&name, &csv)).err().unwrap_or_default())
            });
            *writer.borrow_mut() = tasks::start(run.clone().map(|run| Log(run, arm)), on_done);
        })
    };
    html! {
        <>
            {settings(part, &set, &fields, &on_edit)}
            {match (&experiment, result.as_deref()) {
                (Err(cause), _) | (_, Some(Err(cause))) => refusal("These settings cannot run", std::slice::from_ref(cause)),
                (_, None) => html! { <p role="status">{"Running…"}</p> },
                (Ok(experiment), Some(Ok(shown))) => {
                    let logs = words::arm_labels(experiment).into_iter().enumerate().map(|(arm, label)| html! {
                        <button onclick={save_log(arm, &label)}>{format!("{label}’s episodes in the first trial")}</button>
                    });
                    let name = format!("experiment-{number}-trials.csv");
                    let trials = shown.trials.clone().map(|csv| html! { <button onclick={move |_| _ = export::save(&name, &csv)}>{"Every trial’s estimate"}</button> });
                    html! {
                        <>
                            {charts(shown, experiment, &desk.registry, desk.theme)}
                            <div class="card results" data-testid="results">
                                {table(shown)}
                                <footer>
                                    <span>{"True value "}<b>{shown.truth.map_or("hidden".into(), |truth| significant(truth, 12))}</b></span>
                                    <span>{"Fingerprint "}<code data-testid="fingerprint">{&shown.fingerprint}</code></span>
                                </footer>
                                <div class="downloads"><span class="row">{"Download as CSV"}{for logs}{trials}</span><small role="status">{&*log_trouble}</small></div>
                            </div>
                            if shown.is_unanswerable { <p class="caution">{"With these settings, a result that a question asks for does not exist."}</p> }
                        </>
                    }
                }
            }}
        </>
    }
}

fn settings(
    part: &Part,
    set: &Experiment,
    fields: &[Field],
    on_edit: &Callback<(&'static str, String)>,
) -> Html {
    let seen = fields.iter().filter(|field| {
        ![SEED, VERSION, CURVES].contains(&field.setting) && !part.hides(field.setting.key, set)
    });
    let (free, locked): (Vec<_>, Vec<_>) =
        seen.partition(|field| part.free.iter().any(|key| key == field.setting.key));
    let name = |field: &Field| match field.setting.key.split_once('.') {
        Some((owner, _)) if owner != set.domain.name => {
            format!("{}: {}", owner.to_uppercase(), field.setting.label)
        }
        _ => field.setting.label.into(),
    };
    html! {
        <>
            <dl data-testid="locked">{for locked.iter().map(|field| html! { <div><dt>{name(field)}</dt><dd>{field.text.replace(',', ", ")}</dd></div> })}</dl>
            {for free.iter().map(|field| html! {
                <label class="row"><b>{name(field)}</b>{input(field, false, on_edit)}<small>{field.setting.help}</small></label>
            })}
        </>
    }
}

fn charts(shown: &Shown, experiment: &Experiment, registry: &Registry, theme: Theme) -> Html {
    let rows =
        shown.curves.iter().map(|seen| seen.as_ref().map(|(rows, _)| rows.clone()).unwrap_or_default());
    let mut results = Results::new(shown.outline.curves.iter().cloned().zip(rows).collect(), registry);
    results.tracks.retain(|track| !track.rows.is_empty());
    results.unfinished_below = shown.outline.unfinished_below();
    let errors = shown.truth.map(|truth| {
        ("mse", "Error", "mean squared, with 95% bands", results.errors(!shown.outline.is_near_zero(truth)))
    });
    let diagnostics = experiment.arms[0]
        .diagnostics
        .iter()
        .map(|entry| (entry.name, entry.title, entry.help, results.diagnostic(entry)));
    let drawn = errors
        .into_iter()
        .chain(diagnostics)
        .filter(|(.., figure)| figure.series.iter().any(|series| series.marks.len() > 1));
    html! { <div class="charts">{for drawn.map(|(name, title, subtitle, figure)| html! { <Plot {name} {title} {subtitle} {figure} {theme} /> })}</div> }
}

fn table(shown: &Shown) -> Html {
    type Column = (&'static str, fn(&Row) -> Option<f64>);
    const OVER_TRIALS: [Column; 5] = [
        ("Mean", |row| row.mean),
        ("Variance", |row| row.variance),
        ("Bias", |row| row.bias),
        ("MSE", |row| row.mse),
        ("Gain", |row| row.gain),
    ];
    let outline = &shown.outline;
    let has = |column: &&Column| {
        outline.trials > 1
            && shown.curves.iter().flatten().any(|(rows, _)| rows.last().and_then(column.1).is_some())
    };
    let columns: Vec<_> = OVER_TRIALS.iter().filter(has).collect();
    let cell = |number: Option<f64>| number.map_or("–".into(), |number| significant(number, 5));
    let rows = words::measure_labels(&outline.curves).into_iter().zip(&shown.curves).map(|(label, seen)| {
        let Some((rows, first)) = seen else {
            return [label].into_iter().chain(vec!["withheld".into(); 1 + columns.len()]).collect();
        };
        let first = cell(first.and_then(Result::ok).map(|estimate| estimate.value));
        [label, first]
            .into_iter()
            .chain(columns.iter().map(|column| cell(rows.last().and_then(column.1))))
            .collect()
    });
    let title = format!(
        "After {} {}",
        grouped(outline.checkpoints[outline.checkpoints.len() - 1]),
        outline.unit.name()
    );
    let header: Vec<_> = [title.clone(), "First trial".into()]
        .into_iter()
        .chain(columns.iter().map(|column| column.0.into()))
        .collect();
    text_table(&title, &header, &rows.collect::<Vec<_>>())
}
