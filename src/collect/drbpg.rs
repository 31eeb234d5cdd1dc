//! Doubly robust behaviour policy gradient (Hanna, Thomas, Stone and Niekum, 2017), on a table.
//!
//! BPG for the variance of D = v̂(s₀) + Σₜ xₜ, where xₜ = γᵗ·ρₜ·δₜ and δ is the error of a count model of earlier
//! episodes. Minus its gradient is the mean of Σₜ (2·D·Σₖ≥ₜ xₖ − D² + B)·∇ log b(aₜ|sₜ).

use std::sync::Arc;

use super::bpg::{self, Descent};
use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::env::{Counts, Space, StateValues, Table, Transition};
use crate::policy::Diverged;
use crate::setting::{Kind, Setting, Values};

const FIRST_FIT: u64 = 10;
/// Shared with the estimator SDR, so that both have one model.
pub const MODEL_EPISODES: Setting = Setting::new(
    "sdr.episodes",
    "Model’s episodes",
    Kind::Whole(FIRST_FIT, 1 << 20),
    "The model is fitted after 10, 20, 40, … episodes, up to this many.",
)
.default("1048576");

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "drbpg",
    title: "Doubly robust BPG",
    help: "Learns a policy to run under which a model’s weighted errors vary less.",
    in_thesis: false,
    needs_table: true,
    data: Data { on_policy: false, ratios: true, independent: false },
    estimator: "sdr",
    settings: &[bpg::SETTINGS[0], bpg::SETTINGS[1], bpg::SETTINGS[2], bpg::SETTINGS[3], MODEL_EPISODES],
    build: |context, values| Box::new(RobustSearch::new(context, values)),
};

/// The numbers of episodes after which the model is fitted.
pub fn fits(values: &Values) -> impl Iterator<Item = u64> + Clone + use<> {
    let most = values.whole(&MODEL_EPISODES);
    (0..).map(|doubling| FIRST_FIT << doubling).take_while(move |&episodes| episodes <= most)
}

#[derive(Clone)]
struct RobustSearch {
    context: Context,
    descent: Descent,
    fits: Vec<u64>,
    counts: Counts,
    model: Arc<(Table, StateValues)>,
    log_weight: f64,
    /// The state, the action and xₜ of each step of this episode.
    steps: Vec<[f64; 3]>,
}

fn model(context: &Context, counts: &Counts) -> Arc<(Table, StateValues)> {
    let (table, chances) = (counts.table(), context.policy.chances().expect("the entry needs a table"));
    let values = table.values(chances, context.gamma, context.horizon);
    Arc::new((table, values))
}

impl RobustSearch {
    fn new(context: &Context, values: &Values) -> Self {
        let Space::Discrete(states) = context.policy.spaces().observations else {
            unreachable!("the entry needs a table")
        };
        let counts = Counts::new(states);
        Self {
            context: context.clone(),
            descent: Descent::new(context, values),
            fits: fits(values).collect(),
            model: model(context, &counts),
            counts,
            log_weight: 0.0,
            steps: Vec::new(),
        }
    }
}

impl Collector for RobustSearch {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        self.descent.behaviour.at(observation)?.sample(&mut noise.action, action);
        let log_ratio = self.descent.log_ratio(observation, action)?;
        self.log_weight += log_ratio;
        Ok(Some(log_ratio))
    }

    fn observe(&mut self, step: &Transition) -> Result<(), Diverged> {
        let ((table, values), gamma) = (&*self.model, self.context.gamma);
        let (state, action) = (step.observation[0] as usize, step.action[0] as usize);
        let next = (!step.terminated).then_some(step.next_observation[0] as usize);
        let later = values.with((self.context.horizon - step.t - 1) as usize);
        let error = step.reward + gamma * next.map_or(0.0, |next| later[next])
            - table.action_value(state, action, gamma, later);
        let term = step.discount * libm::exp(self.log_weight) * error / self.context.return_scale;
        self.steps.push([step.observation[0], step.action[0], term]);
        self.counts.observe(step);
        Ok(())
    }

    fn end_episode(&mut self, _: f64) -> Result<(), Diverged> {
        let first_value = self.model.1.with(self.context.horizon as usize)[self.steps[0][0] as usize];
        let mut to_come: f64 = self.steps.iter().map(|[.., term]| term).sum();
        let estimate = first_value / self.context.return_scale + to_come;
        for [state, action, term] in self.steps.drain(..) {
            let weight = 2.0 * estimate * to_come - estimate * estimate + self.descent.baseline;
            self.descent.behaviour.add_score(&[state], &[action], weight, &mut self.descent.direction)?;
            to_come -= term;
        }
        if self.fits.contains(&(self.counts.episodes() as u64)) {
            self.model = model(&self.context, &self.counts);
        }
        self.log_weight = 0.0;
        self.descent.end_episode(estimate * estimate)
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.descent.behaviour.distribution().clone())
    }
}
