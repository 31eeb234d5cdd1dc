//! One collector's part of one trial: a state machine that advances by steps.

use super::{Arm, Plan, Unit};
use crate::collect::{Collector, Context, Explanation, Noise};
use crate::env::{Transition, Walker};
use crate::estimate::{Estimator, Missing, Outcome};
use crate::math::{Purpose, Stream};
use crate::policy::Diverged;

/// A collector, the episode that it is playing, and the estimators of its data.
#[derive(Clone)]
pub struct Run {
    seed: u64,
    trial: u64,
    walker: Walker,
    noise: Noise,
    collector: Box<dyn Collector>,
    estimators: Vec<Box<dyn Estimator>>,
    log_weight: f64,
    steps: u64,
    episodes: u64,
    diverged: bool,
}

impl Run {
    /// The start of an arm's run in a trial.
    pub fn new(plan: &Plan, arm: &Arm, trial: u32) -> Self {
        let (seed, trial) = (plan.experiment.seed, u64::from(trial));
        let context = Context { policy: plan.policy.clone(), return_scale: plan.outline.return_scale() };
        let (environment, noise) = streams(seed, trial, 0);
        Self {
            seed,
            trial,
            walker: Walker::new(&plan.experiment.task, environment),
            noise,
            collector: (arm.collector.build)(&context, &arm.values),
            estimators: arm.estimators.iter().map(|entry| (entry.build)(arm.collector.data)).collect(),
            log_weight: 0.0,
            steps: 0,
            episodes: 0,
            diverged: false,
        }
    }

    /// Takes one step. A collector that has diverged takes no more.
    #[inline]
    pub fn step(&mut self) -> Result<&Transition, Diverged> {
        self.diverged = self.diverged || self.try_step().is_err();
        if self.diverged { Err(Diverged) } else { Ok(self.walker.last()) }
    }

    /// Steps until it has `count` steps or finished episodes, or has diverged.
    pub fn advance(&mut self, count: u64, unit: Unit) {
        while self.count(unit) < count && self.step().is_ok() {}
    }

    /// The steps taken, or the episodes finished.
    pub fn count(&self, unit: Unit) -> u64 {
        match unit {
            Unit::Steps => self.steps,
            Unit::Episodes => self.episodes,
        }
    }

    /// Each estimator's estimate from the data so far.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.estimators
            .iter()
            .map(|estimator| if self.diverged { Err(Missing::Diverged) } else { estimator.estimate() })
            .collect()
    }

    /// How the collector chose its last action.
    pub fn explain(&self) -> Explanation {
        self.collector.explain()
    }

    /// The stream from which the next action will be drawn.
    pub fn next_action_noise(&self) -> Stream {
        if self.walker.last().ends_episode() {
            streams(self.seed, self.trial, self.episodes).1.action
        } else {
            self.noise.action.clone()
        }
    }

    #[inline]
    fn try_step(&mut self) -> Result<(), Diverged> {
        if self.walker.last().ends_episode() {
            let (environment, noise) = streams(self.seed, self.trial, self.episodes);
            self.walker.restart(environment);
            (self.noise, self.log_weight) = (noise, 0.0);
        }
        let log_ratio = self
            .walker
            .step(|observation, action, _| self.collector.act(observation, &mut self.noise, action))?;
        let step = self.walker.last();
        self.steps += 1;
        self.log_weight += log_ratio.unwrap_or(0.0);
        self.estimators.iter_mut().for_each(|estimator| estimator.observe(step, self.log_weight));
        self.collector.observe(step)?;
        if step.ends_episode() {
            self.episodes += 1;
            self.collector.end_episode(step.return_so_far)?;
        }
        Ok(())
    }
}

#[inline]
fn streams(seed: u64, trial: u64, episode: u64) -> (Stream, Noise) {
    let stream = |purpose| Stream::new(seed, trial, episode, purpose);
    (stream(Purpose::Environment), Noise { action: stream(Purpose::Action), choice: stream(Purpose::Choice) })
}
