//! Lower bounds on a policy's value from off-policy episodes, by the bootstrap (Hanna, Stone and Niekum, 2017).

mod bootstrap;
mod divergence;
mod model;
mod sums;

pub use bootstrap::{Bootstrap, Lanes, Statistic, bca_level};
pub use divergence::{divergence, smoothed};
pub use model::{Class, Model};
pub use sums::Sums;

use super::{Context, Cost, Method, Metric, Rule, StudyEntry, Trial};
use crate::collect::fixed;
use crate::estimate::{Dataset, Estimate, Missing};
use crate::math::{Purpose, Stream};
use crate::setting::{Kind, Setting};

const RISK: Setting = Setting::new(
    "bounds.delta",
    "Risk δ",
    Kind::Real(0.001, 0.5),
    "How often a bound may lie above the true value.",
)
.default("0.05");
const RESAMPLES: Setting = Setting::new(
    "bounds.resamples",
    "Resamples",
    Kind::Whole(20, 100_000),
    "How many times the episodes are drawn again.",
)
.default("2000");

/// The registry's entry.
pub const ENTRY: StudyEntry = StudyEntry {
    name: "bounds",
    title: "Safety bounds from off-policy data",
    help: "How good is π at the least, judged from another policy’s episodes? Each method resamples them, and names a value \
           that π should beat 19 times in 20. A high bound is useful only if it is seldom wrong.",
    axis: "Episodes of the behaviour policy",
    has_logarithmic_axis: true,
    domains: &[
        (
            "gridworld",
            "policy=hanna&gridworld.slip=0.2&gridworld.goal=100&gridworld.wall=cell&methods=mb,wdr,ois,pdis,wis,pdwis,actual,limit&episodes=32,128,512&trials=100",
        ),
        (
            "mountaincar-discrete",
            "methods=mb,wdr,ois,pdis,wis,pdwis&bounds.resamples=400&episodes=128,512,2048&trials=10",
        ),
    ],
    has_policy: true,
    methods: &[
        method("mb", "MB-Bootstrap", |context| {
            start(context, |context, data| by_model(context, data, Class::Full))
        }),
        method("wdr", "WDR-Bootstrap", |context| {
            start(context, |context, data| by_critic(context, data, Class::Full))
        }),
        method("ois", "OIS with BCa", |context| {
            start(context, |context, data| by_weights(context, data, Sums::ordinary(data)))
        }),
        method("pdis", "PDIS with BCa", |context| {
            start(context, |context, data| {
                by_weights(context, data, Sums::per_decision(data, context.task.gamma))
            })
        }),
        method("wis", "WIS with BCa", |context| {
            start(context, |context, data| by_weights(context, data, Sums::weighted(data)))
        }),
        method("pdwis", "PDWIS with BCa", |context| {
            start(context, |context, data| {
                by_weights(context, data, Sums::per_decision_weighted(data, context.task.gamma))
            })
        }),
        method("mb-wrong", "MB-Bootstrap with a model that allows no chance", |context| {
            start(context, |context, data| by_model(context, data, Class::Deterministic))
        }),
        method("wdr-wrong", "WDR-Bootstrap with that model", |context| {
            start(context, |context, data| by_critic(context, data, Class::Deterministic))
        }),
        of_model("actual", "A smoothed model’s error", |context| {
            Box::new(move |episodes| {
                vec![errors(&context, episodes).and_then(|[error, _]| Estimate::of(error))]
            })
        }),
        of_model("limit", "What its divergence allows that error to be", |context| {
            Box::new(move |episodes| {
                vec![errors(&context, episodes).and_then(|[_, limit]| Estimate::of(limit))]
            })
        }),
    ],
    metrics: &[
        Metric {
            rule: Rule::Truth,
            ..Metric::new("bound", "Lower bound", "mean of the trials: nearer the true value is tighter")
        },
        Metric {
            rule: Rule::Setting(&RISK, "allowed"),
            ..Metric::new("violations", "Wrong bounds", "the share of trials")
        },
        Metric::error("Error of a model", "of its value of π, beside the most that theory allows"),
    ],
    cost: |_, to| Cost { work: to as f64 + 100.0, kept: 2 * to },
};

const fn method(name: &'static str, title: &'static str, start: fn(Context) -> Trial) -> Method {
    const SETTINGS: &[Setting] = &[fixed::ENTRY.settings[0], fixed::ENTRY.settings[1], RISK, RESAMPLES];
    Method { name, title, settings: SETTINGS, metrics: &["bound", "violations"], start }
}

const fn of_model(name: &'static str, title: &'static str, start: fn(Context) -> Trial) -> Method {
    Method { name, title, settings: fixed::ENTRY.settings, metrics: &["error"], start }
}

fn start(context: Context, bound: fn(&Context, &Dataset) -> Result<f64, Missing>) -> Trial {
    Box::new(move |episodes| {
        let bound = data(&context, episodes).and_then(|data| bound(&context, &data)).and_then(Estimate::of);
        // Rounding alone can lift a bound that has collapsed onto the value.
        let is_wrong = |bound: Estimate| {
            Estimate::of(f64::from(bound.value - context.truth > 1e-9 * context.truth.abs()))
        };
        vec![bound, bound.and_then(is_wrong)]
    })
}

fn data(context: &Context, episodes: u64) -> Result<Dataset, Missing> {
    Ok(context.dataset(&fixed::ENTRY, &context.policy, 0..episodes)?)
}

fn bootstrap<'a, S: Statistic>(context: &Context, data: &Dataset, statistic: &'a S) -> Bootstrap<'a, S> {
    let episodes = data.starts().len();
    let stream = Stream::new(context.seed, context.trial, episodes as u64, Purpose::Resampling);
    Bootstrap::new(statistic, episodes, context.values.whole(&RESAMPLES) as usize, stream)
}

fn by_weights(context: &Context, data: &Dataset, sums: Sums) -> Result<f64, Missing> {
    Ok(bootstrap(context, data, &sums).bca(context.values.real(&RISK)))
}

fn by_model(context: &Context, data: &Dataset, class: Class) -> Result<f64, Missing> {
    let model = Model::new(&context.task, &context.policy, data, class)?;
    Ok(bootstrap(context, data, &model).quantile(context.values.real(&RISK)))
}

fn by_critic(context: &Context, data: &Dataset, class: Class) -> Result<f64, Missing> {
    let opinions =
        Model::new(&context.task, &context.policy, data, class)?.opinions(&context.policy, data)?;
    Ok(bootstrap(context, data, &Sums::doubly_robust(data, &opinions, context.task.gamma))
        .quantile(context.values.real(&RISK)))
}

/// A smoothed model's error, and the bound 2·L·r_max·√(2·KL) on it.
fn errors(context: &Context, episodes: u64) -> Result<[f64; 2], Missing> {
    let (table, chance) =
        context.task.domain.table().zip(context.policy.chances()).expect("the metric needs a table");
    let (data, gamma, horizon) = (data(context, episodes)?, context.task.gamma, context.task.horizon);
    let model = smoothed(&table, &data.count(table.starts.len(), 0..data.len()));
    let rewards = || table.branches.iter().map(|branch| branch.reward);
    let range = rewards().fold(0.0, f64::max) - rewards().fold(0.0, f64::min);
    let limit = 2.0 * f64::from(horizon) * range * (2.0 * divergence(&table, &model, chance, horizon)).sqrt();
    Ok([(model.value(chance, gamma, horizon) - table.value(chance, gamma, horizon)).abs(), limit])
}
