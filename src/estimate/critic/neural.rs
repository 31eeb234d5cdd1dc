//! A critic for continuous states: one network of (s, t) gives v̂, and the advantage's coefficients in a basis of the
//! action that averages to 0 under π.
//!
//! Each round trains it on λ-returns from which its own advantages have been taken out. Those carry much less noise
//! than the returns do, so the critic and its targets improve together.

use super::Opinion;
use crate::estimate::{Context, Dataset, Episode};
use crate::math::{Purpose, Stream, Tally, Trainer};
use crate::policy::{Actor, Diverged};

const HIDDEN: [usize; 3] = [48, 32, 32];
/// Of the polynomials of a continuous action. Domains clip actions, which a parabola follows badly.
const DEGREE: usize = 4;
const ROUNDS: usize = 48;
/// Where Adam's rate starts in the first round, and in the last.
const LEARNING_RATES: [f64; 2] = [9e-3, 2.5e-3];
/// λ for the targets of q̂ and of the advantage. Both start at 1, and halve their distance to these in each round.
const LAMBDAS: [f64; 2] = [0.85, 0.3];
/// Advantages are small beside values, and are all that corrects an on-policy episode. Their outputs count this much,
/// and their errors this much.
const ADVANTAGE: (f64, f64) = (0.5, 1.5);
/// The deviation of an episode's shift in time, as a share of the horizon.
const SHIFT: f64 = 0.12;
const LEAST_EMPHASIS: f64 = 0.05;

/// Training examples for a fit to so many steps of two actions. With more, or continuous ones, there are twice as many.
fn examples(steps: f64) -> f64 {
    (32.0 * steps).min(2500.0 * steps.sqrt())
}

/// The cost of fitting critics to so many steps, counted in plain steps of a policy.
pub fn cost(steps: f64, folds: usize) -> f64 {
    let training = steps * (folds.max(2) - 1) as f64 / folds as f64;
    5.0 * folds as f64 * examples(training) + 2.0 * steps
}

/// What every fold's critic reads.
pub struct Problem<'a> {
    context: &'a Context,
    dataset: &'a Dataset,
    time_left: Vec<f64>,
    /// For each t, the factor on the network's targets. Errors at late steps count for little in a return.
    emphasis: Vec<f64>,
    /// For each step, the basis at its action.
    basis: Vec<f32>,
    terms: usize,
}

/// Examples to train on.
#[derive(Default)]
struct Batch {
    inputs: Vec<f64>,
    /// The step's index, and the scaled targets of q̂ and of the advantage.
    targets: Vec<(usize, [f64; 2])>,
}

