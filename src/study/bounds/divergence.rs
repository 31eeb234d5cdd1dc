//! How far a model's episodes are from the real ones.

use crate::env::{Branch, Counts, Table};

/// A model that knows the rewards and which states can follow, and adds one to each count of those. A model that
/// ruled out something possible would be infinitely far off.
pub fn smoothed(table: &Table, counts: &Counts) -> Table {
    let seen = Table { starts: Vec::new(), branches: counts.seen() };
    let of_pair = |pair: &[Branch]| {
        let mut possible: Vec<_> = pair.iter().copied().filter(|branch| branch.probability > 0.0).collect();
        possible.sort_by_key(|branch| branch.next);
        possible.dedup_by_key(|branch| branch.next);
        possible.iter_mut().for_each(|branch| branch.probability = 1.0 + chance(&seen, branch));
        let total: f64 = possible.iter().map(|branch| branch.probability).sum();
        possible.into_iter().map(move |branch| Branch { probability: branch.probability / total, ..branch })
    };
    Table { starts: table.starts.clone(), branches: table.pairs().flat_map(of_pair).collect() }
}

/// KL(p‖p̂), where those are the chances of a policy's episodes in `table` and in `model`.
pub fn divergence(table: &Table, model: &Table, policy: impl Fn(usize, usize) -> f64, horizon: u32) -> f64 {
    let mut of_step = vec![0.0; table.starts.len()];
    for branch in table.branches.iter().filter(|branch| branch.probability > 0.0) {
        of_step[branch.state] += policy(branch.state, branch.action)
            * branch.probability
            * libm::log(chance(table, branch) / chance(model, branch));
    }
    table.presence(&policy, horizon).map(|present| crate::math::dot(&present, &of_step)).sum::<f64>().max(0.0)
}

/// The chance in `table` that a branch's pair leads to its next state.
fn chance(table: &Table, branch: &Branch) -> f64 {
    table
        .pair(branch.state, branch.action)
        .iter()
        .filter(|other| other.next == branch.next)
        .map(|other| other.probability)
        .sum()
}
