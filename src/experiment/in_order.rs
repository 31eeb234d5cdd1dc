//! Puts numbered items back in order, so that no sum depends on which worker finished first.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// Holds each item until all that come before it have been taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InOrder<T> {
    taken: u32,
    /// From number `taken` on.
    waiting: VecDeque<Option<T>>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { taken: 0, waiting: VecDeque::new() }
    }
}

impl<T> InOrder<T> {
    /// Adds an item, and says whether its number is new.
    pub fn push(&mut self, number: u32, item: T) -> bool {
        let Some(place) = number.checked_sub(self.taken).map(|place| place as usize) else { return false };
        self.waiting.resize_with(self.waiting.len().max(place + 1), || None);
        self.waiting[place].replace(item).is_none()
    }

    /// Whether an item has come.
    pub fn has(&self, number: u32) -> bool {
        number < self.taken || self.waiting.get((number - self.taken) as usize).is_some_and(Option::is_some)
    }

    /// The next item, if it has come.
    pub fn pop(&mut self) -> Option<T> {
        self.waiting.pop_front_if(|item| item.is_some())?.inspect(|_| self.taken += 1)
    }

    /// How many items have been taken.
    pub fn taken(&self) -> u32 {
        self.taken
    }
}
