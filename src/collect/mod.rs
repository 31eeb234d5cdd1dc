//! Ways of collecting data: one file each, behind one trait.

pub mod balanced;
pub mod bpg;
pub mod drbpg;
pub mod earlier;
pub mod fixed;
pub mod os;
pub mod revar;
pub mod roa;
pub mod ros;

use std::sync::Arc;

use dyn_clone::DynClone;

use crate::env::Transition;
use crate::math::{Purpose, Stream};
use crate::policy::{Distribution, Diverged, Policy};
use crate::setting::{Applies, Kind, Setting, Values};

/// Chooses the actions of one trial, and learns from what follows.
pub trait Collector: DynClone + Send {
    /// Writes the action to take. Returns log π(action) − log b(action), where b is the distribution that it
    /// was drawn from, if the entry promises [`Data::ratios`].
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged>;

    /// Sees its own last step.
    fn observe(&mut self, _step: &Transition) -> Result<(), Diverged> {
        Ok(())
    }

    /// Sees a step of the earlier data, before any of its own.
    fn observe_earlier(&mut self, _step: &Transition) -> Result<(), Diverged> {
        Ok(())
    }

    /// Hears that its own episode is over, with the discounted return.
    fn end_episode(&mut self, _return: f64) -> Result<(), Diverged> {
        Ok(())
    }

    /// How it chose its last action.
    fn explain(&self) -> Explanation;
}

dyn_clone::clone_trait_object!(Collector);

/// A collector's randomness in one episode. Every collector of a trial gets the same, so that they differ only
/// where their methods do.
#[derive(Clone, Debug)]
pub struct Noise {
    /// For sampling actions.
    pub action: Stream,
    /// For any other coin.
    pub choice: Stream,
}

impl Noise {
    /// The domain's randomness in one episode of one trial, and the collector's.
    #[inline]
    pub fn of_episode(seed: u64, trial: u64, episode: u64) -> (Stream, Self) {
        let stream = |purpose| Stream::new(seed, trial, episode, purpose);
        (
            stream(Purpose::Environment),
            Self { action: stream(Purpose::Action), choice: stream(Purpose::Choice) },
        )
    }
}

/// How an action was chosen.
#[derive(Clone, Debug, PartialEq)]
pub enum Explanation {
    /// It was drawn from this distribution.
    Sampled(Distribution),
    /// It had the lowest of these scores, one for each candidate.
    Lowest(Vec<f64>),
    /// It was drawn from π between these two quantiles.
    Confined([f64; 2]),
}

/// What a collector may know before its first step.
#[derive(Clone, Debug)]
pub struct Context {
    /// The policy π to evaluate.
    pub policy: Arc<Policy>,
    /// The rough size of a return, from the pilot. Never zero.
    pub return_scale: f64,
    /// The discount γ.
    pub gamma: f64,
    /// The most steps of an episode.
    pub horizon: u32,
}

/// What a collector's data is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Data {
    /// Its episodes follow π, so that their returns can be averaged as they are.
    pub on_policy: bool,
    /// Each action comes with its true importance ratio.
    pub ratios: bool,
    /// Its episodes are independent draws from one distribution, so that the usual intervals hold.
    pub independent: bool,
}

impl Data {
    /// What is left of this if the data follows `earlier` episodes of other policies.
    pub fn after(self, earlier: bool) -> Self {
        if earlier { Self { on_policy: false, independent: false, ..self } } else { self }
    }
}

/// A collector as the registry lists it.
#[derive(Clone, Copy, Debug)]
pub struct CollectorEntry {
    /// Its name in a link. Charts show it in capitals.
    pub name: &'static str,
    /// Its full name.
    pub title: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// Whether Zhong's thesis has it.
    pub in_thesis: bool,
    /// Whether it runs only on discrete states and actions.
    pub needs_table: bool,
    /// What its data is good for.
    pub data: Data,
    /// The estimator that scores it when a link names none.
    pub estimator: &'static str,
    /// Its own settings.
    pub settings: &'static [Setting],
    /// Builds it for one trial.
    pub build: fn(&Context, &Values) -> Box<dyn Collector>,
}

impl CollectorEntry {
    /// The estimator that scores it when a link names none. Earlier data mixes many policies, which FQE does not mind.
    pub fn default_estimator(&self, earlier: bool) -> &'static str {
        if earlier { "fqe" } else { self.estimator }
    }
}

/// Declares whether a collector's S starts with the earlier data in it.
const fn heeds_earlier(key: &'static str) -> Setting {
    let help = "1 corrects the earlier data too. 0 ignores it.";
    Setting::new(key, "Heeds earlier data", Kind::Whole(0, 1), help)
        .sweep()
        .applies(Applies::ToEarlierData)
        .default("1")
}
