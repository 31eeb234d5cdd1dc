//! Fitted Q-evaluation (Le, Voloshin and Yue, 2019): fit Q(t, s, a) to r + γ·V(t + 1, s′), where V = E_π[Q], and
//! average V over the observed starts.
//!
//! For a table that is backward induction on counts, and equals MB. Otherwise a network of (s, t) gives the
//! coefficients of Q in a basis of the action whose first function is 1 and whose others average to 0 under π, so
//! that its first output is V. Each round trains the network on the present targets, and then solves for the last
//! layer at which the Bellman equation holds on the data (LSTD). That one solve does the work of a horizon's
//! worth of iterations.

use super::{Context, Dataset, Estimate, EstimatorEntry, Evidence, Missing, Needs, Outcome, Reader, Step};
use crate::math::{Factored, OuterSum, Rows, Tally, Trainer};
use crate::policy::{Actor, Diverged};

/// With 1 and γᵗ, the last hidden layer makes 32 features.
const HIDDEN: [usize; 2] = [64, 30];
const FEATURES: usize = HIDDEN[1] + 2;
const ROUNDS: usize = 3;
const LEARNING_RATE: f32 = 6e-3;
/// Holds the solved layer near the trained one where the data says little.
const RIDGE: f64 = 0.1;

/// The registry's entry.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "fqe",
    title: "Fitted Q-evaluation",
    help: "Fits π's value function to the transitions.",
    in_thesis: true,
    needs: Needs::Any,
    fits_model: true,
    settings: &[],
    reads: Some(|steps| 2.5 * (ROUNDS * examples(steps as usize)) as f64 + 8.0 * steps),
    shares: None,
    build: |_, _| Box::new(Reader(estimate)),
};

/// Training examples in one round.
fn examples(steps: usize) -> usize {
    (6 * steps).clamp(2000, 100_000)
}

fn estimate(evidence: &Evidence) -> Outcome {
    let fitted = || Problem::new(evidence.context, evidence.dataset).map(|problem| problem.solve());
    Estimate::of(evidence.counted_value().map_or_else(fitted, Ok).map_err(|Diverged| Missing::Overflow)?)
}

struct Problem<'a> {
    context: &'a Context,
    dataset: &'a Dataset,
    /// For each of the dataset's states: its observation, then the discounted time that is left.
    inputs: Vec<f64>,
    width: usize,
    /// γᵗ for each state. As a feature it makes the discounted Bellman errors of π's own episodes cancel.
    discounts: Vec<f32>,
    /// For each step, the basis at its action.
    basis: Vec<f32>,
    terms: usize,
}

impl<'a> Problem<'a> {
    fn new(context: &'a Context, dataset: &'a Dataset) -> Result<Self, Diverged> {
        let (powers, time_left) = context.clock();
        let (mut actor, mut inputs, mut discounts, mut basis) =
            (Actor::new(&context.policy), Vec::new(), Vec::new(), Vec::new());
        for step in dataset.steps() {
            for (t, observation) in [(step.t, step.observation), (step.t + 1, step.next_observation)]
                .into_iter()
                .skip(step.t.min(1))
            {
                inputs.extend(observation.iter().chain([&time_left[t]]));
                discounts.push(powers[t] as f32);
            }
            basis.push(1.0);
            actor.at(step.observation)?.push_centred_basis(step.action, 2, &mut basis);
        }
        let (width, terms) = (inputs.len() / discounts.len(), basis.len() / dataset.len());
        Ok(Self { context, dataset, inputs, width, discounts, basis, terms })
    }

