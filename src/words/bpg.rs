//! Why BPG so often looks like OS, and a case where it does not.

/// The explanation.
pub const WHY_IT_TRACKS_OS: &str = "BPG starts as π and takes one small step after each batch of episodes, so for \
    hundreds of episodes it is still nearly π. Larger steps are no cure on long episodes: a ratio is a product over \
    all their steps, and soon varies more than the returns did.";

/// What the link below shows.
pub const WHERE_IT_WINS: &str = "It wins where a rare action holds most of the return";

/// A bandit on which one arm in ten pays nearly everything.
pub const WINNING_LINK: &str = "env=bandit&bandit.means=0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,10&bandit.stds=0.1\
    &policy=uniform&collectors=os,bpg&bpg.lr=0.05&budget=4096";
