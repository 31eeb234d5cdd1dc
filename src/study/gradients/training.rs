//! One trial of REINFORCE, and the error of its gradient. As is usual, no step's term is weighted by γᵗ.

use std::ops::Range;
use std::sync::Arc;

use super::{BASELINE, BATCH, SEARCH};
use crate::collect::bpg::BehaviourSearch;
use crate::collect::os;
use crate::env::{Branch, Table};
use crate::estimate::behaviour::{Fit, Model};
use crate::estimate::{Dataset, Estimate, Missing, Outcome};
use crate::math::{Purpose, Stream};
use crate::policy::{self, Actor, Diverged, Gradient, Learner, Policy, Rollouts, returns_to_go};
use crate::setting::Setting;
use crate::study::{Context, Trial};

/// The search's episodes are numbered from here, so that every method trains on the same streams.
const FIRST_OF_SEARCH: u64 = 1 << 32;
/// Fresh episodes that score a network, and that it never learns from.
const SCORING_EPISODES: u64 = 32;

/// Where a learner's episodes come from, and how their steps are weighted.
pub enum Source {
    /// From itself, as they are.
    Own,
    /// From itself, each step times π(a|s)/π_D(a|s).
    Corrected,
    /// From another policy, each episode times its importance ratio.
    Other(Arc<Policy>),
}

pub fn search(context: &Context) -> Result<Source, Diverged> {
    let mut search = BehaviourSearch::new(&context.collecting(&context.policy), &context.values);
    context.play(&mut search, FIRST_OF_SEARCH..FIRST_OF_SEARCH + context.values.whole(&SEARCH), |_, _| ())?;
    Ok(Source::Other(Arc::clone(search.behaviour())))
}

pub fn start(context: Context, rate: &Setting, source: fn(&Context) -> Result<Source, Diverged>) -> Trial {
    let (source, table) = (source(&context), context.task.domain.table());
    let (rate, batch) = (context.values.real(rate), context.values.whole(&BATCH));
    let (mut learner, mut played) = (Ok(Learner::new(&context.policy)), 0);
    Box::new(move |episodes| {
        let Ok(source) = &source else { return vec![Err(Missing::Diverged); 2] };
        while let Ok(learning) = &mut learner
            && played + batch <= episodes
        {
            let step = estimate(&context, learning, source, played..played + batch)
                .map(drop)
                .and_then(|()| Ok(learning.ascend(rate)?));
            played += batch;
            if let Err(missing) = step {
                learner = Err(missing);
            }
        }
        let value = learner
            .as_ref()
            .map_err(|missing| *missing)
            .and_then(|learner| value(&context, learner.actor.policy(), table.as_ref()));
        [value]
            .into_iter()
            .chain(table.as_ref().map(|table| error(&context, table, source, episodes)))
            .collect()
    })
}

fn estimate<'a>(
    context: &Context,
    learner: &'a mut Learner,
    source: &Source,
    numbers: Range<u64>,
) -> Result<&'a Gradient, Missing> {
    let acting = if let Source::Other(behaviour) = source { behaviour } else { learner.actor.policy() };
    let dataset = context.dataset(&os::ENTRY, acting, numbers)?;
    let weights = step_weights(
        &mut learner.actor,
        &dataset,
        source,
        context.task.gamma,
        context.values.whole(&BASELINE) == 1,
    )?;
    Ok(learner.estimate(
        dataset.steps().zip(weights).map(|(step, weight)| (step.observation, step.action, weight)),
    )?)
}

/// What each step's ∇ log π(a|s) is multiplied by.
pub fn step_weights(
    actor: &mut Actor,
    dataset: &Dataset,
    source: &Source,
    gamma: f64,
    has_baseline: bool,
) -> Result<Vec<f64>, Missing> {
    let to_go = dataset.finished().map(|episode| {
        returns_to_go(episode.steps.clone().map(|index| dataset.step(index).reward), gamma, 0.0)
    });
    let mut weights = policy::step_weights(&to_go.collect::<Vec<_>>(), has_baseline);
    match source {
        Source::Own => {}
        Source::Corrected => {
            let fit =
                Fit::new(actor.policy(), dataset, dataset.finished().cloned().collect(), Model::default())?;
            weights
                .iter_mut()
                .zip(fit.log_ratios)
                .for_each(|(weight, log_ratio)| *weight *= libm::exp(log_ratio));
        }
        Source::Other(behaviour) => {
            let mut behaviour = Actor::new(behaviour);
            for episode in dataset.finished() {
                let mut log_weight = 0.0;
                for step in episode.steps.clone().map(|index| dataset.step(index)) {
                    log_weight += actor.at(step.observation)?.log_probability(step.action)
                        - behaviour.at(step.observation)?.log_probability(step.action);
                }
                let ratio = libm::exp(log_weight);
                weights[episode.steps.clone()].iter_mut().for_each(|weight| *weight *= ratio);
            }
        }
    }
    Ok(weights)
}

fn value(context: &Context, policy: &Arc<Policy>, table: Option<&Table>) -> Outcome {
    if let Some((table, chance)) = table.zip(policy.chances()) {
        return Estimate::of(table.value(chance, context.task.gamma, context.task.horizon));
    }
    let stream = |episode| Stream::new(context.seed, context.trial, episode, Purpose::Truth);
    Estimate::of(Rollouts::play_count(&context.task, policy, SCORING_EPISODES, stream)?.returns.mean())
}

fn error(context: &Context, table: &Table, source: &Source, episodes: u64) -> Outcome {
    let (exact, mut learner) = (
        exact_gradient(table, &context.policy, context.task.gamma, context.task.horizon),
        Learner::new(&context.policy),
    );
    let estimated = estimate(context, &mut learner, source, 0..episodes)?;
    Estimate::of(
        estimated
            .numbers()
            .zip(exact)
            .map(|(estimated, exact)| (estimated - exact) * (estimated - exact))
            .sum(),
    )
}

/// Σₜ Σₛ Pr(Sₜ = s)·π(a|s)·(qₜ(s, a) − vₜ(s)), for each logit of a tabular policy.
pub fn exact_gradient(table: &Table, policy: &Policy, gamma: f64, horizon: u32) -> Vec<f64> {
    let chance = policy.chances().expect("a table's policy is one");
    let (values, mut gradient) = (table.values(chance, gamma, horizon), vec![0.0; policy.parameter_count()]);
    let actions = gradient.len() / table.starts.len();
    for (present, left) in table.presence(chance, horizon).zip((0..horizon as usize).rev()) {
        for branch @ &Branch { state, action, probability, .. } in &table.branches {
            let advantage = branch.target(gamma, values.with(left)) - values.with(left + 1)[state];
            gradient[state * actions + action] +=
                present[state] * chance(state, action) * probability * advantage;
        }
    }
    gradient
}
