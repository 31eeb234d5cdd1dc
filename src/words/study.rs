//! What a study found.

use super::{amount_of_data, cautions, curve_labels, furthest_checkpoint, significant};
use crate::experiment::Summary;
use crate::math::sorted_by;

/// Iterating to a fixed point leaves a mean squared error below this.
const RESIDUE: f64 = 1e-15;

/// Whether a metric's mean is an error that only arithmetic has left.
pub fn is_exact(metric: &str, mean: f64) -> bool {
    metric == "error" && mean.abs() < RESIDUE
}

/// Each metric at the furthest checkpoint, from the lowest mean to the highest.
pub fn findings(summary: &Summary) -> Option<String> {
    let (outline, checkpoint) = (summary.outline(), furthest_checkpoint(summary)?);
    let (labels, mut metrics) = (curve_labels(&outline.curves), Vec::new());
    for curve in &outline.curves {
        metrics.extend((!metrics.contains(&&curve.estimator)).then_some(&curve.estimator));
    }
    let of_metric = |metric: &String| {
        let own = (0..labels.len()).filter(|&curve| outline.curves[curve].estimator == *metric);
        let means =
            own.filter_map(|curve| Some((&labels[curve], summary.point(curve, checkpoint).moments?.0)));
        let named: Vec<_> = sorted_by(means, |(_, mean)| *mean)
            .iter()
            .map(|(label, mean)| {
                if is_exact(metric, *mean) {
                    format!("{label} 0 (exact)")
                } else {
                    format!("{label} {}", significant(*mean, 3))
                }
            })
            .collect();
        (!named.is_empty()).then(|| format!("{metric}: {}", named.join(", ")))
    };
    let sentences: Vec<_> = metrics.into_iter().filter_map(of_metric).collect();
    let means = if sentences.is_empty() {
        "no method has a result".into()
    } else {
        format!("the mean {}", sentences.join(". The mean "))
    };
    let trouble = labels.iter().enumerate().find_map(|(curve, label)| {
        Some(format!(" {label}: {}.", cautions(&summary.point(curve, checkpoint)).first()?))
    });
    Some(format!("After {}, {means}.{}", amount_of_data(outline, checkpoint), trouble.unwrap_or_default()))
}
