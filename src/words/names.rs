//! Short names that tell curves apart.

use crate::experiment::Curve;

/// Keys that are better known by a symbol.
const SYMBOLS: [(&str, &str); 2] = [("alpha", "α"), ("epsilon", "ε")];

/// The settings in which a curve differs from its collector's other curves, such as "α = 10".
pub fn swept_params(curve: &Curve, all: &[Curve]) -> String {
    let siblings = || all.iter().filter(|other| other.collector == curve.collector);
    let swept = curve
        .params
        .split('&')
        .filter(|param| siblings().any(|other| other.params.split('&').all(|theirs| theirs != *param)));
    let shown = swept.filter_map(|param| {
        let (key, value) = param.split_once('=')?;
        let key = key.rsplit('.').next()?;
        Some(format!(
            "{} = {value}",
            SYMBOLS.iter().find(|(name, _)| *name == key).map_or(key, |(_, symbol)| symbol)
        ))
    });
    shown.collect::<Vec<_>>().join(", ")
}

/// One name for each curve, such as "ROS–MC (α = 10)".
pub fn curve_labels(curves: &[Curve]) -> Vec<String> {
    let label = |curve: &Curve| {
        let (pair, swept) =
            (format!("{}–{}", curve.collector, curve.estimator).to_uppercase(), swept_params(curve, curves));
        if swept.is_empty() { pair } else { format!("{pair} ({swept})") }
    };
    curves.iter().map(label).collect()
}
