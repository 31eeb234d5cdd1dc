//! A run that says, at each step, how its action was chosen. Scenes draw these.

use super::{Plan, Run, Unit};
use crate::collect::Explanation;
use crate::env::Transition;
use crate::policy::{Actor, Distribution, Diverged};

/// A continuous action counts as corrected once it has moved by this many of π's standard deviations.
const NOTICEABLE: f64 = 0.1;

/// One step, with the reasons for its action.
#[derive(Clone, Debug)]
pub struct Moment {
    /// What happened.
    pub step: Transition,
    /// The episode's number, from 0.
    pub episode: u64,
    /// π in this state.
    pub policy: Distribution,
    /// How the collector chose.
    pub explanation: Explanation,
    /// Whether π would have acted otherwise on the same random draw.
    pub corrected: bool,
    /// log π(a|s)/b(a|s), if the collector gave that.
    pub log_ratio: Option<f64>,
}

/// An arm's run in a trial, the very one that the results come from.
#[derive(Clone)]
pub struct Replay {
    /// The run itself.
    pub run: Run,
    target: Actor,
    end: (u64, Unit),
}

impl Replay {
    /// A run of `plan`, from where it stands.
    pub fn new(plan: &Plan, run: Run) -> Self {
        let last = plan.outline.checkpoints[plan.outline.checkpoints.len() - 1];
        Self { run, target: Actor::new(&plan.policy), end: (last, plan.outline.unit) }
    }

    /// Whether the trial's last checkpoint has been reached.
    pub fn is_over(&self) -> bool {
        self.run.count(self.end.1) >= self.end.0
    }

    /// Takes one step.
    pub fn step(&mut self) -> Result<Moment, Diverged> {
        let (mut noise, episode) = (self.run.next_action_noise(), self.run.count(Unit::Episodes));
        let step = self.run.step()?.clone();
        let policy = self.target.at(&step.observation)?.clone();
        let mut plain = step.action.clone();
        policy.sample(&mut noise, &mut plain);
        let corrected = match &policy {
            Distribution::Categorical(_) => plain != step.action,
            Distribution::Gaussian(coordinates) => {
                let moves = plain.iter().zip(&step.action).map(|(plain, taken)| (plain - taken).abs());
                moves.zip(coordinates).any(|(moved, coordinate)| moved > NOTICEABLE * coordinate.deviation)
            }
        };
        Ok(Moment {
            step,
            episode,
            policy,
            explanation: self.run.explain(),
            corrected,
            log_ratio: self.run.last().1,
        })
    }
}
