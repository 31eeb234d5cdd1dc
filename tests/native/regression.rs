//! The set behaviour policy, Hanna's domains, and regression importance sampling.

use std::collections::BTreeSet;

use rollout_lab::experiment::Summary;

use crate::support::{assert_close, dataset, every_episode, last_point, means, plan, run, steps};

const HANNAS_GRID: &str = "env=gridworld&gridworld.goal=100&gridworld.wall=cell";

fn truth(link: &str) -> f64 {
    plan(link).outline.truth.known().unwrap().value
}

fn mse(summary: &Summary, curve: usize) -> f64 {
    last_point(summary, curve).accuracy.unwrap().mse
}

#[test]
fn hannas_grid_has_its_known_values() {
    // Worked out apart from this code, by backward induction on the rules in the code of Hanna, Niekum and Stone (2019).
    assert_close(truth(&format!("{HANNAS_GRID}&policy=uniform")), 2.974285, 1e-6);
    assert_close(truth("env=gridworld&gridworld.wall=cell&policy=uniform"), -72.412723, 1e-6);
    assert_close(truth(&format!("{HANNAS_GRID}&policy=hanna")), 86.090300, 1e-6);

    let plan = plan(&format!("{HANNAS_GRID}&policy=hanna&collectors=fixed"));
    let chance = plan.policy.chances().unwrap();
    let halved = |state, action| {
        chance(state, action).sqrt() / (0..4).map(|other| chance(state, other).sqrt()).sum::<f64>()
    };
    assert_close(plan.experiment.task.domain.table().unwrap().value(halved, 1.0, 100), 96.881459, 1e-6);
    let returns: rollout_lab::math::Tally =
        dataset(&plan, 4000).finished().map(|episode| episode.discounted_return).collect();
    assert_close(returns.mean(), 96.881459, 4.0 * returns.standard_error());
}

#[test]
fn singlepath_has_the_value_and_the_variance_that_listing_its_episodes_gives() {
    let plan = plan("env=singlepath&collectors=fixed&episodes=1&trials=10000");
    let (mut mean, mut square) = (0.0, 0.0);
    for episode in every_episode(&plan.experiment.task.domain.table().unwrap(), 0, 5) {
        let chance: f64 =
            episode.iter().map(|branch| [0.6, 0.4][branch.action] * branch.probability).product();
        let ratio: f64 = episode.iter().map(|branch| [0.4 / 0.6, 0.6 / 0.4][branch.action]).product();
        let term = ratio * episode.iter().map(|branch| branch.reward).sum::<f64>();
        (mean, square) = (mean + chance * term, square + chance * term * term);
    }
    // Five steps that each pay with probability 0.4, and Σₖ C(5, k)·(0.16/0.6)ᵏ·(0.36/0.4)⁵⁻ᵏ·k² − 4.
    assert_close(mean, 2.0, 1e-12);
    assert_close(square - mean * mean, 0.728601, 1e-6);
    let accuracy = last_point(&plan.summarise().unwrap(), 0).accuracy.unwrap();
    assert_close(accuracy.mse, 0.728601, 4.0 * accuracy.mse_se.unwrap());
}

#[test]
fn the_linear_system_has_the_value_of_an_independent_simulation() {
    // That gave −359.2 with a standard error of 0.4, and a deviation of 84.
    let plan = plan("env=lds");
    assert_close(plan.outline.truth.known().unwrap().value, -359.2, 3.0 * 0.4);
    assert_close(plan.outline.pilot.returns.variance().sqrt(), 84.0, 8.0);
}

