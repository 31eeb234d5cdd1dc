//! Chapter 4 of the thesis. The numbers are those of its tables 4.1 and 4.2.

use super::{Entry, Extra, Panel};

pub(super) const ENTRIES: &[Entry] = &[
Entry { number: "Table 4.1", title: "The policies to evaluate", panels: &[
Panel::new("table-4.1-bandit", "Bandit", "env=bandit&collectors=os", "budget=8192&trials=200", "An episode is one pull, and the value is exact.").with(Extra::Policy(1.0, 0.78)),
Panel::new("table-4.1-gridworld", "GridWorld", "env=gridworld&collectors=os", "budget=2048&trials=200", "The shortest path takes 6 steps, and is worth 7.").with(Extra::Policy(7.18, 4.70)),
Panel::new("table-4.1-cartpole", "CartPole", "env=cartpole&policy=later&collectors=os", "budget=128&trials=100", "A pole that never fell would be worth 86.6.").with(Extra::Policy(147.44, 73.41)),
Panel::new("table-4.1-mountaincar", "MountainCar", "env=mountaincar&collectors=os", "budget=128&trials=100", "Many episodes miss the flag, so returns vary widely.").with(Extra::Policy(181.74, 7.76)),
] },
Entry { number: "Figure 4.1", title: "Sampling error", panels: &[
Panel::new("figure-4.1-bandit", "Bandit", "env=bandit&diagnostics=kl", "budget=8192&trials=200", "The sampling error of ROS and ROA falls much faster than that of OS."),
Panel::new("figure-4.1-gridworld", "GridWorld", "env=gridworld&diagnostics=kl", "budget=2048&trials=200", "ROS and ROA pull away from OS, and BPG levels off as it leaves π."),
Panel::new("figure-4.1-cartpole", "CartPole", "env=cartpole&policy=later&bpg.lr=5e-5&ros.alpha=10&diagnostics=kl", "budget=64&trials=40", "The thesis’s α = 10 over-corrects our policy, and raises the sampling error."),
Panel::new("figure-4.1-mountaincar", "MountainCar", "env=mountaincar&diagnostics=kl", "budget=64&trials=30", "With this network the collectors differ far less than with a table."),
] },
Entry { number: "Figure 4.2 and table 4.2", title: "Errors of MC, OIS and WRIS", panels: &[
Panel::new("figure-4.2-bandit", "Bandit", "env=bandit&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=8192&trials=200", "Noise in the rewards sets a floor that no collector can pass.").with(Extra::Errors(&[4.04e-5, 3.08e-5, 3.61e-5, 7.96e-5, 3.02e-5, 3.18e-5, 3.00e-5, 2.99e-5])),
Panel::new("figure-4.2-gridworld", "GridWorld", "env=gridworld&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=2048&trials=200", "WRIS repairs much of OS’s error. ROA, one deterministic run here, needs no repair.").with(Extra::Errors(&[8.23e-5, 2.78e-6, 7.46e-5, 2.35e-5, 4.04e-6, 1.21e-6, 1.64e-8, 5.45e-8])),
Panel::new("figure-4.2-cartpole", "CartPole", "env=cartpole&policy=later&bpg.lr=5e-5&ros.alpha=10&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=64&trials=40", "The published step sizes are too large for our policy: at this size every other collector trails OS.").with(Extra::Errors(&[6.72e-6, 2.68e-6, 4.74e-6, 3.23e-6, 4.87e-6, 2.79e-6, 2.75e-6, 2.48e-6])),
Panel::new("figure-4.2-mountaincar", "MountainCar", "env=mountaincar&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=64&trials=30", "No collector gains much here, and WRIS needs many episodes to catch up with MC.").with(Extra::Errors(&[1.59e-4, 1.25e-4, 1.74e-4, 1.24e-4, 1.87e-4, 1.44e-4, 1.26e-4, 1.20e-4])),
] },
Entry { number: "Figure 4.3", title: "Errors of FQE and MB", panels: &[
Panel::new("figure-4.3-bandit", "Bandit", "env=bandit&estimators=fqe,mb", "budget=8192&trials=200", "On a table FQE and MB are one estimator. The collectors differ until every arm has been tried."),
Panel::new("figure-4.3-gridworld", "GridWorld", "env=gridworld&estimators=fqe,mb", "budget=2048&trials=200", "The error vanishes once every move has been seen, and ROA sees them first."),
Panel::new("figure-4.3-cartpole", "CartPole", "env=cartpole&policy=later&bpg.lr=5e-5&ros.alpha=10&estimators=fqe,mb", "budget=16&trials=10", "Both fits can be far off on a few episodes, and improve quickly."),
Panel::new("figure-4.3-mountaincar", "MountainCar", "env=mountaincar&estimators=fqe,mb", "budget=16&trials=10", "On a few episodes both fits are far off, and MB stays too hopeful."),
] },
Entry { number: "Figure 4.4", title: "Starting from off-policy data", panels: &[
// The thesis starts from 100·T steps, and an earlier episode is nearly three times as long as one of π.
Panel::new("figure-4.4-gridworld", "GridWorld", "env=gridworld&collectors=os,ros,roa&estimators=wris,fqe&ros.earlier=0,1&roa.earlier=0,1&earlier=38&diagnostics=kl", "budget=100&trials=100", "ROS′ and ROA′ heed the earlier data, and cut its sampling error fastest. Unlike in the thesis, WRIS does not gain by it.").full("budget=100&trials=200"),
Panel::new("figure-4.4-cartpole", "CartPole (not in the thesis)", "env=cartpole&policy=later&ros.alpha=10&collectors=os,ros,roa&estimators=wris,fqe&ros.earlier=0,1&roa.earlier=0,1&earlier=100&diagnostics=kl", "steps=1500,15000&trials=4", "The same with a network. FQE copes with the mixed data far better than WRIS.").full("budget=100&trials=200"),
] },
];
