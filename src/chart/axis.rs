//! An axis: its range, where a value falls on it, and its ticks.

use crate::words::{grouped, power_of_ten, significant};

/// A linear or logarithmic axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// Whether equal distances are equal ratios.
    pub logarithmic: bool,
    /// Its two ends.
    pub range: [f64; 2],
}

impl Axis {
    /// An axis that holds `values` with `margin` of its length to spare at each end.
    pub fn covering(
        title: &str,
        logarithmic: bool,
        values: impl IntoIterator<Item = f64>,
        margin: f64,
    ) -> Self {
        let mut axis = Self { title: title.into(), logarithmic, range: [0.0; 2] };
        let placed = values.into_iter().map(|value| axis.scaled(value)).filter(|value| value.is_finite());
        let (low, high) =
            placed.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let spare = if high - low > 1e-9 * high.abs() {
            margin * (high - low)
        } else {
            0.5_f64.max(1e-3 * high.abs())
        };
        axis.range = [low - spare, high + spare].map(|end| axis.unscaled(end));
        axis
    }

    /// The same axis, longer by up to half at each end, so as to hold `values` too.
    pub fn stretched(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        let shares = values.into_iter().map(|value| self.share(value).clamp(-0.5, 1.5));
        let ends = shares.fold([0.0, 1.0], |[low, high], share| [share.min(low), share.max(high)]);
        let [low, high] = self.range.map(|end| self.scaled(end));
        self.range = ends.map(|share| self.unscaled(low + share * (high - low)));
        self
    }

    /// 0 at the low end and 1 at the high one. Zero lies far below a logarithmic axis.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = self.range.map(|end| self.scaled(end));
        ((self.scaled(value.max(if self.logarithmic { 0.0 } else { f64::MIN })) - low) / (high - low))
            .clamp(-1e3, 1e3)
    }

    /// About `wanted` round values, with their labels.
    pub fn ticks(&self, wanted: usize) -> Vec<(f64, String)> {
        let [low, high] = self.range;
        let decades = self.scaled(high) - self.scaled(low);
        let ticks = if self.logarithmic && decades > 0.6 {
            self.logarithmic_ticks(decades, wanted)
        } else {
            self.linear_ticks(wanted)
        };
        ticks.into_iter().filter(|(value, _)| (low..=high).contains(value)).collect()
    }

    fn scaled(&self, value: f64) -> f64 {
        if self.logarithmic { libm::log10(value) } else { value }
    }

    fn unscaled(&self, place: f64) -> f64 {
        if self.logarithmic { libm::exp10(place) } else { place }
    }

    fn logarithmic_ticks(&self, decades: f64, wanted: usize) -> Vec<(f64, String)> {
        let [first, last] = self.range.map(|end| libm::log10(end).floor() as i32);
        let stride = (decades / wanted as f64).ceil().max(1.0) as i32;
        let multiples: &[u64] = if decades < 1.8 || last - first < 2 { &[1, 2, 5] } else { &[1] };
        let in_full = last <= 5 && self.range[0] > if multiples.len() > 1 { 1e-3 } else { 0.1 };
        let tick = |exponent: i32, multiple: u64| {
            let value = multiple as f64 * libm::exp10(exponent.into());
            let label = match multiple {
                _ if in_full && exponent >= 0 => grouped(value.round() as u64),
                _ if in_full => significant(value, 1),
                1 => power_of_ten(exponent),
                _ => format!("{multiple}×{}", power_of_ten(exponent)),
            };
            (value, label)
        };
        let exponents = (first..=last).filter(|exponent| exponent % stride == 0);
        exponents
            .flat_map(|exponent| multiples.iter().map(move |&multiple| tick(exponent, multiple)))
            .collect()
    }

    fn linear_ticks(&self, wanted: usize) -> Vec<(f64, String)> {
        let [low, high] = self.range;
        let rough = (high - low) / wanted as f64;
        let unit = libm::exp10(libm::log10(rough).floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|multiple| multiple * unit >= rough).unwrap_or(10.0) * unit;
        let magnitude = |value: f64| (libm::log10(value.abs()) + 1e-9).floor();
        let tick = |count: i64| {
            let value = count as f64 * step;
            (value, significant(value, (magnitude(value) - magnitude(step) + 1.0).clamp(1.0, 15.0) as usize))
        };
        ((low / step).ceil() as i64..=(high / step).floor() as i64).take(2 * wanted).map(tick).collect()
    }
}
