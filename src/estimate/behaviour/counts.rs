//! π_D(a|x) = count(x, a)/count(x), where x is a state with the steps before it, which are fewer near the start.

use std::collections::BTreeMap;

use super::steps;
use crate::estimate::{Dataset, Episode};
use crate::policy::Categorical;

pub fn log_ratios(rows: &[Categorical], dataset: &Dataset, episodes: &[Episode], history: usize) -> Vec<f64> {
    let pairs: Vec<_> =
        dataset.steps().flat_map(|step| [step.observation[0] as u32, step.action[0] as u32]).collect();
    let (mut states, mut contexts) = (Vec::from_iter(0..rows.len()), BTreeMap::new());
    let mut number = |index: usize, t: usize| match history {
        0 => pairs[2 * index] as usize,
        _ => *contexts.entry(&pairs[2 * (index - t.min(history))..=2 * index]).or_insert_with(|| {
            states.push(pairs[2 * index] as usize);
            states.len() - 1
        }),
    };
    let (actions, mut cells) = (rows[0].probabilities().len(), vec![0; dataset.len()]);
    for (t, index) in episodes.iter().flat_map(|episode| episode.steps.clone().enumerate()) {
        cells[index] = number(index, t) * actions + pairs[2 * index + 1] as usize;
    }

    let mut table = vec![0.0; states.len() * actions];
    steps(episodes).for_each(|index| table[cells[index]] += 1.0);
    for (&state, counts) in states.iter().zip(table.chunks_mut(actions)) {
        let visits: f64 = counts.iter().sum();
        for (action, count) in counts.iter_mut().enumerate().filter(|(_, count)| **count > 0.0) {
            *count = rows[state].log_probability(action) - libm::log(*count / visits);
        }
    }
    cells.into_iter().map(|cell| table[cell]).collect()
}
