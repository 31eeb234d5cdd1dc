//! The maximum-likelihood model of tabular data.

use std::collections::BTreeMap;

use super::Dataset;
use crate::env::{Branch, Table};

/// Counts are pooled over time, and include the unfinished episode. A cut at the horizon is no termination.
pub(super) fn table(dataset: &Dataset, states: usize) -> Table {
    let mut starts = vec![0.0; states];
    dataset.starts().for_each(|start| starts[start.observation[0] as usize] += 1.0);
    starts.iter_mut().for_each(|start| *start /= dataset.starts().len() as f64);

    let mut seen = BTreeMap::<_, (f64, f64)>::new();
    for step in dataset.steps() {
        let next = (!step.terminated).then_some(step.next_observation[0] as usize);
        let (count, rewards) =
            seen.entry((step.observation[0] as usize, step.action[0] as usize, next)).or_default();
        (*count, *rewards) = (*count + 1.0, *rewards + step.reward);
    }
    let counted = seen.into_iter().map(|((state, action, next), (count, rewards))| Branch {
        state,
        action,
        probability: count,
        reward: rewards / count,
        next,
    });
    let mut branches: Vec<_> = counted.collect();
    for pair in branches.chunk_by_mut(|left, right| (left.state, left.action) == (right.state, right.action))
    {
        let visits: f64 = pair.iter().map(|branch| branch.probability).sum();
        pair.iter_mut().for_each(|branch| branch.probability /= visits);
    }
    Table { starts, branches }
}
