//! The contributions of Hanna's dissertation.

use super::{Entry, Panel};

const SOURCE: &str = "Hanna’s dissertation";

pub(super) const ENTRIES: &[Entry] = &[
    Entry { number: SOURCE, title: "Regression importance sampling", panels: &[
        Panel::new("ris-off-policy", "GridWorld, off-policy", "env=gridworld&policy=hanna&gridworld.goal=100&gridworld.wall=cell&curves=fixed:ois,fixed:ris,fixed:wis,fixed:wris,fixed:pdis,fixed:ris-pdis", "episodes=10,30,100,300,1000&trials=100", "Each estimator gains from the policy that the data appears to follow, though the true one is known.").full("episodes=10,100,1000,10000&trials=200"),
        Panel::new("ris-on-policy", "GridWorld, on-policy", "env=gridworld&policy=hanna&gridworld.goal=100&gridworld.wall=cell&curves=os:mc,os:ris,os:wris", "episodes=10,100,1000,4000&trials=60", "Even π’s own episodes are worth reweighting, once there are enough to count.").full("episodes=10,100,1000,10000&trials=200"),
        Panel::new("ris-history", "SinglePath, for each n", "env=singlepath&curves=fixed:ois,fixed:ris&ris.n=0,1,2,3,4", "episodes=10,30,100,300,1000,3000&trials=100", "A longer history is worse on few episodes, and better on many.").full("episodes=10,30,100,300,1000,3000,10000&trials=1000"),
        Panel::new("ris-linear", "Linear system", "env=lds&curves=fixed:ois,fixed:ris,fixed:wis,fixed:wris", "episodes=30,100,300,1000&trials=200", "Least squares removes about a third of the error of OIS.").full("episodes=10,100,1000,10000&trials=1000"),
        Panel::new("ris-network", "Linear system, with networks", "env=lds&curves=fixed:ois,fixed:ris&ris.model=linear,net0,net2", "episodes=30,100,300&trials=40", "A network that is stopped early makes up for an unknown behaviour policy, but does not beat the true one.").full("episodes=30,100,300,1000&trials=200"),
        Panel::new("ris-bandit", "Fifty arms", "env=bandit&bandit.means=0,0.14,0.28,0.42,0.56,0.7,0.84,0.98,0.12,0.26,0.4,0.54,0.68,0.82,0.96,0.1,0.24,0.38,0.52,0.66,0.8,0.94,0.08,0.22,0.36,0.5,0.64,0.78,0.92,0.06,0.2,0.34,0.48,0.62,0.76,0.9,0.04,0.18,0.32,0.46,0.6,0.74,0.88,0.02,0.16,0.3,0.44,0.58,0.72,0.86&bandit.stds=1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1,1,0.1,0.1,0.1,0.1&curves=os:mc,os:ris,revar:ris", "episodes=10,25,50,100,200,400,1600&trials=400", "RIS counts an unseen arm as 0, so it is biased until all have come up. REVAR pulls each at once, and then the noisy ones.").full("episodes=10,25,50,100,200,400,1600,6400&trials=2000"),
    ] },
    Entry { number: SOURCE, title: "Behaviour policy search", panels: &[
        Panel::new("bpg-options", "Baseline and normalised step", "env=gridworld&gridworld.slip=0.2&curves=os:mc,bpg:ois&bpg.lr=0.1&bpg.batch=100&bpg.baseline=0,1&bpg.normalise=1", "episodes=100,1000,8000&trials=200", "Steps of one length are safe whatever the returns’ size. With the slips’ noise, the gain is a few percent at the most.").full("episodes=100,1000,10000,100000&trials=1000"),
        Panel::new("bpg-doubly-robust", "DR-BPG", "env=gridworld&gridworld.slip=0.2&curves=os:sdr,drbpg:sdr&bpg.lr=0.3&bpg.batch=100&bpg.baseline=1&bpg.normalise=1&sdr.episodes=10", "episodes=100,1000,8000&trials=200", "The model has seen ten episodes. DR-BPG spends its steps where that model is poor.").full("episodes=100,1000,10000,100000&trials=1000"),
        Panel::new("bpg-improve", "Learning on CartPole", "study=bpg-improve&env=cartpole", "trials=30", "Learning from a fixed behaviour policy stalls as π moves away from it, searched or not.").full("trials=200"),
        Panel::new("bpg-improve-gridworld", "Learning on GridWorld", "study=bpg-improve&env=gridworld", "trials=50", "The searched policy gives the first gradient more accurately.").full("trials=400"),
    ] },
    Entry { number: SOURCE, title: "Sampling error in learning", panels: &[
        Panel::new("sec-gridworld", "Policy gradient on GridWorld", "study=sec&env=gridworld", "trials=100", "The correction halves the gradient’s error. A baseline removes much the same noise: try one.").full("trials=1000"),
        Panel::new("sec-cartpole", "Policy gradient on CartPole", "study=sec&env=cartpole", "trials=20", "The corrected gradient learns sooner.").full("trials=200"),
        Panel::new("psec", "Batch TD", "study=psec&env=gridworld", "trials=200", "No step is random, so the corrected values are exact once every move has been seen.").full("trials=2000"),
    ] },
    Entry { number: SOURCE, title: "Safety bounds", panels: &[
        Panel::new("bounds-gridworld", "Slippery GridWorld", "study=bounds&env=gridworld", "trials=100", "The two bounds that use a model are the tightest. The theory’s limit on a model’s error is far above the actual one.").full("trials=1000"),
        Panel::new("bounds-wrong", "A wrong model", "study=bounds&env=gridworld&policy=early&gridworld.goal=10&gridworld.wall=step&methods=mb,wdr,mb-wrong,wdr-wrong", "trials=100", "A model that denies the slips makes MB wrong every time. WDR is no worse for it, but is wrong more often than it should be.").full("trials=1000"),
        Panel::new("bounds-mountaincar", "MountainCar", "study=bounds&env=mountaincar-discrete", "trials=8", "Random actions seldom reach the flag, and OIS learns nothing from them.").full("bounds.resamples=2000&trials=400"),
    ] },
    Entry { number: SOURCE, title: "Grounding a simulator", panels: &[
        Panel::new("gat-arm", "Two-joint arm", "study=gat&env=arm", "trials=30", "The real joints have inertia, and overshoot. Step through the rounds, and see the grounded arm join the real one.").full("trials=200"),
        Panel::new("gat-mountaincar", "MountainCar", "study=gat&env=mountaincar", "trials=16", "The real engine is weaker, so a controller that saves fuel in the simulator often misses the flag.").full("trials=200"),
    ] },
];
