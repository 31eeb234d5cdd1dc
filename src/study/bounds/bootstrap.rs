//! Percentile and BCa bounds (Efron, 1987) on a statistic of whole episodes.

use crate::math::{Stream, normal_probability, normal_quantile};

/// One number for each of several resamples, which are evaluated side by side.
pub type Lanes = [f64; WIDTH];
pub(super) const WIDTH: usize = 8;

/// A function of how many times each episode is drawn.
pub trait Statistic {
    /// Its value on each resample, given each episode's counts.
    fn of(&self, counts: &[Lanes]) -> Lanes;
}

/// `sum += factor·lanes`.
#[inline]
pub(super) fn add(sum: &mut Lanes, factor: f64, lanes: &Lanes) {
    sum.iter_mut().zip(lanes).for_each(|(sum, lane)| *sum += factor * lane);
}

/// A statistic's values on resamples.
pub struct Bootstrap<'a, S> {
    statistic: &'a S,
    episodes: usize,
    sorted: Vec<f64>,
}

impl<'a, S: Statistic> Bootstrap<'a, S> {
    /// Draws all the episodes again, with replacement, so many times.
    pub fn new(statistic: &'a S, episodes: usize, resamples: usize, mut stream: Stream) -> Self {
        let mut sorted = evaluate(statistic, episodes, resamples, |_, lane, counts| {
            (0..episodes).for_each(|_| counts[stream.index(episodes)][lane] += 1.0);
        });
        sorted.sort_by(f64::total_cmp);
        Self { statistic, episodes, sorted }
    }

    /// Number ⌊share·B⌋ of the B values, counting from 1 at the lowest.
    pub fn quantile(&self, share: f64) -> f64 {
        self.sorted[((share * self.sorted.len() as f64) as usize).clamp(1, self.sorted.len()) - 1]
    }

    /// The quantile at `risk`, corrected for the statistic's bias and skew.
    pub fn bca(&self, risk: f64) -> f64 {
        let (whole, count) =
            (self.statistic.of(&vec![[1.0; WIDTH]; self.episodes])[0], self.sorted.len() as f64);
        let below = (self.sorted.partition_point(|&value| value < whole) as f64).clamp(1.0, count - 1.0);
        // Leaving out groups, once there are more episodes than resamples, keeps the time linear in the data.
        let groups = self.episodes.min(self.sorted.len());
        let without = evaluate(self.statistic, self.episodes, groups, |group, lane, counts| {
            counts.iter_mut().for_each(|counts| counts[lane] = 1.0);
            counts.iter_mut().skip(group).step_by(groups).for_each(|counts| counts[lane] = 0.0);
        });
        let mean = without.iter().sum::<f64>() / groups as f64;
        let moment = |power| {
            without.iter().map(|value| std::iter::repeat_n(mean - value, power).product::<f64>()).sum::<f64>()
        };
        let acceleration =
            Some(moment(3) / (6.0 * moment(2) * moment(2).sqrt())).filter(|skew| skew.is_finite());
        self.quantile(bca_level(risk, normal_quantile(below / count), acceleration.unwrap_or(0.0)))
    }
}

/// Φ(z₀ + z/(1 − a·z)), where z = z₀ + Φ⁻¹(risk). Past that fraction's pole, it stays at the end that it ran to.
pub fn bca_level(risk: f64, bias: f64, acceleration: f64) -> f64 {
    let z = bias + normal_quantile(risk);
    normal_probability(bias + z / (1.0 - acceleration * z).max(f64::MIN_POSITIVE))
}

/// `fill(number, lane, counts)` writes one resample's counts, which start at 0.
fn evaluate(
    statistic: &impl Statistic,
    episodes: usize,
    resamples: usize,
    mut fill: impl FnMut(usize, usize, &mut [Lanes]),
) -> Vec<f64> {
    let (mut values, mut counts) = (Vec::new(), vec![[0.0; WIDTH]; episodes]);
    for first in (0..resamples).step_by(WIDTH) {
        counts.fill([0.0; WIDTH]);
        (0..WIDTH).for_each(|lane| fill(first + lane, lane, &mut counts));
        values.extend(statistic.of(&counts));
    }
    values.truncate(resamples);
    values
}
