//! Batch TD(0), with and without a correction for sampling error (Pavse, Durugkar, Hanna and Stone, 2020).
//!
//! With y = r + γ·V(s′) and ρ̂ = π(a|s)/π_D(a|s), each sweep adds to V(s) the mean over its steps of y − V(s) for TD,
//! ρ̂·y − V(s) for PSEC, or ρ̂·(y − V(s)) for PSEC's other form. A cut at the horizon bootstraps like any other step.

use super::{Context, Cost, Method, Metric, StudyEntry, Trial};
use crate::collect::os;
use crate::env::{Branch, Counts, Table};
use crate::estimate::{Estimate, Missing};
use crate::math::{Factored, Tally};

const SETTLED: f64 = 1e-10;
const MOST_SWEEPS: usize = 100_000;

/// The registry's entry.
pub const ENTRY: StudyEntry = StudyEntry {
    name: "psec",
    title: "Sampling error in batch TD",
    help: "Batch TD(0) learns the values of the policy that its data appears to follow, which is not π. PSEC weights each \
           step by π over that policy. Both are scored against π’s exact values with no horizon.",
    axis: "Episodes in the batch",
    has_logarithmic_axis: true,
    domains: &[
        (
            "gridworld",
            "policy=uniform&gridworld.goal=100&gridworld.wall=cell&episodes=4,8,16,32,64,128,256&trials=200",
        ),
        ("singlepath", "episodes=16,32,64,128,256&trials=200"),
    ],
    has_policy: true,
    methods: &[
        method("td", "Plain batch TD(0)", |context| start(context, Form::Plain)),
        method("psec", "Weights the target", |context| start(context, Form::Estimate)),
        method("psec-error", "Weights the whole error", |context| start(context, Form::Error)),
    ],
    metrics: &[Metric::error("Error of the values", "mean squared over the states, with 95% bands")],
    cost: |from, to| Cost { work: (to - from) as f64 + 100.0, kept: 0 },
};

const fn method(name: &'static str, title: &'static str, start: fn(Context) -> Trial) -> Method {
    Method { name, title, settings: &[], metrics: &["error"], start }
}

/// What ρ̂ multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Nothing.
    Plain,
    /// The target.
    Estimate,
    /// The target less the present value.
    Error,
}

fn start(context: Context, form: Form) -> Trial {
    let table = context.task.domain.table().expect("the entry's domains are tables");
    let (mut counts, mut played) = (Counts::new(table.starts.len()), 0);
    Box::new(move |episodes| {
        let (chance, gamma) =
            (context.policy.chances().expect("a table's policy is one"), context.task.gamma);
        let mut collector = (os::ENTRY.build)(&context.collecting(&context.policy), &context.values);
        let numbers = std::mem::replace(&mut played, episodes)..episodes;
        let learnt = context
            .play(&mut *collector, numbers, |step, _| counts.observe(step))
            .map_err(Missing::from)
            .and_then(|()| learn(&counts.seen(), table.starts.len(), chance, gamma, form));
        let exact = solve(&table, chance, gamma);
        vec![learnt.and_then(|values| {
            let states = table
                .branches
                .chunk_by(|left, right| left.state == right.state)
                .map(|branches| branches[0].state);
            Estimate::of(
                states
                    .map(|state| values[state] - exact[state])
                    .map(|error| error * error)
                    .collect::<Tally>()
                    .mean(),
            )
        })]
    })
}

/// Sweeps a batch, given as its counted branches, until no value moves.
pub fn learn(
    seen: &[Branch],
    states: usize,
    chance: impl Fn(usize, usize) -> f64,
    gamma: f64,
    form: Form,
) -> Result<Vec<f64>, Missing> {
    let count = |branches: &[Branch]| branches.iter().map(|branch| branch.probability).sum::<f64>();
    let mut weighted = Vec::new();
    for of_state in seen.chunk_by(|left, right| left.state == right.state) {
        for pair in of_state.chunk_by(|left, right| left.action == right.action) {
            let empirical = count(pair) / count(of_state);
            let ratio =
                if form == Form::Plain { 1.0 } else { chance(pair[0].state, pair[0].action) / empirical };
            weighted.extend(pair.iter().map(|branch| (branch, branch.probability / count(of_state), ratio)));
        }
    }
    let (mut values, mut changes) = (vec![0.0; states], vec![0.0; states]);
    for _ in 0..MOST_SWEEPS {
        changes.fill(0.0);
        for &(branch, share, ratio) in &weighted {
            let present = values[branch.state] * if form == Form::Error { ratio } else { 1.0 };
            changes[branch.state] += share * (ratio * branch.target(gamma, &values) - present);
        }
        values.iter_mut().zip(&changes).for_each(|(value, change)| *value += change);
        if changes.iter().all(|change| change.abs() < SETTLED) {
            return Ok(values);
        }
    }
    Err(Missing::Unsettled)
}

/// A policy's values with no horizon: the solution of V = r + γ·P·V. They overflow if its episodes need never end.
pub fn solve(table: &Table, chance: impl Fn(usize, usize) -> f64, gamma: f64) -> Vec<f64> {
    let states = table.starts.len();
    let (mut matrix, mut rewards) = (vec![0.0; states * states], vec![0.0; states]);
    for branch in &table.branches {
        let probability = chance(branch.state, branch.action) * branch.probability;
        rewards[branch.state] += probability * branch.reward;
        branch.next.inspect(|next| matrix[branch.state * states + next] -= gamma * probability);
    }
    Factored::new(&matrix, 1.0).solve(&rewards)
}
