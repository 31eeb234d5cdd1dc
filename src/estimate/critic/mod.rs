//! Critics: models of π's values that are fitted to some episodes, and then give an opinion of others' steps.

mod neural;

use super::{Context, Dataset, Episode, Missing};
use crate::policy::Policy;

pub(super) use neural::cost;

/// A network of fewer episodes guesses wildly about others, and a critic of zero does better.
const FEWEST_FOR_NETWORK: usize = 8;

/// What a critic makes of one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Opinion {
    /// v̂(t, s).
    pub value: f64,
    /// q̂(t, s, a) − v̂(t, s), whose mean under π is exactly 0.
    pub advantage: f64,
}

/// An opinion of each step of the finished episodes. These are dealt into `folds`, and each fold's critic is fitted to
/// the others. With one fold it is fitted to that.
pub(super) fn opinions(context: &Context, dataset: &Dataset, folds: usize) -> Result<Vec<Opinion>, Missing> {
    let episodes: Vec<_> = dataset.finished().collect();
    let mut opinions = vec![Opinion::default(); episodes.last().ok_or(Missing::NoEpisode)?.steps.end];
    let network = match *context.policy {
        Policy::Neural(..) => Some(neural::Problem::new(context, dataset).map_err(|_| Missing::Overflow)?),
        Policy::Tabular(_) => None,
    };
    for fold in 0..folds.min(episodes.len()) {
        let others = episodes.iter().enumerate().filter(|(number, _)| folds == 1 || number % folds != fold);
        let training: Vec<_> = others.map(|(_, episode)| *episode).collect();
        let judged = episodes[fold..].iter().step_by(folds).flat_map(|episode| episode.steps.clone());
        match &network {
            _ if training.is_empty() => {}
            Some(_) if training.len() < FEWEST_FOR_NETWORK => {}
            Some(problem) => {
                let mut critic = problem.fit(&training);
                judged.for_each(|index| opinions[index] = critic.judge(index));
            }
            None => {
                let critic = counted(context, dataset, &training);
                judged.for_each(|index| opinions[index] = critic(index));
            }
        }
    }
    Ok(opinions)
}

/// The exact values of the count model, in which an unseen pair is worth 0.
fn counted<'a>(
    context: &'a Context,
    dataset: &'a Dataset,
    training: &[&Episode],
) -> impl Fn(usize) -> Opinion + use<'a> {
    let (Policy::Tabular(rows), Some(chances)) = (&*context.policy, context.policy.chances()) else {
        unreachable!("only a table is counted")
    };
    let table = dataset.count(rows.len(), training.iter().flat_map(|episode| episode.steps.clone())).table();
    let values = table.values(chances, context.gamma, context.horizon);
    move |index| {
        let step = dataset.step(index);
        let (state, left) = (step.observation[0] as usize, context.horizon as usize - step.t);
        let branches = table.pair(state, step.action[0] as usize).iter();
        let q: f64 = branches
            .map(|branch| branch.probability * branch.target(context.gamma, values.with(left - 1)))
            .sum();
        let value = values.with(left)[state];
        Opinion { value, advantage: q - value }
    }
}
