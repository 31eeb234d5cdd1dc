//! BPG's options, and DR-BPG.

use rollout_lab::collect::{Collector, Context, Explanation, Noise};
use rollout_lab::env::{Branch, Counts, Table, Transition};
use rollout_lab::experiment::Plan;
use rollout_lab::policy::Distribution;

use crate::support::{assert_close, every_episode, last_point, means, plan, run};

/// Small enough that b stays π to seven digits.
const RATE: f64 = 1e-8;

fn collector(plan: &Plan) -> Box<dyn Collector> {
    let (arm, task) = (&plan.experiment.arms[0], &plan.experiment.task);
    (arm.collector.build)(
        &Context { policy: plan.policy.clone(), return_scale: 1.0, gamma: task.gamma, horizon: task.horizon },
        &arm.values,
    )
}

/// Leads a collector through an episode, by trying its noise until it takes each action.
fn lead(collector: &mut Box<dyn Collector>, episode: &[Branch]) {
    let mut total = 0.0;
    for (t, branch) in (0..).zip(episode) {
        let (observation, mut action) = (vec![branch.state as f64], vec![0.0]);
        let acting = (0..).find_map(|attempt| {
            let mut copy = collector.clone();
            copy.act(&observation, &mut Noise::of_episode(0, 0, attempt).1, &mut action).unwrap();
            (action[0] == branch.action as f64).then_some(copy)
        });
        (*collector, total) = (acting.unwrap(), total + branch.reward);
        let next_observation = vec![branch.next.unwrap_or(5) as f64];
        let step = Transition {
            t,
            observation,
            action,
            reward: branch.reward,
            next_observation,
            terminated: branch.next.is_none(),
            discount: 1.0,
            ..Default::default()
        };
        collector.observe(&step).unwrap();
    }
    collector.end_episode(total).unwrap();
}

/// b's logit of action 0 in each state.
fn logits(collector: &dyn Collector) -> Vec<f64> {
    let logit = |state| {
        let mut copy = dyn_clone::clone_box(collector);
        copy.act(&[f64::from(state)], &mut Noise::of_episode(0, 0, 0).1, &mut [0.0]).unwrap();
        let Explanation::Sampled(Distribution::Categorical(behaviour)) = copy.explain() else {
            unreachable!()
        };
        behaviour.logits()[0]
    };
    (0..5).map(logit).collect()
}

/// The chance of an episode if one state's logit of action 0 is shifted, and each of its steps' ρₜ.
fn under(episode: &[Branch], state: usize, shift: f64) -> (f64, Vec<f64>) {
    let (mut chance, mut ratio, mut ratios) = (1.0, 1.0, Vec::new());
    for branch in episode {
        let odds = [0.4 * libm::exp(if branch.state == state { shift } else { 0.0 }), 0.6];
        let behaviour = odds[branch.action] / (odds[0] + odds[1]);
        (chance, ratio) =
            (chance * behaviour * branch.probability, ratio * [0.4, 0.6][branch.action] / behaviour);
        ratios.push(ratio);
    }
    (chance, ratios)
}

