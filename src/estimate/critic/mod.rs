//! Critics: models of π's values that are fitted to some episodes, and then give an opinion of others' steps.

mod neural;

use super::{Context, Dataset, Episode, Missing, Step};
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

impl Opinion {
    /// δ = r + γ·v̂(s′) − q̂(s, a), given the opinions from this step on.
    pub fn error(opinions: &[Self], step: &Step, gamma: f64) -> f64 {
        let later = if step.finishes { 0.0 } else { opinions[1].value };
        step.reward + gamma * later - opinions[0].value - opinions[0].advantage
    }
}

/// Which episodes a critic is fitted to, and which it judges.
#[derive(Clone, Copy)]
pub(super) enum Split<'a> {
    /// All, and all.
    None,
    /// The odd ones and the even ones, and then the reverse.
    Crossed,
    /// For each of these counts: so many from the start, and those from there to the next count.
    After(&'a [usize]),
}

impl Split<'_> {
    fn of<'a>(self, episodes: &[&'a Episode]) -> Vec<[Vec<&'a Episode>; 2]> {
        let alternate = |first| episodes.iter().copied().skip(first).step_by(2).collect();
        match self {
            Self::None => vec![[episodes.to_vec(), episodes.to_vec()]],
            Self::Crossed => vec![[alternate(1), alternate(0)], [alternate(0), alternate(1)]],
            Self::After(counts) => {
                let ends: Vec<_> = counts
                    .iter()
                    .copied()
                    .filter(|&count| count < episodes.len())
                    .chain([episodes.len()])
                    .collect();
                ends.windows(2)
                    .map(|ends| [episodes[..ends[0]].to_vec(), episodes[ends[0]..ends[1]].to_vec()])
                    .collect()
            }
        }
    }
}

/// An opinion of each step of the finished episodes. It is 0 where no critic judges.
pub(super) fn opinions(context: &Context, dataset: &Dataset, split: Split) -> Result<Vec<Opinion>, Missing> {
    let episodes: Vec<_> = dataset.finished().collect();
    let mut opinions = vec![Opinion::default(); episodes.last().ok_or(Missing::NoEpisode)?.steps.end];
    let network = match *context.policy {
        Policy::Neural(..) => Some(neural::Problem::new(context, dataset).map_err(|_| Missing::Overflow)?),
        Policy::Tabular(_) => None,
    };
    for [training, judged] in split.of(&episodes) {
        let judged = judged.iter().flat_map(|episode| episode.steps.clone());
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
        let q = table.action_value(state, step.action[0] as usize, context.gamma, values.with(left - 1));
        let value = values.with(left)[state];
        Opinion { value, advantage: q - value }
    }
}
