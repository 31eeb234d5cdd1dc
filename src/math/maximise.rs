//! L-BFGS (Nocedal, 1980), for the likelihood of a linear model.

use super::linear::dot;

const MOST_STEPS: usize = 40;
const MOST_HALVINGS: usize = 20;

/// A function's value and gradient at one point, with whatever else was found on the way.
pub struct Evaluation<T> {
    /// Its value.
    pub value: f64,
    /// Its gradient.
    pub gradient: Vec<f64>,
    /// The rest.
    pub detail: T,
}

/// Climbs from the origin until less than `tolerance` is left to gain. `precondition` divides a gradient by
/// the rough curvature, and `evaluate` gives nothing where the function overflows.
pub fn maximise<T>(
    size: usize,
    tolerance: f64,
    precondition: impl Fn(&[f64]) -> Vec<f64>,
    mut evaluate: impl FnMut(&[f64]) -> Option<Evaluation<T>>,
) -> Option<Evaluation<T>> {
    let mut point = vec![0.0; size];
    let mut here = evaluate(&point)?;
    let mut history: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
    for _ in 0..MOST_STEPS {
        let direction = ascent(&here.gradient, &history, &precondition);
        let slope = dot(&direction, &here.gradient);
        if slope / 2.0 < tolerance {
            break;
        }
        let lengths = std::iter::successors(Some(1.0), |length| Some(length / 2.0));
        let accepted = lengths.take(MOST_HALVINGS).find_map(|length| {
            let next = plus(&point, length, &direction);
            evaluate(&next)
                .filter(|there| there.value > here.value + 1e-4 * length * slope)
                .map(|there| (next, there))
        });
        let Some((next, there)) = accepted else { break };
        let (step, fall) = (plus(&next, -1.0, &point), plus(&here.gradient, -1.0, &there.gradient));
        if dot(&step, &fall) > 0.0 {
            history.push((step, fall));
        }
        (point, here) = (next, there);
    }
    Some(here)
}

/// The two-loop recursion, over each earlier step and the fall in the gradient along it.
fn ascent(
    gradient: &[f64],
    history: &[(Vec<f64>, Vec<f64>)],
    precondition: &impl Fn(&[f64]) -> Vec<f64>,
) -> Vec<f64> {
    let Some(((step, fall), earlier)) = history.split_last() else { return precondition(gradient) };
    let along = dot(step, gradient) / dot(step, fall);
    let inner = ascent(&plus(gradient, -along, fall), earlier, precondition);
    plus(&inner, along - dot(fall, &inner) / dot(step, fall), step)
}

fn plus(base: &[f64], scale: f64, direction: &[f64]) -> Vec<f64> {
    base.iter().zip(direction).map(|(base, direction)| base + scale * direction).collect()
}
