//! Model-based evaluation: fit the next state, the reward and termination, and evaluate π in that model from the
//! observed starts. A cut at the horizon is no termination.
//!
//! For a table that is counts and backward induction. Otherwise one network gives the mean change of state, with
//! normal noise of the size of its errors. A second reads the state arrived in, and gives the chance that it is
//! terminal and the reward in either case. Rollouts carry the chance of survival instead of drawing it.

use super::{Context, Dataset, Estimate, EstimatorEntry, Evidence, Missing, Needs, Outcome, Reader, Step};
use crate::env::Space;
use crate::math::{Stream, Tally, Trainer};
use crate::policy::{Actor, Diverged};

const HIDDEN: [usize; 2] = [32, 32];
const LEARNING_RATE: f32 = 1e-2;
/// Termination is usually a sharp edge, which needs large logits.
const LOGIT_SCALE: f64 = 8.0;
/// Terminal steps are rare, so this share of the examples is drawn from them alone.
const TERMINAL_SHARE: f64 = 0.25;
/// A rollout stops when its discount times its chance of survival falls below this.
const NEGLIGIBLE: f64 = 1e-4;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "mb",
    title: "Model-based evaluation",
    help: "Fits a model of the task, and runs π in it.",
    in_thesis: true,
    needs: Needs::Any,
    fits_model: true,
    settings: &[],
    reads: Some(|steps| 3.0 * examples(steps as usize) as f64 + 2.5 * (16.0 * steps).clamp(2e4, 4e6)),
    shares: None,
    build: |_, _| Box::new(Reader(estimate)),
};

/// Training examples for each network.
fn examples(steps: usize) -> usize {
    (16 * steps).clamp(5000, 400_000)
}

/// Enough that the rollouts' own noise is a small part of the error.
fn rollouts(episodes: usize) -> usize {
    (16 * episodes).clamp(128, 1 << 15)
}

fn estimate(evidence: &Evidence) -> Outcome {
    let fitted = || Model::fit(evidence.context, evidence.dataset).value(evidence.context, evidence.dataset);
    Estimate::of(evidence.counted_value().map_or_else(fitted, Ok).map_err(|Diverged| Missing::Overflow)?)
}

/// One predicted number: its spread in the data, and the range that it was seen in.
#[derive(Clone, Copy, Default)]
struct Scale {
    mean: f64,
    deviation: f64,
    range: (f64, f64),
}

impl Scale {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let tally: Tally = values.clone().collect();
        let range = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if tally.count() == 0 {
            Self::default()
        } else {
            Self { mean: tally.mean(), deviation: tally.variance().sqrt(), range }
        }
    }

    fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation.max(f64::MIN_POSITIVE)
    }

    /// Staying within what was seen keeps a rollout that has left the data from running away.
    fn restore(&self, standardised: f64) -> f64 {
        (self.mean + self.deviation * standardised).max(self.range.0).min(self.range.1)
    }
}

struct Model {
    actions: Space,
    stream: Stream,
    motion: Trainer,
    changes: Vec<Scale>,
    noise: Vec<f64>,
    outcome: Trainer,
    /// Of a step that goes on, and of one that terminates.
    rewards: [Scale; 2],
    /// Undoes the extra share of terminal examples.
    logit_shift: f64,
}

