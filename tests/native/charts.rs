use rollout_lab::chart::{Axis, error_figure};
use rollout_lab::experiment::Registry;

use crate::support::{assert_close, last_point, run};

fn labels(logarithmic: bool, range: [f64; 2]) -> Vec<String> {
    Axis { title: String::new(), logarithmic, range }.ticks(5).into_iter().map(|(_, label)| label).collect()
}

#[test]
fn ticks_are_round_and_readable() {
    assert_eq!(labels(true, [8e-5, 0.2]), ["10⁻⁴", "10⁻³", "10⁻²", "10⁻¹"]);
    assert_eq!(labels(true, [40.0, 13_000.0]), ["100", "1,000", "10,000"]);
    assert_eq!(labels(false, [-0.25, 0.55]), ["−0.2", "0", "0.2", "0.4"]);
    assert_eq!(labels(false, [38.01, 38.1]), ["38.02", "38.04", "38.06", "38.08", "38.10"]);
}

#[test]
fn relative_error_is_divided_by_the_squared_truth() {
    let summary = run("env=bandit&bandit.means=1,3&bandit.stds=1&trials=5&budget=4");
    let figure = error_figure(&summary, &Registry::default(), true);
    assert_close(figure.series[0].marks[2].y, last_point(&summary, 0).accuracy.unwrap().mse / 4.0, 1e-15);
}

#[test]
fn an_exact_estimate_lies_below_the_frame() {
    let summary = run("env=bandit&bandit.means=1,3&bandit.stds=0&collectors=os,roa&trials=5&budget=4");
    let figure = error_figure(&summary, &Registry::default(), true);
    assert!(figure.y.share(figure.series[1].marks[2].y) < 0.0);
}