#[test]
fn with_the_whole_history_ris_weights_each_distinct_episode_by_its_true_chance() {
    for episodes in [3, 20, 2000] {
        let plan = plan(&format!(
            "env=singlepath&singlepath.stay=0&curves=fixed:ris&ris.n=4,0&episodes={episodes}&trials=1"
        ));
        let distinct: BTreeSet<Vec<_>> = steps(&plan, episodes)
            .chunks(5)
            .map(|steps| steps.iter().map(|(step, _)| step.action[0] as usize).collect())
            .collect();
        let term = |actions: &Vec<usize>| {
            actions.iter().map(|&action| [0.4, 0.6][action]).product::<f64>()
                * (5 - actions.iter().sum::<usize>()) as f64
        };
        let summary = plan.summarise().unwrap();
        assert_close(means(&summary, 0)[0].unwrap(), distinct.iter().map(term).sum(), 1e-12);
        if episodes == 2000 {
            assert_eq!(distinct.len(), 32);
            assert_close(means(&summary, 0)[0].unwrap(), 2.0, 1e-12);
            assert!(mse(&summary, 1) > 1e-12);
        }
    }
}

#[test]
fn the_swap_in_pdis_matches_counts_by_hand() {
    let plan = plan("env=singlepath&gamma=0.9&curves=fixed:ris-pdis&episodes=30&trials=1");
    let steps: Vec<_> = steps(&plan, 30).into_iter().map(|(step, _)| step).collect();
    let (mut ratio, mut sum) = (1.0, 0.0);
    for step in &steps {
        let here = || steps.iter().filter(|other| other.observation == step.observation);
        let empirical =
            here().filter(|other| other.action == step.action).count() as f64 / here().count() as f64;
        ratio = if step.t == 0 { 1.0 } else { ratio } * [0.4, 0.6][step.action[0] as usize] / empirical;
        sum += step.discount * ratio * step.reward;
    }
    assert_close(means(&plan.summarise().unwrap(), 0)[0].unwrap(), sum / 30.0, 1e-12);
}

#[test]
fn the_swap_in_wdr_is_exact_once_the_first_half_has_seen_every_move() {
    let summary = run("env=singlepath&singlepath.stay=0&curves=fixed:ris-wdr&episodes=4,200&trials=5");
    assert!(!summary.point(0, 0).accuracy.unwrap().exact && last_point(&summary, 0).accuracy.unwrap().exact);
}

#[test]
fn ris_beats_the_true_ratios() {
    for link in [
        format!("{HANNAS_GRID}&policy=hanna&episodes=200&trials=60"),
        "env=singlepath&episodes=500&trials=60".into(),
    ] {
        let summary = run(&format!("{link}&curves=fixed:ois,fixed:ris"));
        assert!(mse(&summary, 1) < mse(&summary, 0) / 1.5, "{link}");
    }
}

#[test]
fn every_form_of_the_datas_policy_finds_a_wider_gaussian() {
    // Unweighted, these episodes are off by many deviations of WIS.
    let link = "env=arm&horizon=3&fixed.width=1.5&episodes=1200&trials=4";
    let summary = run(&format!("{link}&curves=fixed:wris&ris.model=refit,linear,net0,net2"));
    let plan = plan(&format!("{link}&collectors=fixed"));
    let plain = dataset(&plan, 1200).finished().map(|episode| episode.discounted_return).sum::<f64>()
        / 1200.0
        - summary.truth().unwrap().value;
    (0..4).for_each(|curve| {
        assert!(
            mse(&summary, curve) < plain * plain / 50.0,
            "{curve}: {} beside {plain}",
            mse(&summary, curve)
        )
    });
}

#[test]
fn on_a_bandit_ris_misses_the_arms_that_were_never_pulled() {
    // An arm is missed with the chance (1 − b)ᵐ, and then adds 0 in place of π·μ. Here b is uniform.
    let link = "env=bandit&bandit.means=1,2,5&bandit.stds=0.5&policy.probabilities=0.2,0.3,0.5&fixed.power=0&curves=fixed:ris&episodes=4&trials=10000";
    let point = last_point(&run(link), 0);
    let expected = -(0.2 + 0.6 + 2.5) * 16.0 / 81.0;
    assert_close(point.accuracy.unwrap().bias, expected, 4.0 * (point.moments.unwrap().1 / 1e4).sqrt());
}
