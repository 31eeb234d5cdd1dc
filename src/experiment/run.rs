//! One collector's part of one trial: a state machine that advances by steps.

use super::{Arm, Plan, Unit};
use crate::collect::earlier::Perturbed;
use crate::collect::{self, Collector, Explanation, Noise};
use crate::env::{Transition, Walker};
use crate::estimate::{self, Dataset, Estimator, Evidence, Missing, Outcome};
use crate::math::Stream;
use crate::policy::Diverged;

/// Earlier episodes are numbered from here, so that the collector's own keep their streams.
const FIRST_EARLIER_EPISODE: u64 = 1 << 32;

/// A collector, the episode that it is playing, and the estimators of its data.
#[derive(Clone)]
pub struct Run {
    seed: u64,
    trial: u64,
    walker: Walker,
    noise: Noise,
    collector: Box<dyn Collector>,
    /// What plays the earlier episodes, and how many of them are left.
    earlier: Option<(Perturbed, u64)>,
    context: estimate::Context,
    estimators: Vec<Box<dyn Estimator>>,
    dataset: Dataset,
    keeps_data: bool,
    log_ratio: Option<f64>,
    log_weight: f64,
    steps: u64,
    episodes: u64,
    diverged: bool,
}

impl Run {
    /// The start of an arm's run in a trial.
    pub fn new(plan: &Plan, arm: &Arm, trial: u32) -> Self {
        let (experiment, policy) = (&plan.experiment, &plan.policy);
        let (gamma, horizon) = (experiment.task.gamma, experiment.task.horizon);
        let collecting = collect::Context {
            policy: policy.clone(),
            return_scale: plan.outline.return_scale(),
            gamma,
            horizon,
        };
        let context = estimate::Context { policy: policy.clone(), gamma, horizon, data: arm.data };
        let first = if experiment.earlier > 0 { FIRST_EARLIER_EPISODE + experiment.earlier } else { 0 };
        let (environment, noise) = Noise::of_episode(experiment.seed, trial.into(), first);
        Self {
            seed: experiment.seed,
            trial: trial.into(),
            walker: Walker::new(&experiment.task, environment),
            noise,
            collector: (arm.collector.build)(&collecting, &arm.values),
            earlier: (experiment.earlier > 0).then(|| (Perturbed::new(&collecting), experiment.earlier)),
            estimators: arm.measures().map(|entry| (entry.build)(&context, &entry.values)).collect(),
            context,
            dataset: Dataset::new(policy.spaces()),
            keeps_data: arm.measures().any(|entry| entry.reads.is_some()),
            log_ratio: None,
            log_weight: 0.0,
            steps: 0,
            episodes: 0,
            diverged: false,
        }
    }

    /// The same run with no estimator, and so in constant memory.
    pub fn unscored(plan: &Plan, arm: &Arm, trial: u32) -> Self {
        Self { estimators: Vec::new(), keeps_data: false, ..Self::new(plan, arm, trial) }
    }

    /// Hands the choice of the next actions to another collector.
    pub fn replace_collector(&mut self, collector: Box<dyn Collector>) {
        self.collector = collector;
    }

    /// Takes one step. A collector that has diverged takes no more.
    #[inline]
    pub fn step(&mut self) -> Result<&Transition, Diverged> {
        self.diverged = self.diverged || self.try_step().is_err();
        if self.diverged { Err(Diverged) } else { Ok(self.walker.last()) }
    }

    /// Steps until it has `count` steps or finished episodes of its own, or has diverged.
    pub fn advance(&mut self, count: u64, unit: Unit) {
        while (self.is_early() || self.count(unit) < count) && self.step().is_ok() {}
    }

    /// The collector's own steps, or its finished episodes.
    pub fn count(&self, unit: Unit) -> u64 {
        match unit {
            Unit::Steps => self.steps,
            Unit::Episodes => self.episodes,
        }
    }

    /// Whether the next step belongs to the earlier data.
    pub fn is_early(&self) -> bool {
        self.earlier.is_some()
    }

    /// The last step, with log π(a|s)/b(a|s) if its collector gave that.
    pub fn last(&self) -> (&Transition, Option<f64>) {
        (self.walker.last(), self.log_ratio)
    }

    /// Each estimate and diagnostic from the data so far.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let evidence = Evidence::new(&self.context, &self.dataset);
        self.estimators
            .iter()
            .map(
                |estimator| {
                    if self.diverged { Err(Missing::Diverged) } else { estimator.estimate(&evidence) }
                },
            )
            .collect()
    }

    /// How the collector chose its last action.
    pub fn explain(&self) -> Explanation {
        self.collector.explain()
    }

    /// The stream from which the next action will be drawn.
    pub fn next_action_noise(&self) -> Stream {
        if self.walker.last().ends_episode() {
            self.next_streams().1.action
        } else {
            self.noise.action.clone()
        }
    }

    #[inline]
    fn next_streams(&self) -> (Stream, Noise) {
        Noise::of_episode(
            self.seed,
            self.trial,
            self.earlier.as_ref().map_or(self.episodes, |(_, left)| FIRST_EARLIER_EPISODE + left),
        )
    }

    #[inline]
    fn try_step(&mut self) -> Result<(), Diverged> {
        if self.walker.last().ends_episode() {
            let (environment, noise) = self.next_streams();
            self.walker.restart(environment);
            (self.noise, self.log_weight) = (noise, 0.0);
        }
        let acting = self.earlier.as_mut().map_or(&mut *self.collector, |(earlier, _)| earlier);
        self.log_ratio =
            self.walker.step(|observation, action, _| acting.act(observation, &mut self.noise, action))?;
        let step = self.walker.last();
        self.log_weight += self.log_ratio.unwrap_or(0.0);
        self.estimators.iter_mut().for_each(|estimator| estimator.observe(step, self.log_weight));
        if self.keeps_data {
            self.dataset.push(step, self.log_weight);
        }
        acting.observe(step)?;
        if step.ends_episode() {
            acting.end_episode(step.return_so_far)?;
        }

        let ended = u64::from(step.ends_episode());
        let Some((_, left)) = &mut self.earlier else {
            (self.steps, self.episodes) = (self.steps + 1, self.episodes + ended);
            return Ok(());
        };
        *left -= ended;
        self.earlier.take_if(|(_, left)| *left == 0);
        self.collector.observe_earlier(step)
    }
}
