//! Chapter 5 of the thesis: settings and properties of ROS and ROA.

use super::{Entry, Panel};

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        number: "Figure 5.1",
        title: "The step size α of ROS",
        panels: &[
            Panel::new(
                "figure-5.1-gridworld",
                "GridWorld",
                "env=gridworld&collectors=os,ros&ros.alpha=1,10,100,1000,10000",
                "budget=4096&trials=200",
                "The more data there is, the more a large α gains.",
            ),
            Panel::new(
                "figure-5.1-cartpole",
                "CartPole",
                "env=cartpole&policy=later&collectors=os,ros&ros.alpha=0.1,1,10,100",
                "budget=64&trials=60",
                "A large α over-corrects, and its bias fades only slowly.",
            ),
            Panel::new(
                "figure-5.1-mountaincar",
                "MountainCar",
                "env=mountaincar&collectors=os,ros&ros.alpha=0.001,0.01,0.1,1",
                "budget=64&trials=50",
                "At this size no α clearly helps a Gaussian policy. Try α = 1000 to see it fail.",
            ),
            Panel::new(
                "figure-5.1-growing",
                "A growing α (not in the thesis)",
                "env=gridworld&collectors=os,ros&ros.alpha=10,1000&ros.growth=0,0.5,1",
                "budget=4096&trials=200",
                "The thesis proposes an α that grows. With p = 1 the error keeps falling faster than any fixed α allows.",
            ),
        ],
    },
    Entry {
        number: "Figure 5.2",
        title: "The settings ε and m of ROA",
        panels: &[
            Panel::new(
                "figure-5.2-gridworld",
                "ε on GridWorld",
                "env=gridworld&collectors=os,roa&roa.epsilon=0.05,0.2,0.5,1",
                "budget=4096&trials=200",
                "With a table, more corrections are better. A very small ε is worse than none.",
            ),
            Panel::new(
                "figure-5.2-cartpole",
                "ε on CartPole",
                "env=cartpole&policy=later&collectors=os,roa&roa.epsilon=0.01,0.05,0.2,0.5",
                "budget=64&trials=50",
                "With a network, a large ε is biased: its error stops falling.",
            ),
            Panel::new(
                "figure-5.2-mountaincar",
                "ε on MountainCar",
                "env=mountaincar&collectors=os,roa&roa.epsilon=0.01,0.05,0.2",
                "budget=64&trials=40",
                "At this size, no ε is clearly better than OS.",
            ),
            Panel::new(
                "figure-5.2-candidates",
                "m on MountainCar",
                "env=mountaincar&collectors=os,roa&roa.m=5,9,15,25",
                "budget=64&trials=30",
                "More candidates cost time, and matter little at this size.",
            ),
        ],
    },
    Entry {
        number: "Figure 5.3",
        title: "Distinct state–action pairs",
        panels: &[
            Panel::new(
                "figure-5.3-bandit",
                "Bandit",
                "env=bandit&diagnostics=pairs",
                "budget=8192&trials=200",
                "ROS and ROA have tried every arm while OS still lacks several.",
            ),
            Panel::new(
                "figure-5.3-gridworld",
                "GridWorld",
                "env=gridworld&diagnostics=pairs",
                "budget=4096&trials=200",
                "ROS finds new pairs fastest at first. ROA starts behind OS, and overtakes it.",
            ),
        ],
    },
    Entry {
        number: "Figure 5.4",
        title: "The mean gradient of ROS",
        panels: &[
            Panel::new(
                "figure-5.4-bandit",
                "Bandit",
                "env=bandit&collectors=os,ros&diagnostics=gradient",
                "budget=8192&trials=200",
                "The gradient shrinks towards 0, so ROS’s policy tends to π.",
            ),
            Panel::new(
                "figure-5.4-gridworld",
                "GridWorld",
                "env=gridworld&collectors=os,ros&diagnostics=gradient",
                "budget=4096&trials=200",
                "The gradient shrinks towards 0, and lies far below that of OS.",
            ),
            Panel::new(
                "figure-5.4-cartpole",
                "CartPole",
                "env=cartpole&policy=later&ros.alpha=10&collectors=os,ros&diagnostics=gradient",
                "budget=128&trials=40",
                "As the gradient shrinks, a fixed α corrects less and less.",
            ),
            Panel::new(
                "figure-5.4-mountaincar",
                "MountainCar",
                "env=mountaincar&collectors=os,ros&diagnostics=gradient",
                "budget=128&trials=30",
                "The gradient shrinks here too, though the error does not gain.",
            ),
        ],
    },
];
