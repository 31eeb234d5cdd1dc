//! `rollout-lab plot`.

use std::io::Write;
use std::path::PathBuf;

use super::Failure;
use super::input::read_text;
use crate::chart::{Axis, Figure, Results, Sheet, Theme};
use crate::experiment::settings::MAX_CURVES;
use crate::experiment::{Curve, Registry};
use crate::io::cells::typed_range;
use crate::io::results::Row;
use crate::io::saved::read_rows;

#[derive(clap::Args)]
pub struct Arguments {
    /// The output of `run`, or the page's CSV. Curves of several files are drawn together
    #[arg(required = true, value_name = "RESULTS.csv")]
    files: Vec<PathBuf>,
    /// What to draw: mse, estimate, a diagnostic such as kl, or a study's metric [default: mse, or the first metric]
    #[arg(long, value_name = "WHAT")]
    show: Option<String>,
    /// Draw the MSE in reward units, and not relative to the true value
    #[arg(long)]
    absolute: bool,
    /// In pixels, of which 96 make an inch. Text is 12 high
    #[arg(long, default_value_t = 640, value_parser = clap::value_parser!(u32).range(240..=10_000))]
    width: u32,
    /// In pixels
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(160..=10_000))]
    height: u32,
    /// A line above the figure
    #[arg(long, default_value = "", hide_default_value = true)]
    title: String,
    /// A curve's name. Give it once for each curve, in the order of the rows
    #[arg(long = "label", value_name = "TEXT")]
    labels: Vec<String>,
    /// The name of the bottom axis
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    /// The name of the side axis
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    /// The ends of the bottom axis
    #[arg(long, value_name = "LOW,HIGH", value_parser = range)]
    x_range: Option<[f64; 2]>,
    /// The ends of the side axis
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    y_range: Option<[f64; 2]>,
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    typed_range(text).and_then(|[low, high]| {
        if (high - low).is_finite() { Ok([low, high]) } else { Err("an axis needs finite ends") }
    })
}

pub fn plot(arguments: &Arguments, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let mut figure = choose_figure(arguments, &read_results(&arguments.files, registry)?, registry)?;
    let (labels, curves) = (arguments.labels.len(), figure.series.len());
    if labels != 0 && labels != curves {
        let names: Vec<_> = figure.series.iter().map(|series| series.label.as_str()).collect();
        return Err(Failure::input(format!(
            "--label is given {labels} times for {curves} curves: {}",
            names.join("; ")
        )));
    }
    figure
        .series
        .iter_mut()
        .zip(&arguments.labels)
        .for_each(|(series, label)| series.label.clone_from(label));
    adjust(&mut figure.x, "--x-range", arguments.x_label.as_ref(), arguments.x_range)?;
    adjust(&mut figure.y, "--y-range", arguments.y_label.as_ref(), arguments.y_range)?;
    let size = (arguments.width.into(), arguments.height.into());
    let sheet = Sheet { figure: &figure, size, theme: Theme::LIGHT, title: &arguments.title, link: "" };
    Ok(out.write_all(sheet.to_svg().as_bytes())?)
}

fn adjust(
    axis: &mut Axis,
    flag: &str,
    title: Option<&String>,
    range: Option<[f64; 2]>,
) -> Result<(), Failure> {
    if axis.logarithmic && range.is_some_and(|[low, _]| low <= 0.0) {
        return Err(Failure::input(format!("{flag} must start above 0, because its axis is logarithmic")));
    }
    axis.title = title.unwrap_or(&axis.title).clone();
    axis.range = range.unwrap_or(axis.range);
    Ok(())
}

fn choose_figure(arguments: &Arguments, results: &Results, registry: &Registry) -> Result<Figure, Failure> {
    let rows = || results.tracks.iter().flat_map(|track| &track.rows);
    // Dividing by a value that cannot be told from zero would show only its noise.
    let near_zero = rows()
        .any(|row| row.truth.zip(row.truth_se).is_some_and(|(truth, error)| truth.abs() <= 10.0 * error));
    let study = rows().find_map(|row| registry.study(row.study.as_ref()?));
    let show = arguments
        .show
        .as_deref()
        .unwrap_or(study.map_or("mse", |study| study.metrics[0].name))
        .to_lowercase();
    let figure = match (show.as_str(), registry.diagnostic(&show)) {
        (name, _) if let Some(study) = study => {
            let names = || Vec::from_iter(study.metrics.iter().map(|metric| metric.name)).join(", ");
            results.metric(
                study,
                study
                    .metric(name)
                    .ok_or_else(|| Failure::input(format!("--show {name}: it takes {}", names())))?,
                None,
            )
        }
        ("mse", _) => results.errors(!arguments.absolute && !near_zero),
        ("estimate", _) => results.estimates(),
        (_, Some(entry)) => results.diagnostic(entry),
        (other, None) => {
            let diagnostics: Vec<_> = registry.diagnostics.iter().map(|entry| entry.name).collect();
            return Err(Failure::input(format!(
                "--show {other}: it takes mse, estimate, {}",
                diagnostics.join(", ")
            )));
        }
    };
    if figure.series.iter().all(|series| series.marks.is_empty()) {
        return Err(Failure::input(format!("the files hold no {show} to draw")));
    }
    Ok(figure)
}

fn read_results(files: &[PathBuf], registry: &Registry) -> Result<Results, Failure> {
    let (mut curves, mut sources): (Vec<(Curve, Vec<Row>)>, _) = (Vec::new(), Vec::new());
    for path in files {
        let first = curves.len();
        for row in read_rows(&read_text(path)?).map_err(|error| Failure::in_file(path, error))? {
            if curves.first().is_some_and(|(_, rows)| rows[0].unit != row.unit) {
                return Err(Failure::in_file(path, "steps and episodes cannot share an axis"));
            }
            if curves.first().is_some_and(|(_, rows)| rows[0].study != row.study) {
                return Err(Failure::in_file(path, "a study can share a figure only with itself"));
            }
            let curve = row.curve();
            match curves[first..].iter_mut().find(|(known, _)| *known == curve) {
                Some((_, rows)) => rows.push(row),
                None => curves.push((curve, vec![row])),
            }
            if curves.len() > MAX_CURVES {
                return Err(Failure::in_file(
                    path,
                    format!("there are more than {MAX_CURVES} curves, which is the limit"),
                ));
            }
        }
        for (curve, rows) in &mut curves[first..] {
            rows.sort_by_key(|row| row.checkpoint);
            if rows.windows(2).any(|pair| pair[0].checkpoint == pair[1].checkpoint) {
                return Err(Failure::in_file(
                    path,
                    format!(
                        "{}:{} has a checkpoint twice. Keep each run in its own file",
                        curve.collector, curve.estimator
                    ),
                ));
            }
        }
        sources.resize(curves.len(), path);
    }

    let mut results = Results::new(curves, registry);
    let named: Vec<_> = results.tracks.iter().map(|track| track.curve.clone()).collect();
    for (index, track) in results.tracks.iter_mut().enumerate() {
        if named.iter().filter(|curve| **curve == track.curve).count() > 1 {
            let repeat = named[..index].iter().filter(|curve| **curve == track.curve).count();
            track.label =
                format!("{}, {}", track.label, sources[index].file_stem().unwrap_or_default().display());
            track.style.dashes += repeat
                * (1 + named.iter().any(|curve| {
                    curve.collector == track.curve.collector && curve.estimator != track.curve.estimator
                }) as usize);
        }
    }
    Ok(results)
}
