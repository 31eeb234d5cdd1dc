//! Puts numbered items back in order, so that no sum depends on which worker finished first.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Holds each item until all that come before it have been taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InOrder<T> {
    taken: u32,
    waiting: BTreeMap<u32, T>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { taken: 0, waiting: BTreeMap::new() }
    }
}

impl<T> InOrder<T> {
    /// Adds an item, and says whether its number is new.
    pub fn push(&mut self, number: u32, item: T) -> bool {
        number >= self.taken && self.waiting.insert(number, item).is_none()
    }

    /// Whether an item has come.
    pub fn has(&self, number: u32) -> bool {
        number < self.taken || self.waiting.contains_key(&number)
    }

    /// The next item, if it has come.
    pub fn pop(&mut self) -> Option<T> {
        self.waiting.remove(&self.taken).inspect(|_| self.taken += 1)
    }

    /// How many items have been taken.
    pub fn taken(&self) -> u32 {
        self.taken
    }
}
