//! The summaries of long runs, kept in the browser so that a reload loses no finished trial.
//!
//! This is a cache: where storage is blocked or full, a reload starts afresh.

use super::browser::{stored, window};
use super::pool::build;
use crate::experiment::{Outline, Summary};
use crate::math::sorted_by;

const PREFIX: &str = "rollout-lab-run ";
const MOST_RUNS: usize = 8;

/// Another build may give other digits, and its runs must not mix with this one's.
fn key(link: &str) -> String {
    format!("{PREFIX}{} {link}", build())
}

pub fn save(link: &str, summary: &Summary) -> Option<()> {
    let (storage, key) = (window().local_storage().ok()??, key(link));
    let keys = (0..storage.length().ok()?).filter_map(|index| storage.key(index).ok()?);
    let others = keys.filter(|other| other.starts_with(PREFIX) && *other != key);
    let dated = others.filter_map(|other| {
        Some((storage.get_item(&other).ok()??.split_once(' ')?.0.parse::<f64>().ok()?, other))
    });
    let by_age = sorted_by(dated, |(saved_at, _)| *saved_at);
    by_age.iter().rev().skip(MOST_RUNS - 1).for_each(|(_, oldest)| _ = storage.remove_item(oldest));
    // Storage holds text, so each byte becomes the character with its number.
    let text: String = postcard::to_stdvec(summary).ok()?.into_iter().map(char::from).collect();
    storage.set_item(&key, &format!("{:015} {text}", js_sys::Date::now() as u64)).ok()
}

pub fn restore(link: &str, outline: &Outline) -> Option<Summary> {
    let stored = stored(&key(link))?;
    let bytes: Vec<_> = stored.split_once(' ')?.1.chars().map(|byte| byte as u8).collect();
    postcard::from_bytes::<Summary>(&bytes).ok().filter(|summary| summary.outline() == outline)
}
