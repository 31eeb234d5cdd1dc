//! Grounded simulation learning with grounded action transformation (Hanna and Stone, 2017).
//!
//! The real system is a second simulator, with other physics. A learner reaches it only through counted episodes.

mod control;
mod grounding;
mod learning;
mod world;

pub use grounding::{Altered, Transformer};
pub use learning::{Round, rounds};

use super::{Cost, Method, Metric, StudyEntry};
use crate::setting::{Applies, Kind, Setting};
use learning::Simulator;

const INERTIA: Setting = Setting::new(
    "real.inertia",
    "Real inertia",
    Kind::Real(0.0, 1.0),
    "The share of a real joint's motion that carries on. The simulator's is 0.",
)
.applies(Applies::ToDomain("arm"))
.default("0.7");
const GAIN: Setting = Setting::new(
    "real.gain",
    "Real gain",
    Kind::Real(0.01, 2.0),
    "How hard a real joint chases its action. The simulator's is 0.9.",
)
.applies(Applies::ToDomain("arm"))
.default("0.2");
const POWER: Setting = Setting::new(
    "real.power",
    "Real power",
    Kind::Real(0.1, 1.0),
    "The real engine's power, as a share of the simulator's.",
)
.applies(Applies::ToDomain("mountaincar"))
.default("0.6");
const ALPHA: Setting = Setting::new(
    "gat.alpha",
    "Grounding α",
    Kind::Real(0.0, 1.0),
    "How much of the transformed action the simulator takes. 0 is the raw simulator.",
)
.sweep()
.default("1");
const NOISE: Setting = Setting::new(
    "noise.std",
    "Action noise",
    Kind::Real(0.0, 10.0),
    "The deviation of the noise that NOISE adds to each simulated action.",
)
.sweep()
.default("2")
.by_domain(&[("arm", "0.03")]);
const POPULATION: Setting = Setting::new(
    "real.population",
    "Population of REAL",
    Kind::Whole(2, 100),
    "Real episodes in one generation of REAL's search.",
)
.sweep()
.default("30")
.by_domain(&[("arm", "10")]);
const SPREAD: Setting = Setting::new(
    "real.spread",
    "Spread of REAL",
    Kind::Real(0.001, 100.0),
    "How widely REAL's search begins.",
)
.sweep()
.default("3")
.by_domain(&[("arm", "0.2")]);

const UNGROUNDED: Method = Method {
    name: "ungrounded",
    title: "Learns in the raw simulator",
    settings: &[INERTIA, GAIN, POWER],
    metrics: &["return"],
    start: |context| learning::in_simulation(context, |_| Simulator::Raw),
};

/// The method that grounds.
pub const GROUNDED: Method = Method {
    name: "gat",
    title: "Learns in the grounded simulator",
    settings: &[INERTIA, GAIN, POWER, ALPHA],
    start: |context| learning::in_simulation(context, |values| Simulator::Grounded(values.real(&ALPHA))),
    ..UNGROUNDED
};

/// The registry's entry.
pub const ENTRY: StudyEntry = StudyEntry {
    name: "gat",
    title: "From a simulator to the real system",
    help: "A controller that is learnt in a simulator does worse on the real system. Here “real” is a second simulator with \
           other physics. Every 15 real episodes, GAT changes the actions that the simulator takes until it moves as the \
           real system did, and then learns again.",
    axis: "Real episodes",
    has_logarithmic_axis: false,
    domains: &[
        ("arm", "episodes=1,15,30,45,60&trials=30"),
        ("mountaincar", "gamma=1&episodes=1,15,30,45,60&trials=30"),
    ],
    has_policy: false,
    methods: &[
        UNGROUNDED,
        Method {
            name: "noise",
            title: "Learns in the simulator, with noisy actions",
            settings: &[INERTIA, GAIN, POWER, NOISE],
            start: |context| learning::in_simulation(context, |values| Simulator::Noisy(values.real(&NOISE))),
            ..UNGROUNDED
        },
        GROUNDED,
        Method {
            name: "real",
            title: "Learns from the real episodes alone",
            settings: &[INERTIA, GAIN, POWER, POPULATION, SPREAD],
            start: learning::for_real,
            ..UNGROUNDED
        },
        Method {
            name: "ideal",
            title: "Learns on the real system without limit",
            start: learning::ideal,
            ..UNGROUNDED
        },
    ],
    metrics: &[Metric::new("return", "Real return", "of the controller so far, with 95% bands")],
    cost: |from, to| Cost { work: (to - from) as f64 + if from == 0 { 60.0 } else { 1.0 }, kept: to },
};
