//! The policy files that the visitor has given this tab. A link names one by its hash.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::policy::Policy;

thread_local! {
    static FILES: RefCell<BTreeMap<u64, String>> = RefCell::default();
}

pub fn keep(policy: &Policy) {
    FILES.with_borrow_mut(|files| files.insert(policy.hash(), policy.to_json(None)));
}

pub fn text(hash: u64) -> Option<String> {
    FILES.with_borrow(|files| files.get(&hash).cloned())
}
