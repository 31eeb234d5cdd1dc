//! An experiment with its policy and its pilot: everything that a job needs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::settings::MAX_EPISODES;
use super::{
    Experiment, FloorPlan, Job, Outline, PolicyChoice, Run, Schedule, Summary, TruthPlan, Unit, cost,
    floor_chunk, truth_chunk,
};
use crate::env::{Spaces, Task};
use crate::estimate::Outcome;
use crate::math::{Purpose, Stream};
use crate::policy::{Diverged, Policy, Rollouts, Starts};

const PILOT_EPISODES: u64 = 1024;
/// Long episodes or a large network cut the pilot short, after this many products of a weight, but not below
/// [`FEWEST_PILOT_EPISODES`].
const PILOT_WORK: u64 = 1 << 30;
const FEWEST_PILOT_EPISODES: u64 = 16;

/// Why an experiment cannot run with a policy.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    /// The policy is for other observations or actions.
    #[error("the policy has {policy}, but {domain} has {wanted}")]
    Mismatch {
        /// The policy's spaces.
        policy: Spaces,
        /// The domain's name.
        domain: &'static str,
        /// The domain's spaces.
        wanted: Spaces,
    },
    /// The domain has no policy of its own.
    #[error("{0} has no bundled policy, and needs a policy file")]
    NoPolicy(&'static str),
    /// The link names a file by its hash, and that was not given.
    #[error("the link runs the policy file whose hash is {0:016x}, and needs that file")]
    NoFile(u64),
    /// The link names a file by its hash, and another was given.
    #[error("the link runs the policy whose hash is {wanted:016x}, but this file's is {given:016x}")]
    OtherFile {
        /// The link's.
        wanted: u64,
        /// The file's.
        given: u64,
    },
    /// The last checkpoint is past the limit on episodes.
    #[error("a trial would have about {0:.0} episodes, and the limit is {MAX_EPISODES} episodes")]
    TooLong(f64),
    /// The estimators would have to keep more data than the limit.
    #[error(
        "a trial would keep {0:.1} GiB of data, and the limit is 1 GiB: lower the budget, or run fewer methods at a time"
    )]
    TooLarge(f64),
    /// The policy itself overflows.
    #[error(transparent)]
    Diverged(#[from] Diverged),
}

/// What a job tells the summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// A trial has reached a checkpoint.
    Checkpoint {
        /// The trial's number.
        trial: u32,
        /// The checkpoint's place in the outline.
        index: u32,
        /// One for each curve.
        outcomes: Vec<Outcome>,
    },
    /// A chunk of rollouts is done.
    Truth {
        /// Its number.
        chunk: u32,
        /// Its episodes.
        rollouts: Rollouts,
    },
    /// A chunk of repeated starts is done.
    Floor {
        /// Its number.
        chunk: u32,
        /// Its returns.
        starts: Starts,
    },
}

/// An experiment that is ready to run.
#[derive(Clone)]
pub struct Plan {
    /// What the link says.
    pub experiment: Experiment,
    /// The policy to evaluate.
    pub policy: Arc<Policy>,
    /// The shape of the results.
    pub outline: Outline,
}

impl Experiment {
    /// Says why it cannot run with a user's `policy`, if it cannot.
    pub fn admits(&self, policy: &Policy) -> Result<(), PlanError> {
        match self.policy {
            PolicyChoice::File(wanted) if wanted != policy.hash() => {
                Err(PlanError::OtherFile { wanted, given: policy.hash() })
            }
            _ => self.fits(policy),
        }
    }

    fn fits(&self, policy: &Policy) -> Result<(), PlanError> {
        let wanted = self.task.domain.spaces();
        if policy.spaces() == wanted {
            Ok(())
        } else {
            Err(PlanError::Mismatch { policy: policy.spaces(), domain: self.domain.name, wanted })
        }
    }
}

