//! Short names that tell curves apart.

use crate::experiment::{Arm, Curve, Experiment};

/// Keys that are better known by a symbol.
const SYMBOLS: [(&str, &str); 3] = [("alpha", "α"), ("epsilon", "ε"), ("growth", "p")];
const HEEDS_EARLIER: &str = ".earlier=1";

/// The settings in which a curve differs from its collector's other curves, such as "α = 10".
pub fn swept_params(curve: &Curve, all: &[Curve]) -> String {
    let shown = curve.swept(all).filter_map(|param| {
        let (key, value) = param.split_once('=')?;
        let key = key.rsplit('.').next().filter(|key| *key != "earlier")?;
        Some(format!(
            "{} = {value}",
            SYMBOLS.iter().find(|(name, _)| *name == key).map_or(key, |(_, symbol)| symbol)
        ))
    });
    shown.collect::<Vec<_>>().join(", ")
}

/// One name for each curve, such as "ROS–MC (α = 10)". As in the thesis, ROS′ is ROS that heeds earlier data.
pub fn curve_labels(curves: &[Curve]) -> Vec<String> {
    let label = |curve: &Curve| {
        let prime = if curve.params.contains(HEEDS_EARLIER) { "′" } else { "" };
        let scored = if curve.is_diagnostic { String::new() } else { format!("–{}", curve.estimator) };
        let (name, swept) =
            (format!("{}{prime}{scored}", curve.collector).to_uppercase(), swept_params(curve, curves));
        if swept.is_empty() { name } else { format!("{name} ({swept})") }
    };
    curves.iter().map(label).collect()
}

/// What the [`mark`] means.
pub const NOT_IN_THESIS: &str = "† Not from the thesis.";

/// What follows the name of a method.
pub fn mark(in_thesis: bool) -> &'static str {
    if in_thesis { "" } else { "†" }
}

/// Each arm as a curve with no estimator.
pub fn arm_curves(experiment: &Experiment) -> Vec<Curve> {
    let curve = |arm: &Arm| Curve {
        collector: arm.collector.name.into(),
        params: arm.params.join("&"),
        estimator: String::new(),
        is_diagnostic: true,
    };
    experiment.arms.iter().map(curve).collect()
}

/// One name for each arm, such as "ROS (α = 10)".
pub fn arm_labels(experiment: &Experiment) -> Vec<String> {
    curve_labels(&arm_curves(experiment))
}

/// [`curve_labels`] for a list that mixes estimators and diagnostics, such as "ROS–KL".
pub fn measure_labels(curves: &[Curve]) -> Vec<String> {
    curve_labels(
        &curves.iter().map(|curve| Curve { is_diagnostic: false, ..curve.clone() }).collect::<Vec<_>>(),
    )
}
