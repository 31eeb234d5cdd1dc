//! The maximum-likelihood model of tabular data.

use std::collections::BTreeMap;

use super::{Branch, Table, Transition};
use crate::math::Tally;

/// What has followed each state and action, pooled over time.
#[derive(Clone, Debug)]
pub struct Counts {
    starts: Vec<f64>,
    rewards: BTreeMap<(usize, usize, Option<usize>), Tally>,
}

impl Counts {
    /// No steps yet.
    pub fn new(states: usize) -> Self {
        Self { starts: vec![0.0; states], rewards: BTreeMap::new() }
    }

    /// Adds step `t` of an episode. `next` is absent if the step was terminal, which a cut at the horizon is not.
    pub fn add(&mut self, t: usize, state: usize, action: usize, reward: f64, next: Option<usize>) {
        self.starts[state] += f64::from(t == 0);
        self.rewards.entry((state, action, next)).or_default().push(reward);
    }

    /// Adds a step of a tabular domain.
    pub fn observe(&mut self, step: &Transition) {
        let next = (!step.terminated).then_some(step.next_observation[0] as usize);
        self.add(step.t as usize, step.observation[0] as usize, step.action[0] as usize, step.reward, next);
    }

    /// How many episodes have begun.
    pub fn episodes(&self) -> f64 {
        self.starts.iter().sum()
    }

    /// Each branch that has been seen, in order, with its count in place of its probability.
    pub fn seen(&self) -> Vec<Branch> {
        let counted = self.rewards.iter().map(|(&(state, action, next), rewards)| Branch {
            state,
            action,
            probability: rewards.count() as f64,
            reward: rewards.mean(),
            variance: rewards.variance(),
            next,
        });
        counted.collect()
    }

    /// The dynamics under which the counts are most likely.
    pub fn table(&self) -> Table {
        let mut branches = self.seen();
        for pair in
            branches.chunk_by_mut(|left, right| (left.state, left.action) == (right.state, right.action))
        {
            let visits: f64 = pair.iter().map(|branch| branch.probability).sum();
            pair.iter_mut().for_each(|branch| branch.probability /= visits);
        }
        let episodes = self.episodes().max(1.0);
        Table { starts: self.starts.iter().map(|count| count / episodes).collect(), branches }
    }
}
