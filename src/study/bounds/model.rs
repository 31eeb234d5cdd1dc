//! A count model that can be refitted to thousands of resamples.
//!
//! By Jiang's rule, a pair that was never seen stays put and pays the lowest reward seen. Where one of the model's
//! states stands for many, π there is its mean over the data.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::bootstrap::{Lanes, Statistic, WIDTH, add};
use crate::env::mountaincar::{DISCRETE_GOAL, ROAD, TOP_SPEED};
use crate::env::{Branch, Counts, Space, Table, Task};
use crate::estimate::Dataset;
use crate::estimate::critic::Opinion;
use crate::policy::{Actor, Diverged, Policy};

/// Along each of MountainCar's two coordinates.
const BINS: usize = 20;

/// What a model can express.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Any chances of the next states.
    Full,
    /// No chance at all: a pair always has the outcome that the data shows most often.
    Deterministic,
}

/// A table's state, or the car's bin of position and velocity.
fn bin(observation: &[f64]) -> usize {
    let [position, velocity] = *observation else { return observation[0] as usize };
    // A car at rest shares a bin with those that π treats alike.
    let along = |value: f64, low: f64, high: f64| {
        (((value - low) / (high - low) * BINS as f64).ceil() as usize).clamp(1, BINS) - 1
    };
    along(position, ROAD.0, DISCRETE_GOAL) * BINS + along(velocity, -TOP_SPEED, TOP_SPEED)
}

/// What all resamples' models have in common.
pub struct Model {
    gamma: f64,
    horizon: u32,
    actions: usize,
    lowest_reward: f64,
    /// π, state by state.
    chances: Vec<f64>,
    counts: Counts,
    /// For each pair and next state that was seen: the pair, and its move unless it ends the episode.
    branches: Vec<(usize, Option<usize>)>,
    /// From a state and to one. The first of them stay in each state.
    moves: Vec<(usize, usize)>,
    /// Each step's branch and reward.
    steps: Vec<(usize, f64)>,
    episodes: Vec<Range<usize>>,
}

/// The place of `key` among those that have come so far.
fn place<K: Ord>(places: &mut BTreeMap<K, usize>, key: K) -> usize {
    let count = places.len();
    *places.entry(key).or_insert(count)
}

fn in_order<K>(places: BTreeMap<K, usize>) -> Vec<K> {
    let mut keys = Vec::from_iter(places);
    keys.sort_by_key(|(_, place)| *place);
    keys.into_iter().map(|(key, _)| key).collect()
}

fn chances<'a>(actor: &'a mut Actor, observation: &[f64]) -> Result<&'a [f64], Diverged> {
    Ok(actor.at(observation)?.probabilities().expect("the study's actions are discrete"))
}

impl Model {
    /// Counts the finished episodes of GridWorld or of discrete MountainCar.
    pub fn new(task: &Task, policy: &Arc<Policy>, data: &Dataset, class: Class) -> Result<Self, Diverged> {
        let Space::Discrete(actions) = policy.spaces().actions else {
            unreachable!("the study's actions are discrete")
        };
        let mut states = BTreeMap::new();
        let mut state = |observation| place(&mut states, bin(observation));
        let seen: Vec<_> = data
            .steps()
            .map(|step| (state(step.observation), (!step.terminated).then(|| state(step.next_observation))))
            .collect();

        let mut all = Counts::new(states.len());
        data.steps().zip(&seen).for_each(|(step, &(state, next))| {
            all.add(step.t, state, step.action[0] as usize, step.reward, next)
        });
        let all = all.table();

        let mut moves: BTreeMap<_, _> = (0..states.len()).map(|state| ((state, state), state)).collect();
        let (mut counts, mut actor) = (Counts::new(states.len()), Actor::new(policy));
        let (mut sums, mut branches, mut steps) =
            (vec![f64::MIN_POSITIVE; states.len() * actions], BTreeMap::new(), Vec::new());
        for (step, (state, next)) in data.steps().zip(seen) {
            let action = step.action[0] as usize;
            sums[state * actions..]
                .iter_mut()
                .zip(chances(&mut actor, step.observation)?)
                .for_each(|(sum, chance)| *sum += chance);
            let usual = all
                .pair(state, action)
                .iter()
                .max_by(|left, right| left.probability.total_cmp(&right.probability));
            let (reward, next) = usual
                .filter(|_| class == Class::Deterministic)
                .map_or((step.reward, next), |usual| (usual.reward, usual.next));
            counts.add(step.t, state, action, reward, next);
            let moved = next.map(|next| place(&mut moves, (state, next)));
            steps.push((place(&mut branches, (state * actions + action, moved)), reward));
        }
        Ok(Self {
            gamma: task.gamma,
            horizon: task.horizon,
            actions,
            lowest_reward: data.steps().map(|step| step.reward).fold(f64::MAX, f64::min),
            chances: sums
                .chunks(actions)
                .flat_map(|sums| sums.iter().map(|sum| sum / sums.iter().sum::<f64>()))
                .collect(),
            counts,
            branches: in_order(branches),
            moves: in_order(moves),
            steps,
            episodes: data.finished().map(|episode| episode.steps.clone()).collect(),
        })
    }

