//! An estimate, or the reason that there is none.

use serde::{Deserialize, Serialize};

use crate::math::{Tally, student_95};

/// Past this, the fourth powers that a standard error needs could overflow.
const LARGEST_ESTIMATE: f64 = 1e50;
/// With fewer, skewed returns make Student's interval miss far more often than it claims.
pub const EPISODES_FOR_INTERVAL: u64 = 100;

/// What one estimator gives at one checkpoint of one trial.
pub type Outcome = Result<Estimate, Missing>;

/// One run's estimate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The estimated value.
    pub value: f64,
    /// A 95% interval from this run alone, or why no valid one is known.
    pub interval: Result<[f64; 2], NoInterval>,
    /// (Σρ)²/Σρ², for an estimator that weights episodes.
    pub effective_episodes: Option<f64>,
}

/// Whether an effective sample size rounds to too few episodes for an interval.
pub fn is_small_sample(effective_episodes: f64) -> bool {
    effective_episodes + 0.5 < EPISODES_FOR_INTERVAL as f64
}

impl Estimate {
    /// A bare value, unless it has overflowed.
    pub fn of(value: f64) -> Outcome {
        if value.abs() <= LARGEST_ESTIMATE {
            Ok(Self { value, interval: Err(NoInterval::NoFormula), effective_episodes: None })
        } else {
            Err(Missing::Overflow)
        }
    }

    /// The mean of one term for each episode, with Student's interval if they are independent, many and varied.
    pub fn mean_of(terms: &Tally, independent: bool) -> Outcome {
        if terms.count() == 0 {
            return Err(Missing::NoEpisode);
        }
        let estimate = Self::of(terms.mean())?;
        let interval = match terms.count() {
            _ if !independent => Err(NoInterval::Dependent),
            ..EPISODES_FOR_INTERVAL => Err(NoInterval::FewEpisodes),
            _ if !terms.variance().is_normal() => Err(NoInterval::NoSpread),
            count => Ok(student_95(count as f64 - 1.0) * terms.standard_error()),
        };
        Ok(Self {
            interval: interval.map(|reach| [estimate.value - reach, estimate.value + reach]),
            ..estimate
        })
    }

    /// The same, resting on weights of this effective sample size. If that is small, it has no interval.
    pub fn weighted(self, effective_episodes: f64) -> Self {
        let too_few = self.interval.is_ok() && is_small_sample(effective_episodes);
        let interval = if too_few { Err(NoInterval::FewWeights) } else { self.interval };
        Self { interval, effective_episodes: Some(effective_episodes), ..self }
    }
}

/// Why an estimate has no interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum NoInterval {
    /// The collector chose each episode's actions by the episodes before.
    #[error("its episodes depend on each other")]
    Dependent,
    /// Too few episodes have finished.
    #[error("it has fewer than {EPISODES_FOR_INTERVAL} episodes")]
    FewEpisodes,
    /// A few weights hold most of the total, and larger ones may not have come up yet.
    #[error("its weights are worth fewer than {EPISODES_FOR_INTERVAL} episodes")]
    FewWeights,
    /// Nothing in the data says what some of π's actions lead to.
    #[error("the data lacks actions that π takes")]
    MissingActions,
    /// The episodes are all alike, or a model fits nearly all of them exactly.
    #[error("its episodes show too little spread to judge by")]
    NoSpread,
    /// The estimator rests on a fit to the very episodes that it scores, or is no mean of independent terms.
    #[error("this estimator has no valid one")]
    NoFormula,
    /// A log's cut and unfinished episodes are so many that leaving them out may move the estimate.
    #[error("too many episodes are left out")]
    LeftOut,
}

/// Why a trial has no estimate. Fingerprints hold the numbers, which must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
pub enum Missing {
    /// The first episode is still under way.
    #[error("no episode had finished")]
    NoEpisode = 0,
    /// The collector's policy overflowed.
    #[error("the collector diverged")]
    Diverged = 1,
    /// The estimate is beyond 10⁵⁰.
    #[error("the estimate overflowed")]
    Overflow = 2,
    /// π would have taken none of the episodes.
    #[error("every episode had a weight of zero")]
    NoWeight = 3,
    /// An iteration has no fixed point, or is too slow to reach it.
    #[error("the values did not settle")]
    Unsettled = 4,
}
