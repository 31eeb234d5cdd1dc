//! Two studies of REINFORCE: with its sampling error corrected, and on the episodes of a searched behaviour policy.

mod training;

pub use training::{Source, exact_gradient, step_weights};

use super::{Cost, Method, Metric, StudyEntry};
use crate::collect::bpg;
use crate::setting::{Kind, Setting};
use training::start;

const BATCH: Setting =
    Setting::new("learn.batch", "Batch", Kind::Whole(1, 1000), "Episodes in one update of the policy.")
        .sweep()
        .default("10");
const BASELINE: Setting = Setting::new(
    "learn.baseline",
    "Baseline",
    Kind::Whole(0, 1),
    "1 takes the batch's mean from each step's return.",
)
.sweep()
.default("0");
const SEARCH: Setting = Setting::new(
    "bpg.search",
    "Episodes of search",
    Kind::Whole(0, 100_000),
    "Episodes that BPG spends on the behaviour policy, before any that are counted.",
)
.sweep()
.default("1000");
const MC_RATE: Setting = rate("mc.rate", "Rate of MC");
const SEC_RATE: Setting = rate("sec.rate", "Rate of SEC");
const FROZEN_RATE: Setting = rate("frozen.rate", "Rate of FROZEN");
const BPG_RATE: Setting = rate("bpg.rate", "Rate of BPG");

const fn rate(key: &'static str, label: &'static str) -> Setting {
    Setting::new(
        key,
        label,
        Kind::Real(0.0, 1000.0),
        "The step size: of plain ascent for a table, and of Adam for a network.",
    )
    .sweep()
}

const METRICS: &[Metric] = &[
    Metric::new("return", "Return", "of the policy after training on so many episodes, with 95% bands"),
    Metric::error(
        "Error of the gradient",
        "squared, at the first policy, from one batch of so many episodes",
    ),
];
const MONTE_CARLO: Method = Method {
    name: "mc",
    title: "REINFORCE on its own episodes",
    settings: &[BATCH, BASELINE, MC_RATE],
    metrics: &["return", "error"],
    start: |context| start(context, &MC_RATE, |_| Ok(Source::Own)),
};

/// The registry's entry for the sampling-error-corrected policy gradient (Hanna and Stone, 2019).
pub const SEC_ENTRY: StudyEntry = StudyEntry {
    name: "sec",
    title: "Sampling error in policy gradients",
    help: "A small batch takes some actions more often than the policy would, and REINFORCE follows that error. SEC \
           weights each step by the policy over the one that the batch appears to follow.",
    axis: "Episodes",
    has_logarithmic_axis: true,
    domains: &[
        (
            "gridworld",
            "policy=uniform&mc.rate=0.03&sec.rate=0.1&episodes=10,20,50,100,200,500,1000&trials=100",
        ),
        ("cartpole", "mc.rate=0.003&sec.rate=0.003&episodes=10,20,50,100,200,500&trials=30"),
    ],
    has_policy: true,
    methods: &[
        MONTE_CARLO,
        Method {
            name: "sec",
            title: "The same, with the sampling error corrected",
            settings: &[BATCH, BASELINE, SEC_RATE],
            start: |context| start(context, &SEC_RATE, |_| Ok(Source::Corrected)),
            ..MONTE_CARLO
        },
    ],
    metrics: METRICS,
    cost: |from, to| Cost { work: (to - from) as f64 + 30.0, kept: to },
};

/// The registry's entry for policy improvement after behaviour policy search (Hanna and Stone, 2018).
pub const IMPROVE_ENTRY: StudyEntry = StudyEntry {
    name: "bpg-improve",
    title: "Learning from a searched policy",
    help: "BPG first searches for a behaviour policy that suits the starting policy. REINFORCE then learns from that one \
           alone, by importance sampling. The episodes of the search are not counted.",
    domains: &[
        (
            "cartpole",
            "mc.rate=0.003&frozen.rate=0.001&bpg.rate=0.001&episodes=10,20,50,100,200,500&trials=30",
        ),
        (
            "gridworld",
            "policy=uniform&mc.rate=0.03&frozen.rate=0.003&bpg.rate=0.003&episodes=10,20,50,100,200,500,1000&trials=100",
        ),
    ],
    methods: &[
        MONTE_CARLO,
        Method {
            name: "frozen",
            title: "On episodes of the starting policy",
            settings: &[BATCH, BASELINE, FROZEN_RATE],
            start: |context| {
                start(context, &FROZEN_RATE, |context| Ok(Source::Other(context.policy.clone())))
            },
            ..MONTE_CARLO
        },
        Method {
            name: "bpg",
            title: "On episodes of the searched policy",
            settings: &[
                BATCH,
                BASELINE,
                BPG_RATE,
                SEARCH,
                bpg::SETTINGS[0],
                bpg::SETTINGS[1],
                bpg::SETTINGS[2],
                bpg::SETTINGS[3],
            ],
            start: |context| start(context, &BPG_RATE, training::search),
            ..MONTE_CARLO
        },
    ],
    cost: |from, to| Cost { work: (to - from) as f64 + if from == 0 { 200.0 } else { 30.0 }, kept: to },
    ..SEC_ENTRY
};