    /// What the model of all the episodes makes of each of their steps.
    pub fn opinions(&self, policy: &Arc<Policy>, data: &Dataset) -> Result<Vec<Opinion>, Diverged> {
        let counted = self.counts.table();
        let of_pair = |pair: usize| match (pair / self.actions, pair % self.actions) {
            (state, action) if counted.pair(state, action).is_empty() => {
                vec![Branch {
                    state,
                    action,
                    probability: 1.0,
                    reward: self.lowest_reward,
                    variance: 0.0,
                    next: Some(state),
                }]
            }
            (state, action) => counted.pair(state, action).to_vec(),
        };
        let pairs: Vec<_> = (0..self.chances.len()).map(of_pair).collect();
        let table = Table { starts: counted.starts, branches: pairs.concat() };
        let values = table.values(
            |state, action| self.chances[state * self.actions + action],
            self.gamma,
            self.horizon,
        );
        let mut actor = Actor::new(policy);
        let opinions = data.steps().zip(&self.steps).map(|(step, &(branch, _))| {
            let (pair, later) = (self.branches[branch].0, values.with(self.horizon as usize - step.t - 1));
            let q = |pair: usize| {
                pairs[pair]
                    .iter()
                    .map(|branch| branch.probability * branch.target(self.gamma, later))
                    .sum::<f64>()
            };
            let value: f64 = chances(&mut actor, step.observation)?
                .iter()
                .zip(pair - pair % self.actions..)
                .map(|(chance, pair)| chance * q(pair))
                .sum();
            Ok(Opinion { value, advantage: q(pair) - value })
        });
        opinions.collect()
    }
}

impl Statistic for Model {
    /// π's value in each resample's model, by backward induction.
    fn of(&self, counts: &[Lanes]) -> Lanes {
        let zeros = |length| vec![[0.0; WIDTH]; length];
        let states = self.chances.len() / self.actions;
        let (mut taken, mut paid, mut starts) =
            (zeros(self.branches.len()), zeros(self.branches.len()), zeros(states));
        for (steps, counts) in self.episodes.iter().zip(counts) {
            add(&mut starts[self.branches[self.steps[steps.start].0].0 / self.actions], 1.0, counts);
            for &(branch, reward) in &self.steps[steps.clone()] {
                add(&mut taken[branch], 1.0, counts);
                add(&mut paid[branch], reward, counts);
            }
        }
        let mut visits = zeros(self.chances.len());
        self.branches.iter().zip(&taken).for_each(|(&(pair, _), taken)| add(&mut visits[pair], 1.0, taken));

        let (mut rewards, mut moving) = (zeros(states), zeros(self.moves.len()));
        for (pair, (visits, &chance)) in visits.iter().zip(&self.chances).enumerate() {
            let unseen = visits.map(|visits| f64::from(visits == 0.0));
            add(&mut rewards[pair / self.actions], chance * self.lowest_reward, &unseen);
            add(&mut moving[pair / self.actions], chance * self.gamma, &unseen);
        }
        for ((&(pair, moved), taken), paid) in self.branches.iter().zip(&taken).zip(&paid) {
            let mean = |sums: &Lanes| std::array::from_fn(|lane| sums[lane] / visits[pair][lane].max(1.0));
            add(&mut rewards[pair / self.actions], self.chances[pair], &mean(paid));
            moved.inspect(|&moved| add(&mut moving[moved], self.chances[pair] * self.gamma, &mean(taken)));
        }

        let (mut values, mut later) = (zeros(states), zeros(states));
        for _ in 0..self.horizon {
            std::mem::swap(&mut values, &mut later);
            values.copy_from_slice(&rewards);
            for (&(from, to), chances) in self.moves.iter().zip(&moving) {
                let (value, later) = (values[from], later[to]);
                values[from] = std::array::from_fn(|lane| value[lane] + chances[lane] * later[lane]);
            }
        }
        let total = |lane: usize| starts.iter().map(|starts| starts[lane]).sum::<f64>();
        std::array::from_fn(|lane| {
            starts.iter().zip(&values).map(|(starts, values)| starts[lane] * values[lane]).sum::<f64>()
                / total(lane)
        })
    }
}
