//! The first trial, one action at a time, with the numbers behind each choice.

use crate::collect::{Collector, Explanation, Noise};
use crate::estimate::{Outcome, mc, ois};
use crate::experiment::{Arm, Moment, Plan, Replay, Run};
use crate::math::{normal_probability, normal_quantile};
use crate::policy::{Distribution, Diverged};

/// The most steps that are kept, earlier data included.
pub const MAX_STEPS: usize = 5000;
/// A continuous action is counted in one of this many ranges, each as likely under π.
const RANGES: usize = 5;

/// One discrete action, or one range of a continuous one, just before a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    /// The ends of a range, in this state.
    pub range: Option<[f64; 2]>,
    /// Its chance under π.
    pub chance: f64,
    /// How often the data has it: in this state on a table, and otherwise in any.
    pub taken: f64,
    /// How often π would have taken it there, on average.
    pub due: f64,
    /// Its chance under the collector, if that drew its action.
    pub own_chance: Option<f64>,
}

/// One step, with all that is shown of it.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What happened, and the collector's own account of it.
    pub moment: Moment,
    /// What could have been done.
    pub alternatives: Vec<Alternative>,
    /// Which of those was.
    pub chosen: usize,
    /// The logarithm of the episode's importance ratio so far, if the collector gives ratios.
    pub log_weight: Option<f64>,
    /// The estimate after this step.
    pub estimate: Option<Outcome>,
    /// On a table, the mean of log π_D(a|s) − log π(a|s) over every step up to this one.
    pub sampling_error: Option<f64>,
}

/// A run that keeps each of its steps.
#[derive(Clone)]
pub struct Stepper {
    replay: Replay,
    /// The estimator behind [`Frame::estimate`].
    pub estimator: Option<&'static str>,
    /// The steps so far.
    pub frames: Vec<Frame>,
    /// For each state of a table, or once for all states: each alternative's `taken` and `due`.
    counts: Vec<Vec<[f64; 2]>>,
    is_tabular: bool,
}

/// Takes the one action that it was given.
#[derive(Clone)]
struct Chosen(usize);

impl Collector for Chosen {
    fn act(&mut self, _: &[f64], _: &mut Noise, action: &mut [f64]) -> Result<Option<f64>, Diverged> {
        action[0] = self.0 as f64;
        Ok(None)
    }

    fn explain(&self) -> Explanation {
        Explanation::Lowest(Vec::new())
    }
}

impl Stepper {
    /// The start of an arm's first trial, after any earlier data. A network is not fitted after every step: a plain
    /// mean stands in for an estimator that would.
    pub fn new(plan: &Plan, arm: &Arm) -> Result<Self, String> {
        let is_tabular = plan.policy.spaces().is_tabular();
        let candidates = arm.estimators.iter().cloned().chain([&mc::ENTRY, &ois::ENTRY].map(Into::into));
        let mut usable = candidates.filter(|entry| {
            (is_tabular || entry.reads.is_none()) && entry.needs.unmet_by(arm.data).is_none()
        });
        let estimator = usable.next();
        let scored =
            Arm { estimators: Vec::from_iter(estimator.clone()), diagnostics: Vec::new(), ..arm.clone() };
        let replay = Replay::new(plan, Run::new(plan, &scored, 0));
        let mut stepper = Self {
            replay,
            estimator: estimator.map(|entry| entry.name),
            frames: Vec::new(),
            counts: Vec::new(),
            is_tabular,
        };
        for _ in 0..MAX_STEPS {
            if !stepper.replay.run.is_early() {
                return Ok(stepper);
            }
            let moment = stepper.replay.step().map_err(|error| error.to_string())?;
            stepper.count(&moment);
        }
        Err(format!("The earlier data has more than {MAX_STEPS} steps, which is the limit here."))
    }

