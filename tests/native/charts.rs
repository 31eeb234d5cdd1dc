use rollout_lab::chart::{Axis, Correction, Results};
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
    let figure = Results::of(&summary, &Registry::default()).errors(true);
    assert_close(figure.series[0].marks[2].y, last_point(&summary, 0).accuracy.unwrap().mse / 4.0, 1e-15);
}

#[test]
fn an_exact_estimate_lies_below_the_frame() {
    let summary = run("env=bandit&bandit.means=1,3&bandit.stds=0&collectors=os,roa&trials=5&budget=4");
    let figure = Results::of(&summary, &Registry::default()).errors(true);
    assert!(figure.y.share(figure.series[1].marks[2].y) < 0.0);
}

#[test]
fn the_picture_of_a_correction_leans_against_the_data() {
    // The data has too much of actions 0 and 1, and none of action 4.
    let figure = Correction::new(false).figure();
    let [policy, data, corrected] =
        [0, 1, 2].map(|series| figure.series[series].marks.iter().map(|mark| mark.y).collect::<Vec<_>>());
    assert_eq!(data, [0.2, 0.4, 0.3, 0.1, 0.0]);
    assert!(
        (0..5).all(|action| (corrected[action] - policy[action]) * (data[action] - policy[action]) < 0.0)
    );
}