pub struct Critic<'a> {
    problem: &'a Problem<'a>,
    trainer: Trainer,
    centre: f64,
    scale: f64,
    input: Vec<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(context: &'a Context, dataset: &'a Dataset) -> Result<Self, Diverged> {
        let (mut actor, mut basis) = (Actor::new(&context.policy), Vec::new());
        for step in dataset.steps() {
            actor.at(step.observation)?.push_centred_basis(step.action, DEGREE, &mut basis);
        }
        let (powers, time_left) = context.clock();
        let emphasis = powers.iter().map(|power| power.sqrt().max(LEAST_EMPHASIS)).collect();
        Ok(Self { context, dataset, time_left, emphasis, terms: basis.len() / dataset.len(), basis })
    }

    pub fn fit(&'a self, training: &[&Episode]) -> Critic<'a> {
        let steps: usize = training.iter().map(|episode| episode.steps.len()).sum();
        let mut stream = Stream::new(0, steps as u64, 0, Purpose::Training);
        let (mut critic, mut batch) = (self.untrained(training, &mut stream), Batch::default());
        let each_round = examples(steps as f64) as usize * self.terms.min(2) / ROUNDS;
        let (mut episodes, mut lambdas) = (training.iter().cycle(), [1.0f64; 2]);
        for round in 0..ROUNDS {
            batch.inputs.clear();
            batch.targets.clear();
            for episode in episodes.by_ref().take(training.len()) {
                // A shift can leave nothing of an episode, so a batch begins without one.
                let spread =
                    if batch.targets.is_empty() { 0.0 } else { SHIFT * f64::from(self.context.horizon) };
                critic.add_examples(episode, (spread * stream.normal()) as isize, lambdas, &mut batch);
                if 2 * batch.targets.len() > each_round {
                    break;
                }
            }
            let rate = LEARNING_RATES[0]
                + (LEARNING_RATES[1] - LEARNING_RATES[0]) * round as f64 / (ROUNDS - 1) as f64;
            let pick = || [stream.index(batch.targets.len()); 2].into();
            critic.trainer.fit(&batch.inputs, each_round, rate as f32, pick, |row, output, slope| {
                let (index, [of_q, of_advantage]) = batch.targets[row];
                let advantage = self.advantage(index, output);
                slope[0] = f64::from(output[0]) + advantage - of_q;
                for (slope, &term) in slope[1..].iter_mut().zip(self.basis(index)) {
                    *slope = ADVANTAGE.1 * (advantage - of_advantage) * f64::from(term);
                }
            });
            lambdas = [0, 1].map(|head| lambdas[head].midpoint(LAMBDAS[head]));
        }
        critic
    }

    /// A random network, with its inputs and its outputs scaled to these episodes.
    fn untrained(&'a self, training: &[&Episode], stream: &mut Stream) -> Critic<'a> {
        let steps = || {
            training.iter().flat_map(|episode| episode.steps.clone()).map(|index| self.dataset.step(index))
        };
        let to_go = || {
            steps().rev().scan(0.0, |later, step| {
                *later = step.reward + if step.finishes { 0.0 } else { self.context.gamma * *later };
                Some((*later, self.emphasis[step.t]))
            })
        };
        let returns: Tally = to_go().map(|(to_go, _)| to_go).collect();
        let (centre, count) = (returns.mean(), returns.count() as usize);
        let scale = to_go()
            .map(|(to_go, emphasis)| (to_go - centre) * emphasis)
            .collect::<Tally>()
            .root_mean_square();

        let inputs: Vec<_> = steps()
            .flat_map(|step| step.observation.iter().chain([&self.time_left[step.t]]))
            .copied()
            .collect();
        let widths: Vec<_> = HIDDEN.into_iter().chain([1 + self.terms]).collect();
        let trainer = Trainer::new(&inputs, inputs.len() / count, &widths, stream);
        Critic { problem: self, trainer, centre, scale: scale.max(f64::MIN_POSITIVE), input: Vec::new() }
    }

    fn basis(&self, index: usize) -> &[f32] {
        &self.basis[index * self.terms..][..self.terms]
    }

    fn advantage(&self, index: usize, output: &[f32]) -> f64 {
        let products = self
            .basis(index)
            .iter()
            .zip(&output[1..])
            .map(|(term, coefficient)| f64::from(term * coefficient));
        ADVANTAGE.0 * products.sum::<f64>()
    }
}

impl Critic<'_> {
    pub fn judge(&mut self, index: usize) -> Opinion {
        self.judge_at(index, self.problem.dataset.step(index).t)
    }

    /// Its opinion of a step, had that been taken at time `t`.
    fn judge_at(&mut self, index: usize, t: usize) -> Opinion {
        self.input.clear();
        self.input
            .extend(self.problem.dataset.step(index).observation.iter().chain([&self.problem.time_left[t]]));
        let (output, unit) =
            (self.trainer.predict(&self.input).output(), self.scale / self.problem.emphasis[t]);
        Opinion {
            value: self.centre + unit * f64::from(output[0]),
            advantage: unit * self.problem.advantage(index, output),
        }
    }

    /// Adds an episode as if it had begun `shift` steps later. The rules do not change with time, so that is as good an
    /// example, and it keeps the network from telling episodes apart by their clocks. Off-policy steps cut λ by their
    /// ratios, as in Retrace (Munos et al., 2016).
    fn add_examples(&mut self, episode: &Episode, shift: isize, lambdas: [f64; 2], batch: &mut Batch) {
        let Problem { context, dataset, emphasis, .. } = self.problem;
        let horizon = context.horizon as usize;
        // The next step's value, what its targets exceed its q̂ by, and its log-weight.
        let mut later: Option<(f64, [f64; 2], f64)> = None;
        for index in episode.steps.clone().rev() {
            let step = dataset.step(index);
            let Some(t) = step.t.checked_add_signed(shift).filter(|&t| t < horizon) else { continue };
            let Opinion { value, advantage } = self.judge_at(index, t);
            let ended = (step.terminated || t + 1 == horizon).then_some((0.0, [0.0; 2], step.log_weight));
            let mut excesses = [0.0; 2];
            if let Some((next, carried, log_weight)) = later.or(ended) {
                let trace =
                    if log_weight < step.log_weight { libm::exp(log_weight - step.log_weight) } else { 1.0 };
                let targets = [0, 1]
                    .map(|head| step.reward + context.gamma * (next + lambdas[head] * trace * carried[head]));
                let scaled = [targets[0] - self.centre, targets[1] - value]
                    .map(|target| target * emphasis[t] / self.scale);
                batch.inputs.extend(&self.input);
                batch.targets.push((index, scaled));
                excesses = targets.map(|target| target - value - advantage);
            }
            later = Some((value, excesses, step.log_weight));
        }
    }
}