fn push_input(actions: Space, state: &[f64], action: &[f64], input: &mut Vec<f64>) {
    input.extend_from_slice(state);
    match actions {
        Space::Discrete(count) => {
            input.extend((1..count).map(|choice| f64::from(choice == action[0] as usize)))
        }
        Space::Continuous(_) => input.extend_from_slice(action),
    }
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

impl Model {
    fn fit(context: &Context, dataset: &Dataset) -> Self {
        let (spaces, steps, mut stream) = (context.policy.spaces(), dataset.len(), dataset.stream());
        let (actions, width) = (spaces.actions, spaces.observations.width());
        let change = |step: &Step, axis: usize| step.next_observation[axis] - step.observation[axis];
        let changes: Vec<_> =
            (0..width).map(|axis| Scale::of(dataset.steps().map(|step| change(&step, axis)))).collect();
        let error = |index: usize, output: &[f32], axis: usize| {
            f64::from(output[axis]) - changes[axis].standardise(change(&dataset.step(index), axis))
        };

        let mut inputs = Vec::new();
        dataset.steps().for_each(|step| push_input(actions, step.observation, step.action, &mut inputs));
        let input_width = inputs.len() / steps;
        let mut motion = Trainer::new(&inputs, input_width, &[HIDDEN[0], HIDDEN[1], width], &mut stream);
        let pick = || [stream.index(steps); 2].into();
        motion.fit(&inputs, examples(steps), LEARNING_RATE, pick, |index, output, slope| {
            slope.iter_mut().enumerate().for_each(|(axis, slope)| *slope = error(index, output, axis));
        });
        let mut errors = vec![Tally::default(); width];
        for (index, input) in inputs.chunks(input_width).enumerate().step_by(steps.div_ceil(4096)) {
            let output = motion.predict(input).output();
            errors.iter_mut().enumerate().for_each(|(axis, tally)| tally.push(error(index, output, axis)));
        }

        inputs.clear();
        dataset.steps().for_each(|step| push_input(actions, step.next_observation, step.action, &mut inputs));
        let rewards = [false, true].map(|ends| {
            Scale::of(dataset.steps().filter(|step| step.terminated == ends).map(|step| step.reward))
        });
        let terminal: Vec<_> = (0..steps).filter(|&index| dataset.step(index).terminated).collect();
        let mut outcome = Trainer::new(&inputs, input_width, &[HIDDEN[0], HIDDEN[1], 3], &mut stream);
        let pick = || {
            let rare = stream.uniform() < TERMINAL_SHARE && !terminal.is_empty();
            [if rare { terminal[stream.index(terminal.len())] } else { stream.index(steps) }; 2].into()
        };
        outcome.fit(&inputs, examples(steps), LEARNING_RATE, pick, |index, output, slope| {
            let step = dataset.step(index);
            let case = usize::from(step.terminated);
            slope[case] = f64::from(output[case]) - rewards[case].standardise(step.reward);
            slope[1 - case] = 0.0;
            slope[2] = LOGIT_SCALE * (logistic(LOGIT_SCALE * f64::from(output[2])) - case as f64);
        });
        let boost = TERMINAL_SHARE / (1.0 - TERMINAL_SHARE) * steps as f64 / terminal.len() as f64;
        let noise = errors.iter().map(Tally::root_mean_square).collect();
        Self { actions, stream, motion, changes, noise, outcome, rewards, logit_shift: -libm::log1p(boost) }
    }

    fn value(mut self, context: &Context, dataset: &Dataset) -> Result<f64, Diverged> {
        let (mut actor, starts) = (Actor::new(&context.policy), dataset.starts());
        let (mut action, mut input) = (vec![0.0; self.actions.width()], Vec::new());
        let (mut total, count) = (0.0, rollouts(starts.len()).next_multiple_of(starts.len()));
        for start in starts.cycle().take(count) {
            let (mut state, mut weight) = (start.observation.to_vec(), 1.0);
            for _ in 0..context.horizon {
                actor.sample(&state, None, &mut self.stream, &mut action)?;
                let (reward, survival) = self.step(&mut state, &action, &mut input);
                total += weight * reward;
                weight *= context.gamma * survival;
                if weight < NEGLIGIBLE {
                    break;
                }
            }
        }
        Ok(total / count as f64)
    }

    /// Moves `state`, and returns the expected reward and the chance of going on.
    fn step(&mut self, state: &mut [f64], action: &[f64], input: &mut Vec<f64>) -> (f64, f64) {
        input.clear();
        push_input(self.actions, state, action, input);
        let output = self.motion.predict(input).output();
        for (axis, value) in state.iter_mut().enumerate() {
            *value +=
                self.changes[axis].restore(f64::from(output[axis]) + self.noise[axis] * self.stream.normal());
        }
        input[..state.len()].copy_from_slice(state);
        let output = self.outcome.predict(input).output();
        let ends = logistic(LOGIT_SCALE * f64::from(output[2]) + self.logit_shift);
        let [going_on, ending] = [0, 1].map(|case| self.rewards[case].restore(output[case].into()));
        (going_on + ends * (ending - going_on), 1.0 - ends)
    }
}
