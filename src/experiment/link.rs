//! A link, read into one checked experiment.

use std::sync::Arc;

use super::reader::{Choice, Field, Problem, Problems, Reader};
use super::settings::{
    BUDGET, CURVES, EARLIER, ENV, EPISODES, GAMMA, HORIZON, MAX_CHECKPOINTS, MAX_CURVES, METHODS, POLICY,
    SEED, STEPS, STUDY, TRIALS, TRUTH, TRUTH_SE, VERSION,
};
use super::{
    Arm, Curve, Origin, PolicyChoice, Query, Registry, Study, Truth, arms, policy_choice, stray, studies,
};
use crate::env::{Domain, DomainEntry, Task};
use crate::math::sorted_by;
use crate::setting::{Setting, Values};
use crate::study::StudyEntry;

/// When a trial is scored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// At 1, 2, 4, … mean episode lengths, up to this many.
    Budget(u64),
    /// After these numbers of steps, in rising order.
    Steps(Vec<u64>),
    /// After these numbers of episodes, in rising order.
    Episodes(Vec<u64>),
}

/// Everything that a link decides.
#[derive(Clone)]
pub struct Experiment {
    /// The domain's entry.
    pub domain: &'static DomainEntry,
    /// The domain with its settings, discount and horizon.
    pub task: Task,
    /// Whether those are all the defaults, for which a bundled policy's value is on record.
    pub default_task: bool,
    /// The policy to evaluate, unless a file takes its place.
    pub policy: PolicyChoice,
    /// The collectors to compare. A study has none.
    pub arms: Vec<Arm>,
    /// The study that runs in their place.
    pub study: Option<Study>,
    /// How many off-policy episodes each trial starts with.
    pub earlier: u64,
    /// When trials are scored.
    pub schedule: Schedule,
    /// How many trials.
    pub trials: u32,
    /// The seed of every random stream.
    pub seed: u64,
    /// The true value, if the link gives one.
    pub truth: Option<Truth>,
    /// The link that spells out every setting in use.
    pub link: Query,
    /// What the link asks for that is left out, and why.
    pub notes: Vec<String>,
}

/// A link as it was read. A wrong link has fields too, so that the page can offer to mend it.
pub struct Reading {
    /// The settings in use.
    pub fields: Vec<Field>,
    /// The experiment, or everything that is wrong.
    pub experiment: Result<Experiment, Problems>,
}

impl Experiment {
    /// Reads a whole URL, or only its query.
    ///
    /// ```
    /// use rollout_lab::experiment::{Experiment, Registry};
    ///
    /// let experiment = Experiment::parse("env=cartpole&collectors=ros&ros.alpha=1,10", &Registry::default())?;
    /// assert_eq!(experiment.arms.len(), 2);
    /// # Ok::<(), rollout_lab::experiment::Problems>(())
    /// ```
    pub fn parse(link: &str, registry: &Registry) -> Result<Self, Problems> {
        Reading::new(&Query::parse(link), registry).experiment
    }

    /// Whether the thesis has all its collectors and estimators.
    pub fn is_in_thesis(&self) -> bool {
        self.study.is_none()
            && self
                .arms
                .iter()
                .all(|arm| arm.collector.in_thesis && arm.estimators.iter().all(|entry| entry.in_thesis))
    }

    /// Its curves, in the order of every report.
    pub fn curves(&self) -> Vec<Curve> {
        let curves = self.arms.iter().flat_map(|arm| {
            arm.measures().enumerate().map(|(place, entry)| Curve {
                collector: arm.collector.name.into(),
                params: [&arm.params[..], &entry.params].concat().join("&"),
                estimator: entry.name.into(),
                is_diagnostic: place >= arm.estimators.len(),
            })
        });
        curves.chain(self.study.iter().flat_map(Study::curves)).collect()
    }
}

impl Reading {
    /// The same for a view that only a comparison of collectors fits.
    pub fn of_comparison(query: &Query, registry: &Registry) -> Self {
        let Self { fields, experiment } = Self::new(query, registry);
        let refusal = Problem {
            key: STUDY.key.into(),
            message: "This needs a comparison of collectors, and not a study.".into(),
        };
        Self {
            fields,
            experiment: if query.get(STUDY.key).is_some() {
                Err(Problems(vec![refusal]))
            } else {
                experiment
            },
        }
    }

    /// Checks every key of `query`.
    pub fn new(query: &Query, registry: &Registry) -> Self {
        let mut reader = Reader::new(query);
        let experiment = read(&mut reader, registry);
        if experiment.as_ref().is_some_and(|experiment| experiment.curves().len() > MAX_CURVES) {
            let key = if reader.given(&STUDY) { METHODS.key } else { CURVES.key };
            reader.complain(
                key,
                format!("The methods and sweeps make more than {MAX_CURVES} curves, which is the limit."),
            );
        }
        stray::reject(&mut reader, query, registry);
        let Reader { fields, problems, notes, .. } = reader;
        let mut link = Query::default();
        fields.iter().for_each(|field| link.set(field.setting.key, &field.text));
        let experiment = experiment.filter(|_| problems.is_empty()).map(|experiment| Experiment {
            link,
            notes,
            ..experiment
        });
        Self { fields, experiment: experiment.ok_or(Problems(problems)) }
    }
}

