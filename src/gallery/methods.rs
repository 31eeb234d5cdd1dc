//! Chapter 3 of the thesis: how the corrections work.

use super::{Entry, Extra, Panel};

pub(super) const ENTRIES: &[Entry] = &[
Entry { number: "Figure 3.1", title: "π and the data’s own policy", panels: &[
Panel::new("figure-3.1", "Discrete actions", "env=bandit&collectors=os,ros,roa&diagnostics=kl", "budget=1024&trials=200", "Data drawn from π does not follow π. Add actions, and see ROS and ROA lean towards those that are lacking.").with(Extra::Picture { gaussian: false }),
] },
Entry { number: "Figure 3.2", title: "Why a Gaussian ROS cannot correct", panels: &[
Panel::new("figure-3.2", "Continuous actions", "env=mountaincar&collectors=os,ros,roa&diagnostics=kl", "budget=32&trials=30", "ROS can only move and stretch one bell, so it cannot fill two gaps or a gap at one side. ROA picks a single action.").with(Extra::Picture { gaussian: true }),
] },
];
