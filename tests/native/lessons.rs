//! Each lesson's link is run, and held to the claims that stand in its comments.

use std::fs::read_to_string;

use rollout_lab::course::{Lesson, Quantity};
use rollout_lab::experiment::Summary;
use rollout_lab::words::measure_labels;

use crate::support::run;

/// A term is `QUANTITY CURVE`, with `at CHECKPOINT` unless it is the last.
fn measure(term: &str, summary: &Summary) -> f64 {
    let outline = summary.outline();
    let (quantity, curve) = term.trim().split_once(' ').unwrap();
    let (curve, checkpoint) =
        curve.split_once(" at ").map_or((curve, outline.checkpoints.len() - 1), |(curve, at)| {
            let place = outline.checkpoints.iter().position(|checkpoint| checkpoint.to_string() == at);
            (curve, place.unwrap_or_else(|| panic!("{term}: the checkpoints are {:?}", outline.checkpoints)))
        });
    let labels = measure_labels(&outline.curves);
    let curve = labels
        .iter()
        .position(|label| *label == curve.replace('-', "–"))
        .unwrap_or_else(|| panic!("{term}: the curves are {labels:?}"));
    match quantity {
        "missing" => summary.point(curve, checkpoint).missing.values().sum::<u32>().into(),
        "floor" => summary.floor(outline.checkpoints[checkpoint]).unwrap(),
        _ => serde_json::from_value::<Quantity>(quantity.into())
            .unwrap()
            .of(summary, curve, checkpoint)
            .unwrap(),
    }
}

#[test]
fn every_lesson_shows_what_it_says() {
    let mut failures = Vec::new();
    for name in read_to_string("www/lessons/index.txt").unwrap().lines() {
        let text = read_to_string(format!("www/lessons/{name}.md")).unwrap();
        let lesson = Lesson::parse(&text).unwrap();
        assert_eq!(lesson.predictions.iter().filter(|prediction| prediction.is_right).count(), 1, "{name}");
        assert!(
            !(lesson.introduction + &lesson.explanation).contains("<code>\\"),
            "{name} has a formula that is not typeset"
        );
        let summary = run(&lesson.link.to_string());
        let claims: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("<!-- claim:")?.strip_suffix("-->")).collect();
        assert!(!claims.is_empty(), "{name} claims nothing");
        for claim in claims {
            let [low, terms, high] = claim.split('<').map(str::trim).collect::<Vec<_>>()[..] else {
                panic!("{name}: {claim}")
            };
            let value = terms
                .split('/')
                .map(|term| measure(term, &summary))
                .reduce(|above, below| above / below)
                .unwrap();
            if !(low.parse::<f64>().unwrap() < value && value < high.parse().unwrap()) {
                failures.push(format!("{name}:{claim}is {value}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_lesson_brings_formulas_but_no_markup_of_its_own() {
    let text = "# T\r\n\r\n<script>a()</script>\r\n\r\n$x<y$ $\\text{<img src=x>}$ [l](javascript:a())\r\n\r\n- [ ] <b>a</b>\r\n\r\n- [x] b\r\n\r\n```experiment\r\nenv=bandit\r\n&trials=2\r\n```\r\nEnd";
    let lesson = Lesson::parse(text).unwrap();
    assert!(
        lesson.introduction.contains("<math") && lesson.introduction.contains("<mi>y</mi>"),
        "{}",
        lesson.introduction
    );
    assert!(
        ["<script", "<img", "javascript"].iter().all(|markup| !lesson.introduction.contains(markup)),
        "{}",
        lesson.introduction
    );
    let predictions: Vec<_> =
        lesson.predictions.iter().map(|prediction| (prediction.html.as_str(), prediction.is_right)).collect();
    assert_eq!(predictions, [("a", false), ("b", true)]);
    assert_eq!(lesson.link.to_string(), "env=bandit&trials=2");
    assert!(Lesson::parse("# T\n\n- [x] a").unwrap_err().contains("experiment"));
}