/// Reads every setting before it gives up on any, so that all problems are reported at once.
fn read(reader: &mut Reader, registry: &Registry) -> Option<Experiment> {
    let study = if reader.given(&STUDY) { Some(studies::read_entry(reader, registry)?) } else { None };
    let entry = read_entry(reader, registry, study);
    let first_of_domain = reader.fields.len();
    let domain = entry.and_then(|entry| read_domain(reader, entry));
    let spaces = domain.as_ref().map(|domain| domain.spaces());
    let default_domain = reader.fields[first_of_domain..]
        .iter()
        .all(|field| field.text == field.setting.default_on(reader.domain, ""));
    let policy = entry.and_then(|entry| policy_choice::read(reader, entry, spaces));
    if study.is_some_and(|study| !study.has_policy) {
        reader.fields.retain(|field| !field.setting.key.starts_with(POLICY.key));
        reader.asked.retain(|key| !key.starts_with(POLICY.key));
    }
    let gamma = reader.number_or(&GAMMA, &entry.map_or(1.0, |entry| entry.gamma).to_string());
    let horizon = reader.number_or(&HORIZON, &entry.map_or(1, |entry| entry.horizon).to_string());
    let (earlier, arms, chosen) = match study {
        Some(study) => (Some(0), Some(Vec::new()), studies::read(reader, study, spaces).map(Some)),
        None => {
            let earlier = reader.number(&EARLIER).map(|count| count.whole());
            (
                earlier,
                arms::read(reader, registry, spaces, earlier.is_some_and(|count| count > 0)),
                Some(None),
            )
        }
    };
    let schedule = read_schedule(reader, study.is_some());
    let (trials, seed) = (reader.number(&TRIALS), reader.number(&SEED));
    let truth = study.is_none_or(StudyEntry::needs_truth).then(|| read_truth(reader)).flatten();
    reader.number(&VERSION);

    let (entry, task) =
        (entry?, Task { domain: domain?, gamma: gamma?.real(), horizon: horizon?.whole() as u32 });
    Some(Experiment {
        domain: entry,
        default_task: default_domain && (task.gamma, task.horizon) == (entry.gamma, entry.horizon),
        task,
        policy: policy?,
        arms: arms?,
        study: chosen?,
        earlier: earlier?,
        schedule: schedule?,
        trials: trials?.whole() as u32,
        seed: seed?.whole(),
        truth,
        link: Query::default(),
        notes: Vec::new(),
    })
}

/// A study has only some domains, and its own defaults on each.
fn read_entry(
    reader: &mut Reader,
    registry: &Registry,
    study: Option<&StudyEntry>,
) -> Option<&'static DomainEntry> {
    let preset =
        |name: &str| study?.domains.iter().find(|(domain, _)| *domain == name).map(|(_, preset)| *preset);
    let allowed = registry.domains.iter().filter(|entry| study.is_none() || preset(entry.name).is_some());
    let choices: Vec<_> = allowed.map(|entry| Choice { name: entry.name, title: entry.title }).collect();
    let default = study.map_or(ENV.default, |study| study.domains[0].0);
    let entry = reader.names(&ENV, default, &choices).and_then(|names| registry.domain(names[0]));
    reader.domain = entry.map_or("", |entry| entry.name);
    reader.preset = Query::parse(preset(reader.domain).or(preset(default)).unwrap_or_default());
    entry
}

fn read_domain(reader: &mut Reader, entry: &DomainEntry) -> Option<Arc<dyn Domain>> {
    let read: Vec<_> = entry.settings.iter().map(|setting| reader.numbers(setting)).collect();
    let mut values = Values::default();
    for (setting, items) in entry.settings.iter().zip(read) {
        values.insert(setting, items?);
    }
    (entry.build)(&values)
        .map_err(|message| reader.complain(entry.settings.last().unwrap_or(&ENV).key, message))
        .ok()
}

/// A study counts whole episodes.
fn read_schedule(reader: &mut Reader, is_study: bool) -> Option<Schedule> {
    let given: Vec<_> = [BUDGET, STEPS, EPISODES]
        .into_iter()
        .filter(|setting| reader.given(setting) && !(is_study && *setting == STEPS))
        .collect();
    if let [first, second, ..] = &given[..] {
        reader.complain(
            second.key,
            format!("It stands in place of {}. Give one of budget, steps and episodes.", first.key),
        );
    }
    let checkpoints = |reader: &mut Reader, setting: &Setting| {
        let counts: Vec<_> = reader.numbers(setting)?.iter().map(|count| count.whole()).collect();
        if counts.len() > MAX_CHECKPOINTS {
            reader.complain(
                setting.key,
                format!("It lists {} checkpoints, and the limit is {MAX_CHECKPOINTS}.", counts.len()),
            );
        }
        Some(sorted_by(counts, |&count| count as f64))
    };
    match given.first() {
        Some(&STEPS) => checkpoints(reader, &STEPS).map(Schedule::Steps),
        Some(&EPISODES) => checkpoints(reader, &EPISODES).map(Schedule::Episodes),
        None if is_study => checkpoints(reader, &EPISODES).map(Schedule::Episodes),
        _ => reader.number(&BUDGET).map(|budget| Schedule::Budget(budget.whole())),
    }
}

fn read_truth(reader: &mut Reader) -> Option<Truth> {
    if !reader.given(&TRUTH) {
        if reader.given(&TRUTH_SE) {
            reader.complain(TRUTH_SE.key, "It is the standard error of truth, which the link does not give.");
        }
        return None;
    }
    let (value, error) = (reader.number(&TRUTH), reader.number(&TRUTH_SE));
    Some(Truth { value: value?.real(), standard_error: error?.real(), origin: Origin::Given })
}
