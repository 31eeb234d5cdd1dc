//! What a study found.

use super::{cautions, counted, curve_labels, furthest_checkpoint, significant};
use crate::experiment::Summary;
use crate::math::sorted_by;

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
            .map(|(label, mean)| format!("{label} {}", significant(*mean, 3)))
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
    Some(format!(
        "After {}, {means}.{}",
        counted(outline.checkpoints[checkpoint], "episode"),
        trouble.unwrap_or_default()
    ))
}