/// The mean step of a collector is minus the slope of the mean square of `estimate`.
fn assert_descends(
    start: &(dyn Collector + 'static),
    table: &Table,
    estimate: impl Fn(&[Branch], &[f64]) -> f64,
) {
    let (episodes, mut mean_step) = (every_episode(table, 0, 5), [0.0; 5]);
    for episode in &episodes {
        let mut collector = dyn_clone::clone_box(start);
        lead(&mut collector, episode);
        for ((mean, after), before) in mean_step.iter_mut().zip(logits(&*collector)).zip(logits(start)) {
            *mean += under(episode, 0, 0.0).0 * (after - before) / RATE;
        }
    }
    for (state, step) in mean_step.into_iter().enumerate() {
        let mean_square = |shift| {
            let term = |episode: &Vec<Branch>| {
                let (chance, ratios) = under(episode, state, shift);
                chance * estimate(episode, &ratios) * estimate(episode, &ratios)
            };
            episodes.iter().map(term).sum::<f64>()
        };
        assert!(step.abs() > 1e-4, "state {state} has no slope to test");
        assert_close(step, -(mean_square(1e-5) - mean_square(-1e-5)) / 2e-5, 1e-5);
    }
}

#[test]
fn bpg_descends_the_listed_mse_with_or_without_its_baseline() {
    for baseline in [0, 1] {
        let plan =
            plan(&format!("env=singlepath&collectors=bpg&bpg.batch=1&bpg.lr={RATE}&bpg.baseline={baseline}"));
        let (table, mut collector) = (plan.experiment.task.domain.table().unwrap(), collector(&plan));
        lead(&mut collector, &every_episode(&table, 0, 5)[0]);
        assert_descends(&*collector, &table, |episode, ratios| {
            ratios[4] * episode.iter().map(|branch| branch.reward).sum::<f64>()
        });
    }
}

#[test]
fn dr_bpg_descends_the_listed_mse_of_its_models_estimate() {
    let plan = plan(&format!("env=singlepath&collectors=drbpg&bpg.batch=1&bpg.lr={RATE}"));
    let (table, mut collector, mut counts) =
        (plan.experiment.task.domain.table().unwrap(), collector(&plan), Counts::new(6));
    // One episode, ten times. A model that had seen every pair would be exact, and leave no slope.
    let is_seen = |episode: &Vec<Branch>| {
        episode.iter().map(|branch| (branch.state, branch.action)).eq([0, 1, 0, 0, 1].into_iter().enumerate())
    };
    for episode in [&every_episode(&table, 0, 5).into_iter().find(is_seen).unwrap(); 10] {
        lead(&mut collector, episode);
        episode
            .iter()
            .enumerate()
            .for_each(|(t, branch)| counts.add(t, branch.state, branch.action, branch.reward, branch.next));
    }
    let model = counts.table();
    let values = model.values(plan.policy.chances().unwrap(), 1.0, 5);
    assert_descends(&*collector, &table, |episode, ratios| {
        let error = |t: usize, branch: &Branch| {
            branch.target(1.0, values.with(4 - t))
                - model.action_value(branch.state, branch.action, 1.0, values.with(4 - t))
        };
        values.with(5)[0]
            + episode.iter().enumerate().map(|(t, branch)| ratios[t] * error(t, branch)).sum::<f64>()
    });
}

#[test]
fn a_normalised_step_is_as_long_as_the_rate() {
    let plan = plan("env=singlepath&collectors=bpg&bpg.batch=1&bpg.lr=0.25&bpg.normalise=1");
    let mut collector = collector(&plan);
    let before = logits(&*collector);
    lead(&mut collector, &every_episode(&plan.experiment.task.domain.table().unwrap(), 0, 5)[0]);
    // The other action's logit moves as far the other way.
    let squares: f64 = logits(&*collector)
        .iter()
        .zip(before)
        .map(|(after, before)| 2.0 * (after - before) * (after - before))
        .sum();
    assert_close(squares.sqrt(), 0.25, 1e-12);
}

#[test]
fn with_no_step_each_search_is_its_on_policy_estimator() {
    let summary = run(
        "env=gridworld&gridworld.slip=0.2&curves=os:mc,os:sdr,bpg:ois,drbpg:sdr&bpg.lr=0&bpg.baseline=1&bpg.normalise=1&episodes=50&trials=3",
    );
    assert_close(means(&summary, 2)[0].unwrap(), means(&summary, 0)[0].unwrap(), 1e-12);
    assert_close(means(&summary, 3)[0].unwrap(), means(&summary, 1)[0].unwrap(), 1e-12);
}

#[test]
fn dr_bpg_is_unbiased() {
    let point = last_point(
        &run(
            "env=gridworld&gridworld.slip=0.2&collectors=drbpg&bpg.lr=0.1&bpg.normalise=1&episodes=50&trials=2000",
        ),
        0,
    );
    assert_close(point.accuracy.unwrap().bias, 0.0, 4.0 * (point.moments.unwrap().1 / 2000.0).sqrt());
}

#[test]
fn a_behaviour_in_proportion_to_policy_times_reward_has_no_variance() {
    // The rewards are in proportion to π, so b ∝ π·r is π².
    let link = "env=bandit&bandit.means=2,3,5&bandit.stds=0&policy.probabilities=0.2,0.3,0.5&collectors=fixed&fixed.power=2&episodes=1&trials=20";
    assert!(last_point(&run(link), 0).accuracy.unwrap().exact);
}
