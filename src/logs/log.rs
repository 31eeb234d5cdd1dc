//! A checked log, with all that estimators need of it.

use std::sync::Arc;

use super::columns::Columns;
use super::episodes::{End, Episode, Episodes};
use super::rows::Rows;
use super::{Options, target};
use crate::collect::Data;
use crate::env::Transition;
use crate::estimate::{Context, EstimatorEntry};
use crate::experiment::Registry;
use crate::experiment::settings::MAX_HORIZON;
use crate::io::cells::Sheet;
use crate::policy::Policy;
use crate::words::counted;

pub struct Log<'a> {
    pub rows: Rows<'a>,
    pub episodes: Episodes,
    /// Its policy is a stand-in unless `has_policy`.
    pub context: Context,
    pub has_policy: bool,
    /// log π/b for each row, if the log gives both.
    pub log_ratios: Option<Vec<f64>>,
    pub clipping: Clipping,
    /// What was assumed.
    pub notes: Vec<String>,
}

/// Whether continuous actions were logged after they were clipped.
#[derive(Clone, Copy, PartialEq)]
pub enum Clipping {
    None,
    /// The user says so.
    Declared,
    /// The action in this row seems to be.
    Suspected(usize),
}

impl<'a> Log<'a> {
    pub fn read(
        sheet: &'a Sheet,
        mut columns: Columns,
        policy: Option<Policy>,
        options: &Options,
        estimators: &[&EstimatorEntry],
        registry: &Registry,
    ) -> Result<Self, String> {
        if !estimators.iter().any(|entry| entry.fits_model) {
            columns.skip("next_obs");
        }
        let is_stateless = !columns.has("obs");
        // Without a policy, only a table's states are of any use.
        if policy.is_none() && columns.of("obs").len() != 1 {
            columns.skip("obs");
            columns.skip("next_obs");
        }
        let (rows, mut notes) = (Rows::read(sheet, columns)?, Vec::new());
        let (gamma, horizon) = task(&rows, options, &mut notes)?;
        let episodes = Episodes::new(&rows, horizon, &mut notes)?;
        notes.insert(
            0,
            format!(
                "{} in {}, with γ = {gamma} and a horizon of {}.",
                counted(rows.len() as u64, "step"),
                counted(episodes.all.len() as u64, "episode"),
                episodes.horizon
            ),
        );
        notes.extend(
            (!rows.columns.unused.is_empty())
                .then(|| format!("These columns are not used: {}.", rows.columns.unused.join(", "))),
        );

        policy.iter().try_for_each(|policy| target::check_fit(&rows, policy))?;
        let are_discrete = target::are_discrete(&rows, policy.as_ref());
        let clipping = match options.action_bounds {
            _ if are_discrete != Some(false) => Clipping::None,
            Some(bounds) => declared_clipping(&rows, bounds)?,
            None => target::first_clipped(&rows).map_or(Clipping::None, Clipping::Suspected),
        };
        let behaviour = target::logged(&rows, "behavior", are_discrete == Some(true))?;
        let mut target = target::logged(&rows, "target", are_discrete == Some(true))?;
        let mut is_of_another = false;
        let policy = match policy.map(Arc::new) {
            Some(policy) if behaviour.is_some() || target.is_some() => {
                let own = target::of_policy(&rows, &policy, options.action_bounds)?;
                let differs = |logged: &Vec<f64>| {
                    logged
                        .iter()
                        .zip(&own)
                        .position(|(logged, own)| (logged - own).abs() > 10.0 * target::AGREEMENT)
                };
                let differing = target.as_ref().and_then(differs);
                is_of_another = differing.is_some();
                notes.extend(differing.map(|row| format!("The log's own target column is another policy's, as on line {}. The policy file is used.", rows.line(row))));
                target = Some(own);
                Some(policy)
            }
            None if is_stateless && episodes.horizon == 1 || rows.columns.has("obs") => {
                target.as_ref().and_then(|logs| target::table_of(&rows, logs)).map(Arc::new)
            }
            given => given,
        };
        let log_ratios: Option<Vec<_>> = target.zip(behaviour).map(|(target, behaviour)| {
            target.iter().zip(behaviour).map(|(target, behaviour)| target - behaviour).collect()
        });
        let collected = data(&rows, registry, &mut notes);
        let data = Data {
            ratios: log_ratios.is_some(),
            on_policy: collected.on_policy && !is_of_another,
            ..collected
        };
        let (has_policy, policy) = (policy.is_some(), policy.unwrap_or_else(|| Policy::uniform(1, 1).into()));
        let context = Context { policy, gamma, horizon: episodes.horizon, data };
        let log = Self { rows, episodes, context, has_policy, log_ratios, clipping, notes };
        log.check_continuity().map(|()| log)
    }

