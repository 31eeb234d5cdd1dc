//! REINFORCE (Williams, 1992), stopped early: the policies to evaluate should be far from converged.

use std::sync::Arc;

use super::{
    DeviationFunction, Diverged, Head, Learner, MeanFunction, Policy, Rollouts, play_episode, returns_to_go,
    step_weights,
};
use crate::env::{Space, Task, Walker};
use crate::math::{Network, Purpose, Standardiser, Stream, Tally};

/// Episodes in one update.
pub const BATCH: u64 = 16;
/// The widths of a network's hidden ReLU layers.
pub const HIDDEN: [usize; 2] = [64, 64];
const STANDARDISING_EPISODES: u64 = 100;
/// Fresh rollouts that must average the target before training stops.
pub const CHECK_EPISODES: u64 = 2000;
const MAX_UPDATES: u64 = 20_000;

/// How to train one policy.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The step size: of Adam for a network, and of plain gradient ascent for a table.
    pub learning_rate: f64,
    /// Training stops once fresh rollouts show this value.
    pub target: f64,
    /// For training alone, an episode's last reward gains this times the furthest first coordinate reached.
    pub reach_bonus: f64,
}

/// Why training gave no policy.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// The weights overflowed.
    #[error("training diverged: {0}")]
    Diverged(#[from] Diverged),
    /// The target was out of reach.
    #[error("the value did not reach its target in {MAX_UPDATES} updates")]
    Stalled,
}

/// Trains a policy, and returns it with the number of updates that it took.
pub fn reinforce(task: &Task, recipe: &Recipe, seed: u64) -> Result<(Arc<Policy>, u64), TrainError> {
    let stream = |update, episode| Stream::new(seed, update, episode, Purpose::Training);
    let mut learner = Learner::new(&Arc::new(untrained(task, &mut stream(0, 0))));
    let mut walker = Walker::new(task, stream(0, 0));

    for update in 1..=MAX_UPDATES {
        let mut batch = vec![Vec::new(); BATCH as usize];
        for (episode, steps) in (0..).zip(&mut batch) {
            walker.restart(stream(update, episode));
            play_episode(&mut walker, &mut learner.actor, |step| steps.push(step.clone()))?;
        }
        let to_go: Vec<_> = batch
            .iter()
            .map(|steps| {
                let furthest = steps.iter().map(|step| step.next_observation[0]).fold(f64::MIN, f64::max);
                returns_to_go(steps.iter().map(|step| step.reward), task.gamma, recipe.reach_bonus * furthest)
            })
            .collect();
        let steps = batch.iter().flatten().zip(step_weights(&to_go, true));
        learner.estimate(steps.map(|(step, weight)| (&step.observation[..], &step.action[..], weight)))?;
        learner.ascend(recipe.learning_rate)?;

        let returns: Tally =
            batch.iter().flat_map(|steps| steps.last()).map(|last| last.return_so_far).collect();
        if returns.mean() >= recipe.target {
            let check = Rollouts::play_count(task, learner.actor.policy(), CHECK_EPISODES, |episode| {
                stream(update, BATCH + episode)
            })?;
            if check.returns.mean() >= recipe.target {
                return Ok((Arc::clone(learner.actor.policy()), update));
            }
        }
    }
    Err(TrainError::Stalled)
}

fn untrained(task: &Task, stream: &mut Stream) -> Policy {
    let spaces = task.domain.spaces();
    let (outputs, head) = match (spaces.observations, spaces.actions) {
        (Space::Discrete(states), Space::Discrete(actions)) => return Policy::uniform(states, actions),
        (_, Space::Discrete(actions)) => (actions, Head::Softmax),
        (_, Space::Continuous(width)) => {
            (2 * width, Head::Gaussian { mean: MeanFunction::Tanh, std: DeviationFunction::Softplus })
        }
    };
    let standardiser = standardise_by_random_play(task, stream);
    Policy::Neural(Network::random(standardiser, &[HIDDEN[0], HIDDEN[1], outputs], stream), head)
}

/// MountainCar's velocity is a hundredth of its position, and training fails unless they are put on one scale.
fn standardise_by_random_play(task: &Task, stream: &mut Stream) -> Standardiser {
    let spaces = task.domain.spaces();
    let mut columns = vec![Tally::default(); spaces.observations.width()];
    for _ in 0..STANDARDISING_EPISODES {
        let mut walker = Walker::new(task, stream.fork());
        while !walker.last().ends_episode() {
            let Ok(()) = walker.step::<_, std::convert::Infallible>(|observation, action, noise| {
                columns.iter_mut().zip(observation).for_each(|(column, &value)| column.push(value));
                action.fill_with(|| match spaces.actions {
                    Space::Discrete(count) => noise.index(count) as f64,
                    Space::Continuous(_) => noise.between(-1.0, 1.0),
                });
                Ok(())
            });
        }
    }
    Standardiser::fitted(&columns)
}
