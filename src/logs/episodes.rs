//! A log's rows as episodes: in order, whole, and each with its way of ending.

use std::ops::Range;

use super::rows::Rows;
use crate::experiment::settings::MAX_HORIZON;
use crate::words::counted;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum End {
    Terminated,
    AtHorizon,
    /// Marked as truncated, short of the horizon.
    CutEarly,
    /// The log stops in it.
    Unfinished,
}

pub struct Episode {
    /// Its place among the log's ids.
    pub id: usize,
    /// Its part of [`Episodes::order`].
    pub steps: Range<usize>,
    pub end: End,
}

impl Episode {
    pub fn is_finished(&self) -> bool {
        self.end <= End::AtHorizon
    }
}

pub struct Episodes {
    /// The rows, episode by episode.
    order: Vec<u32>,
    /// The finished ones first.
    pub all: Vec<Episode>,
    pub horizon: u32,
}

impl Episodes {
    pub fn new(rows: &Rows, horizon: Option<u32>, notes: &mut Vec<String>) -> Result<Self, String> {
        let order = sorted(rows);
        let (terminated, truncated) = (rows.all("terminated"), rows.all("truncated"));
        let is_set = |flags: &[f64], row: u32| flags.get(row as usize).map(|&flag| flag == 1.0);
        let whole =
            || order.chunk_by(|&left, &right| rows.episodes[left as usize] == rows.episodes[right as usize]);
        let first_t =
            rows.all("t").iter().copied().reduce(f64::min).filter(|&least| least == 1.0).unwrap_or(0.0);
        notes.extend(
            (first_t == 1.0)
                .then(|| "Every episode starts at t = 1, which is taken as its first step.".into()),
        );
        whole().try_for_each(|episode| check_steps(rows, episode, first_t))?;

        let longest = whole().map(<[u32]>::len).max().unwrap_or(1);
        notes.extend(horizon.is_none().then(|| {
            format!("The horizon is taken to be the longest episode: {}.", counted(longest as u64, "step"))
        }));
        let is_inferred = horizon.is_none();
        let horizon = horizon.map_or(longest, |horizon| horizon as usize);
        if horizon as u64 > MAX_HORIZON {
            return Err(format!(
                "an episode has {longest} steps, and the limit is {MAX_HORIZON}. Give a shorter horizon"
            ));
        }
        let mut start = 0;
        let episode = |own: &[u32]| {
            let (length, last) = (own.len().min(horizon), own[own.len().min(horizon) - 1]);
            let end = match (is_set(terminated, last), is_set(truncated, last)) {
                (Some(true), _) => End::Terminated,
                (Some(false), Some(false)) if is_inferred => End::Unfinished,
                _ if length == horizon => End::AtHorizon,
                (_, Some(true)) => End::CutEarly,
                (Some(false), _) => End::Unfinished,
                (None, _) => End::Terminated,
            };
            start += own.len();
            Episode {
                id: rows.episodes[last as usize] as usize,
                steps: start - own.len()..start - own.len() + length,
                end,
            }
        };
        let mut all: Vec<_> = whole().map(episode).collect();
        all.sort_by_key(|episode| !episode.is_finished());
        let beyond = rows.len() - all.iter().map(|episode| episode.steps.len()).sum::<usize>();
        notes.extend((beyond > 0).then(|| {
            format!("{} past the horizon of {horizon} are left out.", counted(beyond as u64, "step"))
        }));
        notes.extend(
            (terminated.is_empty() && horizon > 1).then(|| {
                "There is no terminated column, so an episode is taken to end at its last row.".into()
            }),
        );
        notes.extend(
            (!rows.columns.has("t") && longest > 1)
                .then(|| "There is no t column, so an episode's rows are taken to be in order.".into()),
        );
        Ok(Self { order, all, horizon: horizon as u32 })
    }

    /// An episode's rows.
    pub fn rows(&self, episode: &Episode) -> impl DoubleEndedIterator<Item = usize> + Clone + use<'_> {
        self.order[episode.steps.clone()].iter().map(|&row| row as usize)
    }

    pub fn finished(&self) -> &[Episode] {
        &self.all[..self.all.partition_point(Episode::is_finished)]
    }
}

/// Numbered episodes go in order of number, so that shuffling the rows changes no digit.
fn sorted(rows: &Rows) -> Vec<u32> {
    let mut ids: Vec<_> = rows.ids.iter().zip(0..).collect();
    if ids.iter().all(|(id, _)| id.bytes().all(|byte| byte.is_ascii_digit())) {
        ids.sort_by_key(|&(id, _)| (id.len(), id));
    }
    let mut ranks = vec![0; ids.len()];
    ids.iter().enumerate().for_each(|(rank, &(_, number))| ranks[number] = rank);
    let (times, mut order) = (rows.all("t"), Vec::from_iter(0..rows.len() as u32));
    order.sort_by_key(|&row| {
        (ranks[rows.episodes[row as usize] as usize], times.get(row as usize).map(|&t| t as i64))
    });
    order
}

fn check_steps(rows: &Rows, episode: &[u32], first_t: f64) -> Result<(), String> {
    let (id, times) = (&rows.ids[rows.episodes[episode[0] as usize] as usize], rows.all("t"));
    for (step, &row) in episode.iter().enumerate().filter(|_| !times.is_empty()) {
        let (t, due) = (times[row as usize], first_t + step as f64);
        let cause = match step {
            _ if t == due => continue,
            1.. if t == due - 1.0 => {
                format!("step {t} of episode {id} is on line {} too", rows.line(episode[step - 1] as usize))
            }
            _ => format!("episode {id} has step {t} where step {due} is due"),
        };
        return Err(rows.fault(row as usize, "t", &cause));
    }
    for role in ["terminated", "truncated"] {
        let flags = rows.all(role);
        if let Some(pair) = episode.windows(2).find(|pair| flags.get(pair[0] as usize) == Some(&1.0)) {
            let cause =
                format!("episode {id} ends here, but goes on at line {}", rows.line(pair[1] as usize));
            return Err(rows.fault(pair[0] as usize, role, &cause));
        }
    }
    Ok(())
}