impl Plan {
    /// Runs the pilot. `named` says whether `policy` is the one that the link names, whose value may be on record.
    pub fn new(experiment: Experiment, policy: Policy, named: bool) -> Result<Self, PlanError> {
        experiment.fits(&policy)?;
        // A study's size needs no pilot, which can take seconds.
        let of_study = |study| cost::of_study(study, &experiment.task, &checkpoints(&experiment, 1.0).0);
        let study_work = experiment.study.as_ref().map(of_study).transpose()?;
        let policy = Arc::new(policy);
        let pilot = pilot(&experiment.task, &policy)?;

        let (checkpoints, unit) = checkpoints(&experiment, pilot.mean_length());
        let (length, earlier) = (pilot.mean_length(), experiment.earlier as f64);
        let steps: Vec<_> = checkpoints
            .iter()
            .map(|&count| count as f64 * if unit == Unit::Steps { 1.0 } else { length } + earlier * length)
            .collect();
        let episodes = steps[steps.len() - 1] / length;
        if episodes.round() > MAX_EPISODES as f64 {
            return Err(PlanError::TooLong(episodes));
        }
        let work =
            study_work.map_or_else(|| cost::of_comparison(&experiment, &policy, &steps, episodes), Ok)?;

        let record = match experiment.policy {
            PolicyChoice::Bundled(bundled) if named && experiment.default_task => Some(bundled.record()),
            _ => None,
        };
        let outline = Outline {
            curves: experiment.curves(),
            study: experiment.study.as_ref().map(|study| study.entry.name.into()),
            work,
            checkpoints,
            unit,
            trials: experiment.trials,
            pilot,
            truth: TruthPlan::new(&experiment, &policy, record, &pilot, episodes)?,
            floor: FloorPlan::new(&experiment, &policy, record, length),
        };
        Ok(Self { experiment, policy, outline })
    }

    /// Runs the pilot of a user's policy, in place of the link's. A link that has a hash takes only that policy.
    pub fn with_file(experiment: Experiment, policy: Policy) -> Result<Self, PlanError> {
        experiment.admits(&policy)?;
        Self::new(experiment, policy, false)
    }

    /// Runs the pilot of the policy that the link names.
    pub fn bundled(experiment: Experiment) -> Result<Self, PlanError> {
        let policy = match &experiment.policy {
            PolicyChoice::Bundled(bundled) => {
                Policy::from_json(bundled.json()).ok().map(|(policy, _)| policy)
            }
            &PolicyChoice::File(hash) => return Err(PlanError::NoFile(hash)),
            other => other.spelt_out(experiment.task.domain.spaces()),
        };
        let policy = policy.ok_or(PlanError::NoPolicy(experiment.domain.name))?;
        Self::new(experiment, policy, true)
    }

    /// Does every job, on this thread.
    pub fn summarise(&self) -> Result<Summary, Diverged> {
        let mut summary = Summary::new(self.outline.clone());
        for job in self.outline.jobs() {
            self.run(job, |report| summary.add(report).expect("each job reports once"))?;
        }
        Ok(summary)
    }

    /// Does one job, and reports each checkpoint as it is reached. Fails only if the policy itself overflows.
    pub fn run(&self, job: Job, mut report: impl FnMut(Report)) -> Result<(), Diverged> {
        match job {
            Job::Truth(chunk) => {
                let rollouts = truth_chunk(&self.experiment.task, &self.policy, self.experiment.seed, chunk)?;
                report(Report::Truth { chunk, rollouts });
            }
            Job::Floor(chunk) => {
                let starts = floor_chunk(&self.experiment.task, &self.policy, self.experiment.seed, chunk)?;
                report(Report::Floor { chunk, starts });
            }
            Job::Trial(trial) => {
                let mut runs: Vec<_> =
                    self.experiment.arms.iter().map(|arm| Run::new(self, arm, trial)).collect();
                let mut study = self.experiment.study.as_ref().map(|study| self.start_study(study, trial));
                for (index, &checkpoint) in (0..).zip(&self.outline.checkpoints) {
                    let of_runs = runs.iter_mut().flat_map(|run| {
                        run.advance(checkpoint, self.outline.unit);
                        run.outcomes()
                    });
                    let outcomes =
                        of_runs.chain(study.iter_mut().flat_map(|study| study(checkpoint))).collect();
                    report(Report::Checkpoint { trial, index, outcomes });
                }
            }
        }
        Ok(())
    }
}

fn pilot(task: &Task, policy: &Arc<Policy>) -> Result<Rollouts, Diverged> {
    let most_steps = PILOT_WORK / policy.parameter_count() as u64;
    Rollouts::play(task, policy, |played| {
        let episode = played.returns.count();
        let goes_on =
            episode < FEWEST_PILOT_EPISODES || episode < PILOT_EPISODES && played.steps < most_steps;
        goes_on.then(|| Stream::new(0, 0, episode, Purpose::Pilot))
    })
}

fn checkpoints(experiment: &Experiment, mean_length: f64) -> (Vec<u64>, Unit) {
    let (length, unit) =
        if experiment.study.is_some() { (1.0, Unit::Episodes) } else { (mean_length, Unit::Steps) };
    match &experiment.schedule {
        Schedule::Steps(steps) => (steps.clone(), Unit::Steps),
        Schedule::Episodes(episodes) => (episodes.clone(), Unit::Episodes),
        Schedule::Budget(budget) => {
            let lengths =
                (0..).map(|power| 1 << power).take_while(|lengths| lengths < budget).chain([*budget]);
            (lengths.map(|lengths: u64| (lengths as f64 * length) as u64).collect(), unit)
        }
    }
}
