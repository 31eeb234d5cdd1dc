//! The probabilities of a log's actions, under the behaviour policy and under π.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rows::Rows;
use crate::env::Space;
use crate::math::normal_probability;
use crate::policy::{Actor, Distribution, MAX_PARAMETERS, Policy};

/// Two logarithms of one probability may differ by this much, from rounding.
pub const AGREEMENT: f64 = 2e-3;

/// Says where a log's observations or actions are not those of `policy`.
pub fn check_fit(rows: &Rows, policy: &Policy) -> Result<(), String> {
    let spaces = policy.spaces();
    let next = if rows.columns.has("next_obs") { spaces.observations } else { Space::Continuous(0) };
    for (role, space) in [("obs", spaces.observations), ("action", spaces.actions), ("next_obs", next)] {
        let width = rows.columns.of(role).len();
        if width != space.width() && (role, space, width) != ("obs", Space::Discrete(1), 0) {
            return Err(format!("the policy has {spaces}, but the log has {width} {role} columns"));
        }
        let Space::Discrete(count) = space else { continue };
        // Nothing reads the state after a termination, which some logs give an index of its own.
        let is_read = |row: usize| role != "next_obs" || rows.all("terminated").get(row) != Some(&1.0);
        if let Some((row, value)) =
            rows.all(role).iter().enumerate().find(|&(row, &value)| !is_index(value, count) && is_read(row))
        {
            return Err(rows.fault(
                row,
                role,
                &format!("it is {value}, but the policy has {spaces}, counted from 0"),
            ));
        }
    }
    Ok(())
}

fn is_index(value: f64, count: usize) -> bool {
    value.fract() == 0.0 && (0.0..count as f64).contains(&value)
}

/// Whether the actions are choices among finitely many. Without a policy, that is whether they look it.
pub fn are_discrete(rows: &Rows, policy: Option<&Policy>) -> Option<bool> {
    let actions = rows.all("action");
    match policy {
        Some(policy) => Some(matches!(policy.spaces().actions, Space::Discrete(_))),
        None if actions.iter().any(|action| action.fract() != 0.0) => Some(false),
        None => actions.iter().any(|action| *action != actions[0]).then_some(true),
    }
}

/// The logarithms in the columns of `whose`, which is `behavior` or `target`, if there are any.
pub fn logged(rows: &Rows, whose: &str, are_discrete: bool) -> Result<Option<Vec<f64>>, String> {
    let [plain, logarithm] = ["prob", "logp"].map(|form| format!("{whose}_{form}"));
    if let Some((row, value)) = rows.all(&plain).iter().enumerate().find(|(_, value)| **value < 0.0) {
        return Err(rows.fault(
            row,
            &plain,
            &format!("{value} is no probability. If the column holds logarithms, name it {logarithm}"),
        ));
    }
    let from_plain = || rows.all(&plain).iter().map(|&probability| libm::log(probability));
    let (role, logs) = if rows.columns.has(&logarithm) {
        (&logarithm, rows.all(&logarithm).to_vec())
    } else {
        (&plain, from_plain().collect())
    };
    let first = |is_wrong: &dyn Fn(f64) -> bool, cause: &str| {
        logs.iter().position(|&log| is_wrong(log)).map_or(Ok(()), |row| Err(rows.fault(row, role, cause)))
    };
    first(&|log| are_discrete && log > 1e-6, "a discrete action cannot have a probability above 1")?;
    first(
        &|log| whose == "behavior" && log == f64::NEG_INFINITY,
        "the action was taken, so its probability cannot have been 0",
    )?;
    if let Some(row) = from_plain().zip(&logs).position(|(one, other)| {
        (libm::exp(one) - libm::exp(*other)).abs() > AGREEMENT * (1.0 + libm::exp(one))
    }) {
        return Err(rows.fault(row, &plain, &format!("it is not the probability that {logarithm} gives")));
    }
    Ok(Some(logs).filter(|logs| !logs.is_empty()))
}

/// log π(action) for each row. An action at one of `bounds` stands for all those beyond it.
pub fn of_policy(rows: &Rows, policy: &Arc<Policy>, bounds: Option<[f64; 2]>) -> Result<Vec<f64>, String> {
    let (mut actor, observation, action) = (Actor::new(policy), rows.by_row("obs"), rows.by_row("action"));
    let log_probability = |row| {
        let distribution = actor.at(Some(observation(row)).filter(|own| !own.is_empty()).unwrap_or(&[0.0]));
        Ok(match (distribution.map_err(|error| rows.fault(row, "obs", &error.to_string()))?, bounds) {
            (Distribution::Gaussian(coordinates), Some([low, high])) => {
                let each = coordinates.iter().zip(action(row)).map(|(gaussian, &action)| {
                    match (action - gaussian.mean) / gaussian.deviation {
                        z if action <= low => libm::log(normal_probability(z)),
                        z if action >= high => libm::log(normal_probability(-z)),
                        _ => gaussian.log_density(action),
                    }
                });
                each.sum()
            }
            (distribution, _) => distribution.log_probability(action(row)),
        })
    };
    (0..rows.len()).map(log_probability).collect()
}

/// A row whose continuous action seems to have been clipped: an extreme that is ±1, or that many rows share.
pub fn first_clipped(rows: &Rows) -> Option<usize> {
    let (actions, width) = (rows.all("action"), rows.columns.of("action").len());
    let in_coordinate = |coordinate: usize| {
        let own = || actions[coordinate..].iter().step_by(width).copied();
        let ends = [own().reduce(f64::min)?, own().reduce(f64::max)?];
        let is_bound = |end: &f64| {
            end.abs() == 1.0 || ends[0] < ends[1] && own().filter(|action| action == end).count() >= 3
        };
        ends.into_iter().find(is_bound).and_then(|bound| own().position(|action| action == bound))
    };
    (0..width).find_map(in_coordinate)
}

/// The table that a column of π's probabilities spells out, if it gives each state and action one. An extra action,
/// which the data never takes, holds the chance that is left in each state.
pub fn table_of(rows: &Rows, target_logs: &[f64]) -> Option<Policy> {
    let (states, actions) = (rows.all("obs"), rows.all("action"));
    let indices = || states.iter().chain(rows.all("next_obs"));
    if actions.len() != rows.len()
        || states.len() > rows.len()
        || !indices().chain(actions).all(|&index| is_index(index, MAX_PARAMETERS))
    {
        return None;
    }
    let mut seen = BTreeMap::new();
    for (row, &log) in target_logs.iter().enumerate() {
        let first = *seen
            .entry((states.get(row).map_or(0, |&state| state as usize), actions[row] as usize))
            .or_insert(log);
        if first != log && (first - log).abs() > AGREEMENT {
            return None;
        }
    }
    let (states, actions) = (
        indices().fold(0.0, |most, &state| state.max(most)) as usize + 1,
        seen.keys().map(|pair| pair.1).max()? + 2,
    );
    let mut table = vec![
        vec![0.0; actions];
        Some(states).filter(|states| states.saturating_mul(actions) <= MAX_PARAMETERS)?
    ];
    seen.into_iter().for_each(|((state, action), log)| table[state][action] = libm::exp(log));
    for row in &mut table {
        row[actions - 1] =
            Some(1.0 - row.iter().sum::<f64>()).filter(|&left| left > AGREEMENT).unwrap_or(0.0);
    }
    Policy::from_probabilities(&table).ok()
}
