//! A softmax over finitely many actions.

use super::Diverged;
use crate::math::exp_of_negative;

/// Logits and the probabilities that follow from them. A logit of −∞ is an action that is never taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Categorical {
    logits: Vec<f64>,
    probabilities: Vec<f64>,
    largest: f64,
    /// Σ exp(logit − largest). Its logarithm is taken only when asked for, which plain sampling never does.
    total: f64,
}

impl Categorical {
    /// Equal chances for `actions` actions.
    pub fn uniform(actions: usize) -> Self {
        let total = actions as f64;
        Self { logits: vec![0.0; actions], probabilities: vec![1.0 / total; actions], largest: 0.0, total }
    }

    /// The softmax of `logits`.
    pub fn new(logits: &[f64]) -> Result<Self, Diverged> {
        let mut categorical = Self::uniform(logits.len());
        categorical.update(|action, _| logits[action])?;
        Ok(categorical)
    }

    /// Replaces each logit by `logit(action, old)`, without allocating.
    #[inline(always)]
    pub(super) fn update(&mut self, logit: impl Fn(usize, f64) -> f64) -> Result<(), Diverged> {
        // Spelling out the usual count unrolls every loop.
        if self.logits.len() == 2 {
            self.update_first(2, logit)
        } else {
            self.update_first(self.logits.len(), logit)
        }
    }

    #[inline(always)]
    fn update_first(&mut self, count: usize, logit: impl Fn(usize, f64) -> f64) -> Result<(), Diverged> {
        let (logits, probabilities) = (&mut self.logits[..count], &mut self.probabilities[..count]);
        let mut largest = f64::NEG_INFINITY;
        for (action, value) in logits.iter_mut().enumerate() {
            *value = logit(action, *value);
            largest = if *value > largest { *value } else { largest };
        }
        let mut total = 0.0;
        for (probability, logit) in probabilities.iter_mut().zip(logits) {
            *probability = exp_of_negative(*logit - largest);
            total += *probability;
        }
        probabilities.iter_mut().for_each(|probability| *probability /= total);
        (self.largest, self.total) = (largest, total);
        if total.is_finite() { Ok(()) } else { Err(Diverged) }
    }

    /// Becomes a copy of `other`, which has as many actions, without allocating.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.logits.copy_from_slice(&other.logits);
        self.probabilities.copy_from_slice(&other.probabilities);
        (self.largest, self.total) = (other.largest, other.total);
    }

    /// One logit for each action.
    pub fn logits(&self) -> &[f64] {
        &self.logits
    }

    /// One probability for each action.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The logarithm of an action's probability, which stays finite where the probability underflows.
    pub fn log_probability(&self, action: usize) -> f64 {
        self.logits[action] - self.largest - libm::log(self.total)
    }

    /// The action at which the cumulative probability passes `uniform`.
    #[inline]
    pub fn sample(&self, uniform: f64) -> usize {
        if let [first, second] = self.probabilities[..] {
            return usize::from((first <= uniform) & (second > 0.0));
        }
        // Counting has no branch that depends on the draw, and so none to mispredict.
        let (mut cumulative, mut passed) = (0.0, 0);
        for probability in &self.probabilities {
            cumulative += probability;
            passed += usize::from(cumulative <= uniform);
        }
        if passed < self.probabilities.len() {
            return passed;
        }
        // Rounding left the total just short of the draw.
        self.probabilities.iter().rposition(|&probability| probability > 0.0).unwrap_or(0)
    }

    /// The chance of each action, given that the draw of [`sample`](Self::sample) lies between `low` and `high`.
    pub fn confined(&self, [low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
        let per_width = 1.0 / (high - low);
        self.probabilities.iter().scan(0.0, move |cumulative, probability| {
            let from = std::mem::replace(cumulative, *cumulative + probability);
            let is_within = *cumulative > low && from < high;
            Some(if is_within { (high.min(*cumulative) - low.max(from)) * per_width } else { 0.0 })
        })
    }

    /// ∂ log π(action) / ∂ logit, for each logit: 1[action] − π.
    pub(super) fn score(&self, action: usize) -> impl Iterator<Item = f64> {
        self.probabilities
            .iter()
            .enumerate()
            .map(move |(index, probability)| f64::from(index == action) - probability)
    }
}

/// Whether a draw u takes the second of two actions, whose logit is `gap` above the first's. None if it is a close call.
///
/// It does if gap ≥ ln((1 − u)/u). A number's bits, read as a whole number, are its logarithm to within 0.06.
#[inline(always)]
pub(super) fn plainly_second(gap: f64, draw: f64) -> Option<bool> {
    let bits = (1.0 - draw).to_bits() as i64 - draw.to_bits() as i64;
    let excess = gap - bits as f64 * (std::f64::consts::LN_2 * f64::EPSILON);
    (excess.abs() > 0.0625 && excess.is_finite()).then_some(excess > 0.0)
}
