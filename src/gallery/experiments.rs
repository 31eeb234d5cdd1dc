//! Chapter 4 of the thesis. The numbers are those of its tables 4.1 and 4.2.

use super::{Entry, Extra, Panel};

pub(super) const ENTRIES: &[Entry] = &[
Entry { number: "Table 4.1", title: "The policies to evaluate", panels: &[
Panel::new("table-4.1-bandit", "Bandit", "env=bandit&collectors=os", "budget=8192&trials=200", "An episode is one pull, and the value is exact.").with(Extra::Policy(1.0, 0.78)),
Panel::new("table-4.1-gridworld", "GridWorld", "env=gridworld&collectors=os", "budget=2048&trials=200", "The shortest path takes 6 steps, and is worth 7.").with(Extra::Policy(7.18, 4.70)),
Panel::new("table-4.1-cartpole", "CartPole", "env=cartpole&policy=later&collectors=os", "budget=128&trials=100", "A pole that never fell would be worth 86.6.").with(Extra::Policy(147.44, 73.41)),
Panel::new("table-4.1-mountaincar", "MountainCar", "env=mountaincar&collectors=os", "budget=128&trials=100", "Most episodes miss the flag, so returns vary widely.").with(Extra::Policy(181.74, 7.76)),
] },
Entry { number: "Figure 4.1", title: "Sampling error", panels: &[
Panel::new("figure-4.1-bandit", "Bandit", "env=bandit&diagnostics=kl", "budget=8192&trials=200", "The sampling error of ROS and ROA falls much faster than that of OS."),
Panel::new("figure-4.1-gridworld", "GridWorld", "env=gridworld&diagnostics=kl", "budget=2048&trials=200", "ROS over-corrects at first, and then pulls away from OS."),
Panel::new("figure-4.1-cartpole", "CartPole", "env=cartpole&policy=later&diagnostics=kl", "budget=64&trials=40", "ROS leads early, while ROA corrects only one step in twenty."),
Panel::new("figure-4.1-mountaincar", "MountainCar", "env=mountaincar&diagnostics=kl", "budget=64&trials=30", "With a network the gaps are far smaller than with a table."),
] },
Entry { number: "Figure 4.2 and table 4.2", title: "Errors of MC, OIS and WRIS", panels: &[
Panel::new("figure-4.2-bandit", "Bandit", "env=bandit&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=8192&trials=200", "Noise in the rewards sets a floor that no collector can pass.").with(Extra::Errors(&[4.04e-5, 3.08e-5, 3.61e-5, 7.96e-5, 3.02e-5, 3.18e-5, 3.00e-5, 2.99e-5])),
Panel::new("figure-4.2-gridworld", "GridWorld", "env=gridworld&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=2048&trials=200", "WRIS repairs much of OS’s error. ROA, one deterministic run here, needs no repair.").with(Extra::Errors(&[8.23e-5, 2.78e-6, 7.46e-5, 2.35e-5, 4.04e-6, 1.21e-6, 1.64e-8, 5.45e-8])),
Panel::new("figure-4.2-cartpole", "CartPole", "env=cartpole&policy=later&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=64&trials=40", "WRIS does harm on few episodes, and helps on many.").with(Extra::Errors(&[6.72e-6, 2.68e-6, 4.74e-6, 3.23e-6, 4.87e-6, 2.79e-6, 2.75e-6, 2.48e-6])),
Panel::new("figure-4.2-mountaincar", "MountainCar", "env=mountaincar&curves=os:mc,os:wris,bpg:ois,bpg:wris,ros:mc,ros:wris,roa:mc,roa:wris", "budget=64&trials=30", "No collector gains much here, and WRIS needs many episodes to catch up with MC.").with(Extra::Errors(&[1.59e-4, 1.25e-4, 1.74e-4, 1.24e-4, 1.87e-4, 1.44e-4, 1.26e-4, 1.20e-4])),
] },
Entry { number: "Figure 4.3", title: "Errors of FQE and MB", panels: &[
Panel::new("figure-4.3-bandit", "Bandit", "env=bandit&estimators=fqe,mb", "budget=8192&trials=200", "On a table FQE and MB are one estimator. The collectors differ until every arm has been tried."),
Panel::new("figure-4.3-gridworld", "GridWorld", "env=gridworld&estimators=fqe,mb", "budget=2048&trials=200", "The error vanishes once every move has been seen, and ROA sees them first."),
Panel::new("figure-4.3-cartpole", "CartPole", "env=cartpole&policy=later&estimators=fqe,mb", "budget=16&trials=10", "Both fits can be far off on a few episodes, and improve quickly."),
Panel::new("figure-4.3-mountaincar", "MountainCar", "env=mountaincar&estimators=fqe,mb", "budget=16&trials=10", "The flag is rarely reached, so both fits have little to learn from."),
] },
Entry { number: "Figure 4.4", title: "Starting from off-policy data", panels: &[
Panel::new("figure-4.4-gridworld", "GridWorld", "env=gridworld&collectors=os,ros,roa&estimators=wris,fqe&ros.earlier=0,1&roa.earlier=0,1&earlier=100&diagnostics=kl", "budget=100&trials=100", "ROS′ and ROA′ heed the 100 earlier episodes, and cut the sampling error of the whole data fastest.").full("budget=100&trials=200"),
Panel::new("figure-4.4-cartpole", "CartPole (not in the thesis)", "env=cartpole&policy=later&collectors=os,ros,roa&estimators=wris,fqe&ros.earlier=0,1&roa.earlier=0,1&earlier=100&diagnostics=kl", "steps=1500,15000&trials=4", "The same with a network, where the earlier data can only be corrected in part.").full("budget=100&trials=200"),
] },
];