    /// Lets the collector take a step.
    pub fn step(&mut self) -> Result<(), Diverged> {
        let moment = self.replay.step()?;
        let (alternatives, chosen) = self.count(&moment);
        let before = self.frames.last().filter(|_| moment.step.t > 0).and_then(|frame| frame.log_weight);
        self.frames.push(Frame {
            alternatives,
            chosen,
            log_weight: moment.log_ratio.map(|log_ratio| log_ratio + before.unwrap_or(0.0)),
            estimate: self.replay.run.outcomes().pop(),
            sampling_error: self.is_tabular.then(|| self.sampling_error()),
            moment,
        });
        Ok(())
    }

    /// Takes a discrete action in the collector's place.
    pub fn choose(&mut self, action: usize) -> Result<(), Diverged> {
        self.replay.run.replace_collector(Box::new(Chosen(action)));
        self.step()
    }

    /// The state of the next step, and the alternatives there.
    pub fn upcoming(&self) -> Result<Frame, Diverged> {
        let mut ahead =
            Self { replay: self.replay.clone(), frames: Vec::new(), counts: self.counts.clone(), ..*self };
        ahead.choose(0).map(|()| ahead.frames.remove(0))
    }

    /// Returns the alternatives as they stood, and adds the step to them.
    fn count(&mut self, moment: &Moment) -> (Vec<Alternative>, usize) {
        let (mut alternatives, chosen) = alternatives(moment);
        let state = if self.is_tabular { moment.step.observation[0] as usize } else { 0 };
        self.counts.resize(self.counts.len().max(state + 1), vec![[0.0; 2]; alternatives.len()]);
        for (place, (alternative, [taken, due])) in
            alternatives.iter_mut().zip(&mut self.counts[state]).enumerate()
        {
            (alternative.taken, alternative.due) = (*taken, *due);
            (*taken, *due) = (*taken + f64::from(place == chosen), *due + alternative.chance);
        }
        (alternatives, chosen)
    }

    fn sampling_error(&self) -> f64 {
        let taken = || self.counts.iter().flatten().filter(|[taken, _]| *taken > 0.0);
        let total: f64 = taken().map(|[taken, due]| taken * libm::log(taken / due)).sum();
        total.max(0.0) / taken().map(|[taken, _]| taken).sum::<f64>()
    }
}

fn alternatives(moment: &Moment) -> (Vec<Alternative>, usize) {
    let alternative =
        |range, chance, own_chance| Alternative { range, chance, taken: 0.0, due: 0.0, own_chance };
    match &moment.policy {
        Distribution::Categorical(policy) => {
            let own = match &moment.explanation {
                Explanation::Sampled(Distribution::Categorical(own)) => own.probabilities().to_vec(),
                Explanation::Confined(interval) => policy.confined(*interval).collect(),
                _ => Vec::new(),
            };
            let each = policy
                .probabilities()
                .iter()
                .enumerate()
                .map(|(action, &chance)| alternative(None, chance, own.get(action).copied()));
            (each.collect(), moment.step.action[0] as usize)
        }
        Distribution::Gaussian(policy) => {
            let quantile = |edge: usize| edge as f64 / RANGES as f64;
            let action_at = |edge: usize| match edge {
                0 => f64::NEG_INFINITY,
                RANGES => f64::INFINITY,
                _ => policy[0].at(normal_quantile(quantile(edge))),
            };
            let own_below = |edge: usize| match &moment.explanation {
                Explanation::Sampled(Distribution::Gaussian(own)) => {
                    Some(normal_probability((action_at(edge) - own[0].mean) / own[0].deviation))
                }
                Explanation::Confined([low, high]) => {
                    Some(((quantile(edge) - low) / (high - low)).clamp(0.0, 1.0))
                }
                _ => None,
            };
            let each = (0..RANGES).map(|range| {
                let own_chance =
                    own_below(range + 1).zip(own_below(range)).map(|(upper, lower)| upper - lower);
                alternative(Some([action_at(range), action_at(range + 1)]), quantile(1), own_chance)
            });
            (each.collect(), (1..RANGES).filter(|&edge| action_at(edge) <= moment.step.action[0]).count())
        }
    }
}
