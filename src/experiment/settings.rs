//! The settings that every experiment has, and the limits on its size.

use crate::setting::{Kind, Setting};

/// Raised by any released change that moves a link's numbers.
pub const ENGINE_VERSION: u64 = 1;
/// The most episodes in a trial.
pub const MAX_EPISODES: u64 = 1 << 20;
/// The most trials.
pub const MAX_TRIALS: u64 = 10_000;
/// The most curves.
pub const MAX_CURVES: usize = 64;
/// The longest horizon.
pub const MAX_HORIZON: u64 = 10_000;
/// The most checkpoints.
pub const MAX_CHECKPOINTS: usize = 100;
/// The most bytes that one trial may hold.
pub const MAX_TRIAL_BYTES: u64 = 1 << 30;
/// The most items in any list.
pub const MAX_ITEMS: usize = 1000;

macro_rules! settings {
    ($($name:ident = $key:literal, $label:literal, $kind:expr, $help:literal $(, $method:ident($($argument:expr)?))*;)*) => {
        $(
            #[doc = $help]
            pub const $name: Setting = Setting::new($key, $label, $kind, $help)$(.$method($($argument)?))*;
        )*
        /// Every setting of this module.
        pub const ALL: &[Setting] = &[$($name),*];
    };
}

settings! {
    STUDY = "study", "Study", Kind::Name, "An experiment of another kind, in place of a comparison of collectors.";
    ENV = "env", "Domain", Kind::Name, "The task that the policy plays.", default("cartpole");
    POLICY = "policy", "Policy", Kind::Name, "The policy whose value is estimated.";
    PROBABILITIES = "policy.probabilities", "Its probabilities", Kind::Real(0.0, 1.0), "With policy=table: each action's chance, state by state.", list();
    LOGITS = "policy.logits", "Its logits", Kind::Real(f64::NEG_INFINITY, 1e300), "With policy=table: logits in place of probabilities.", list();
    HASH = "policy.hash", "Its hash", Kind::Name, "With policy=file: names the one file that the link runs with.";
    GAMMA = "gamma", "Discount γ", Kind::Real(0.0, 1.0), "Each step's reward counts this much of the one before.";
    HORIZON = "horizon", "Horizon", Kind::Whole(1, MAX_HORIZON), "An episode is cut, and counts as finished, after this many steps.";
    COLLECTORS = "collectors", "Collectors", Kind::Name, "The ways of collecting data to compare.",
        list(), default("os,bpg,ros,roa");
    ESTIMATORS = "estimators", "Estimators", Kind::Name, "Each is paired with every collector that it is valid for.", list();
    CURVES = "curves", "Methods", Kind::Name, "Chosen pairs of a collector and an estimator, such as os:mc.", list();
    METHODS = "methods", "Methods", Kind::Name, "Which of a study's methods to run.", list();
    DIAGNOSTICS = "diagnostics", "Diagnostics", Kind::Name, "Measures of each collector's data, each with its own plot.", list();
    EARLIER = "earlier", "Earlier episodes", Kind::Whole(0, MAX_EPISODES), "Off-policy episodes that each trial starts with, outside its budget.",
        default("0");
    BUDGET = "budget", "Budget", Kind::Whole(1, MAX_EPISODES), "Steps in a trial, counted in episodes of mean length.",
        default("256"), by_domain(&[("bandit", "1024"), ("gridworld", "1024"), ("mountaincar", "64")]);
    STEPS = "steps", "Checkpoints in steps", Kind::Whole(1, MAX_EPISODES * MAX_HORIZON), "Score each trial after these numbers of steps.", list();
    EPISODES = "episodes", "Checkpoints in episodes", Kind::Whole(1, MAX_EPISODES), "Score each trial after these numbers of episodes.", list();
    TRIALS = "trials", "Trials", Kind::Whole(1, MAX_TRIALS), "Independent repeats. More of them narrow the error bands.",
        default("150"), by_domain(&[("bandit", "400"), ("gridworld", "400")]);
    SEED = "seed", "Seed", Kind::Whole(0, u64::MAX), "The same seed gives the same digits on any computer.", default("0");
    TRUTH = "truth", "True value", Kind::Real(-1e15, 1e15), "A known value to score against, in place of computing one.";
    TRUTH_SE = "truth_se", "Its standard error", Kind::Real(0.0, 1e15), "How uncertain the known value is.", default("0");
    VERSION = "v", "Engine version", Kind::Whole(1, ENGINE_VERSION), "The version of the engine that made the link.", default("1");
}
