use rollout_lab::collect::{Collector, CollectorEntry, Data, Explanation, Noise};
use rollout_lab::policy::{Actor, Diverged};
use rollout_lab::setting::{Kind, Setting};

const GROUP: Setting =
    Setting::new("strat.group", "Group", Kind::Whole(1, 999), "Episodes in a group.").sweep().default("8");

pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "strat",
    title: "Stratified starts",
    help: "Spreads the first actions of a group of episodes evenly over π.",
    in_thesis: false,
    needs_table: false,
    data: Data { on_policy: true, ratios: false, independent: false },
    estimator: "mc",
    settings: &[GROUP],
    build: |context, values| {
        let (actor, group) = (Actor::new(&context.policy), values.whole(&GROUP));
        Box::new(Stratified { actor, group, episodes: 0, is_first_step: true })
    },
};

#[derive(Clone)]
struct Stratified {
    actor: Actor,
    group: u64,
    episodes: u64,
    is_first_step: bool,
}

impl Collector for Stratified {
    fn act(&mut self, state: &[f64], noise: &mut Noise, action: &mut [f64]) -> Result<Option<f64>, Diverged> {
        let slices = if std::mem::take(&mut self.is_first_step) { self.group } else { 1 };
        action.fill_with(|| ((self.episodes % slices) as f64 + noise.action.uniform()) / slices as f64);
        self.actor.at(state)?.invert(action);
        Ok(None)
    }

    fn end_episode(&mut self, _: f64) -> Result<(), Diverged> {
        (self.episodes, self.is_first_step) = (self.episodes + 1, true);
        Ok(())
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.actor.distribution().clone())
    }
}