    /// Shows `visit` each step of some episodes, with log ρₜ. Only with `states` does a step have its states and action.
    pub fn replay<'b>(
        &self,
        episodes: impl Iterator<Item = &'b Episode>,
        states: bool,
        mut visit: impl FnMut(&Transition, f64),
    ) {
        let [observation, action, next_observation] =
            ["obs", "action", "next_obs"].map(|role| self.rows.by_row(role));
        let (rewards, mut step) = (self.rows.all("reward"), Transition::default());
        let fill = |vector: &mut Vec<f64>, values: &[f64]| {
            vector.clear();
            vector.extend_from_slice(if values.is_empty() { &[0.0] } else { values });
        };
        for episode in episodes {
            let (mut log_weight, mut rows) = (0.0, self.episodes.rows(episode).peekable());
            (step.t, step.discount, step.return_so_far) = (0, 1.0, 0.0);
            while let Some(row) = rows.next() {
                if states {
                    let last = Some(next_observation(row))
                        .filter(|next| !next.is_empty())
                        .unwrap_or(observation(row));
                    fill(&mut step.observation, observation(row));
                    fill(&mut step.action, action(row));
                    fill(&mut step.next_observation, rows.peek().map_or(last, |&next| observation(next)));
                }
                let end = rows.peek().is_none().then_some(episode.end);
                (step.reward, step.terminated, step.truncated) =
                    (rewards[row], end == Some(End::Terminated), end == Some(End::AtHorizon));
                step.return_so_far += step.discount * step.reward;
                log_weight += self.log_ratios.as_ref().map_or(0.0, |ratios| ratios[row]);
                visit(&step, log_weight);
                (step.t, step.discount) = (step.t + 1, step.discount * self.context.gamma);
            }
        }
    }

    /// Says where a row's next state is not the state of the step after it.
    fn check_continuity(&self) -> Result<(), String> {
        let [observation, next_observation] = ["obs", "next_obs"].map(|role| self.rows.by_row(role));
        for rows in self.episodes.all.iter().map(|episode| self.episodes.rows(episode)) {
            for (row, next) in rows.clone().zip(rows.skip(1)) {
                let differs =
                    |(logged, actual): (&f64, &f64)| (logged - actual).abs() > 1e-4 * (1.0 + actual.abs());
                if let Some(number) = next_observation(row).iter().zip(observation(next)).position(differs) {
                    let cause = format!(
                        "it is not the state that the episode's next step has, on line {}",
                        self.rows.line(next)
                    );
                    return Err(self.rows.fault_at(row, "next_obs", number, &cause));
                }
            }
        }
        Ok(())
    }
}

/// The discount, and the horizon if one is given.
fn task(rows: &Rows, options: &Options, notes: &mut Vec<String>) -> Result<(f64, Option<u32>), String> {
    let setting = |role, given: Option<f64>, is_valid: fn(f64) -> bool, range: &str| {
        let logged = rows.constant(role).map(|text| text.replace(',', ".").parse().unwrap_or(f64::NAN));
        match (given, logged) {
            (Some(given), _) if !is_valid(given) => Err(format!("{role} is {given}, and not {range}")),
            (None, Some(logged)) if !is_valid(logged) => {
                Err(rows.fault(0, role, &format!("it is not {range}")))
            }
            _ => Ok(given.or(logged)),
        }
    };
    let gamma =
        setting("gamma", options.gamma, |gamma| (0.0..=1.0).contains(&gamma), "a number from 0 to 1")?;
    let is_horizon = |horizon: f64| horizon.fract() == 0.0 && (1.0..=MAX_HORIZON as f64).contains(&horizon);
    let horizon = setting(
        "horizon",
        options.horizon.map(f64::from),
        is_horizon,
        &format!("a whole number from 1 to {MAX_HORIZON}"),
    )?;
    if !rows.columns.has("episode") && horizon != Some(1.0) {
        return Err("it has no episode column. Say which is that, as with --column episode=NAME. If each row is a whole episode, give a horizon of 1".into());
    }
    notes.extend(gamma.is_none().then(|| "γ is taken to be 1.".into()));
    Ok((gamma.unwrap_or(1.0), horizon.map(|horizon| horizon as u32)))
}

fn declared_clipping(rows: &Rows, [low, high]: [f64; 2]) -> Result<Clipping, String> {
    let (actions, width) = (rows.all("action"), rows.columns.of("action").len());
    match actions.iter().position(|action| !(low..=high).contains(action)) {
        Some(place) => Err(rows.fault_at(
            place / width,
            "action",
            place % width,
            &format!("it lies outside the bounds {low} and {high}"),
        )),
        None => Ok(if actions.iter().any(|&action| action == low || action == high) {
            Clipping::Declared
        } else {
            Clipping::None
        }),
    }
}

/// What a log's collector says of its data. A log that names none of ours is taken to be of independent episodes.
fn data(rows: &Rows, registry: &Registry, notes: &mut Vec<String>) -> Data {
    let collector = rows.constant("collector").and_then(|name| registry.collector(&name.to_lowercase()));
    notes.extend(collector.is_none().then(|| {
        "Intervals assume that the episodes are independent, as under one fixed behaviour policy.".into()
    }));
    let data = collector
        .map_or(Data { on_policy: false, ratios: false, independent: true }, |collector| collector.data);
    data.after(rows.all("earlier").contains(&1.0))
}
