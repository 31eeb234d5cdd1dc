//! A trial's episodes, on the streams that a comparison of collectors has.

use std::ops::Range;
use std::sync::Arc;

use super::Context;
use crate::collect::{self, Collector, CollectorEntry, Noise};
use crate::env::{Transition, Walker};
use crate::estimate::{Dataset, Missing};
use crate::policy::{Diverged, Policy};

impl From<Diverged> for Missing {
    fn from(_: Diverged) -> Self {
        Self::Diverged
    }
}

impl Context {
    pub(super) fn collecting(&self, policy: &Arc<Policy>) -> collect::Context {
        collect::Context {
            policy: Arc::clone(policy),
            return_scale: self.return_scale,
            gamma: self.task.gamma,
            horizon: self.task.horizon,
        }
    }

    /// Plays the episodes with these numbers, and shows `visit` each step with its log ρₜ.
    pub(super) fn play(
        &self,
        collector: &mut dyn Collector,
        numbers: Range<u64>,
        mut visit: impl FnMut(&Transition, f64),
    ) -> Result<(), Diverged> {
        let streams = |episode| Noise::of_episode(self.seed, self.trial, episode);
        let mut walker = Walker::new(&self.task, streams(0).0);
        for (environment, mut noise) in numbers.map(streams) {
            let mut log_weight = 0.0;
            walker.restart(environment);
            while !walker.last().ends_episode() {
                log_weight += walker
                    .step(|observation, action, _| collector.act(observation, &mut noise, action))?
                    .unwrap_or(0.0);
                collector.observe(walker.last())?;
                visit(walker.last(), log_weight);
            }
            collector.end_episode(walker.last().return_so_far)?;
        }
        Ok(())
    }

    /// Those episodes of a collector that is built for `policy`.
    pub(super) fn dataset(
        &self,
        entry: &CollectorEntry,
        policy: &Arc<Policy>,
        numbers: Range<u64>,
    ) -> Result<Dataset, Diverged> {
        let (mut collector, mut dataset) =
            ((entry.build)(&self.collecting(policy), &self.values), Dataset::new(policy.spaces()));
        self.play(&mut *collector, numbers, |step, log_weight| dataset.push(step, log_weight))?;
        Ok(dataset)
    }
}
