//! Methods that are not from the thesis, against those that are.

use super::{Entry, Panel};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    number: "Not in the thesis",
    title: "Closing on the floor",
    panels: &[
        Panel::new(
            "beyond-cartpole",
            "CartPole",
            "env=cartpole&curves=os:mc,os:cfdr,ros:mc,roa:mc,balanced:mc",
            "budget=128&trials=40",
            "BALANCED about halves the error with nothing to tune, and CFDR leaves every collector far behind.",
        ),
        Panel::new(
            "beyond-bandit",
            "Bandit",
            "env=bandit&curves=os:mc,ros:mc,roa:mc,revar:mb",
            "budget=4096&trials=400",
            "ROS and ROA pull each arm as often as π would. REVAR pulls the noisy ones more, and reaches the floor.",
        ),
        Panel::new(
            "beyond-gridworld",
            "GridWorld",
            "env=gridworld&curves=os:mc,os:mb,ros:mc,roa:mc,revar:mb",
            "budget=1024&trials=200",
            "No step is random, so the floor is 0. REVAR tries each move once, and is then exact.",
        ),
    ],
}];