    fn solve(&self) -> f64 {
        // The data's own returns are the first targets. They only shape the features.
        let mut values = vec![0.0; self.discounts.len()];
        self.dataset.steps().rev().for_each(|step| values[step.state] = self.target(&step, &values));
        let spread: Tally = values.iter().copied().collect();
        let (centre, scale) = (spread.mean(), spread.variance().sqrt().max(f64::MIN_POSITIVE));

        let mut stream = self.dataset.stream();
        let mut trainer =
            Trainer::new(&self.inputs, self.width, &[HIDDEN[0], HIDDEN[1], self.terms], &mut stream);
        for _ in 0..ROUNDS {
            let pick = || {
                let index = stream.index(self.dataset.len());
                (self.dataset.step(index).state, index)
            };
            trainer.fit(
                &self.inputs,
                examples(self.dataset.len()),
                LEARNING_RATE,
                pick,
                |index, output, slope| {
                    let error = self.q(index, output)
                        - (self.target(&self.dataset.step(index), &values) - centre) / scale;
                    slope
                        .iter_mut()
                        .zip(self.basis(index))
                        .for_each(|(slope, &term)| *slope = error * f64::from(term));
                },
            );
            values = self.solve_last_layer(&mut trainer, centre, scale);
        }
        self.dataset.starts().map(|start| values[start.state]).collect::<Tally>().mean()
    }

    /// V at every state, after the change w of the last layer for which Σ x·(δ − (x − γ·x′)·w) = 0. Here x is a
    /// step's features times its basis, x′ their mean at the next state, and δ the network's Bellman error.
    fn solve_last_layer(&self, trainer: &mut Trainer, centre: f64, scale: f64) -> Vec<f64> {
        let (states, size) = (self.discounts.len(), self.terms * FEATURES);
        let (mut features, mut outputs) =
            (Rows::zeros(states, FEATURES), Vec::with_capacity(states * self.terms));
        for (state, input) in self.inputs.chunks(self.width).enumerate() {
            let (pass, row) = (trainer.predict(input), features.row_mut(state));
            row[..HIDDEN[1]].copy_from_slice(pass.features());
            (row[HIDDEN[1]], row[HIDDEN[1] + 1]) = (1.0, self.discounts[state]);
            outputs.extend_from_slice(pass.output());
        }
        let mut values: Vec<_> =
            outputs.iter().step_by(self.terms).map(|&first| centre + scale * f64::from(first)).collect();

        let (mut matrix, mut errors) = (OuterSum::new(size, size), OuterSum::new(1, size));
        let mut rows = Rows::zeros(2, size);
        for (index, step) in self.dataset.steps().enumerate() {
            for (part, term) in rows.row_mut(0).chunks_mut(FEATURES).zip(self.basis(index)) {
                part.iter_mut()
                    .zip(features.row(step.state))
                    .for_each(|(cell, feature)| *cell = term * feature);
            }
            rows.copy_row(0, 1);
            let carried = if step.finishes { 0.0 } else { self.context.gamma as f32 };
            rows.row_mut(1)
                .iter_mut()
                .zip(features.row(step.state + 1))
                .for_each(|(cell, next)| *cell -= carried * next);
            matrix.add(rows.row(0).iter().copied(), &rows, 1);
            let error = (self.target(&step, &values) - centre) / scale
                - self.q(index, &outputs[step.state * self.terms..]);
            errors.add([error as f32], &rows, 0);
        }
        let change = Factored::new(&matrix.finish(), RIDGE).solve(&errors.finish());
        for (state, value) in values.iter_mut().enumerate() {
            *value += scale
                * features
                    .row(state)
                    .iter()
                    .zip(&change)
                    .map(|(&feature, change)| f64::from(feature) * change)
                    .sum::<f64>();
        }
        values
    }

    fn target(&self, step: &Step, values: &[f64]) -> f64 {
        step.reward + if step.finishes { 0.0 } else { self.context.gamma * values[step.state + 1] }
    }

    fn basis(&self, index: usize) -> &[f32] {
        &self.basis[index * self.terms..][..self.terms]
    }

    fn q(&self, index: usize, output: &[f32]) -> f64 {
        self.basis(index).iter().zip(output).map(|(term, coefficient)| f64::from(term * coefficient)).sum()
    }
}
