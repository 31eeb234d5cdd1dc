//! The methods that are not from the thesis, and the floor.

use rollout_lab::estimate::critic::Opinion;
use rollout_lab::estimate::{Context, Dataset, Evidence, NoInterval, Outcome, dr};
use rollout_lab::experiment::{Experiment, Job, Plan, Registry, Report, Run, Summary, Unit};
use rollout_lab::math::Tally;

use crate::support::{assert_close, last_point, plan, plan_with, policy, run};

/// The first arm's first trial, with its outcomes.
fn data(plan: &Plan, episodes: u64) -> (Context, Dataset, Vec<Outcome>) {
    let (arm, task) = (&plan.experiment.arms[0], &plan.experiment.task);
    let (mut run, mut dataset, mut log_weight) =
        (Run::new(plan, arm, 0), Dataset::new(plan.policy.spaces()), 0.0);
    while run.is_early() || run.count(Unit::Episodes) < episodes {
        run.step().unwrap();
        let (step, log_ratio) = run.last();
        log_weight = log_ratio.unwrap() + if step.t == 0 { 0.0 } else { log_weight };
        dataset.push(step, log_weight);
    }
    let context =
        Context { policy: plan.policy.clone(), gamma: task.gamma, horizon: task.horizon, data: arm.data };
    (context, dataset, run.outcomes())
}

fn last_outcomes(plan: &Plan) -> Vec<Outcome> {
    let mut all = Vec::new();
    for trial in 0..plan.outline.trials {
        plan.run(Job::Trial(trial), |report| {
            if let Report::Checkpoint { outcomes, .. } = report {
                all.extend(outcomes)
            }
        })
        .unwrap();
    }
    all
}

fn mse(summary: &Summary, curve: usize) -> f64 {
    last_point(summary, curve).accuracy.unwrap().mse
}

#[track_caller]
fn assert_unbiased(summary: &Summary, curve: usize) {
    let (point, truth) = (last_point(summary, curve), summary.truth().unwrap());
    let error = (point.moments.unwrap().1 / f64::from(point.trials)
        + truth.standard_error * truth.standard_error)
        .sqrt();
    assert_close(point.accuracy.unwrap().bias, 0.0, 3.0 * error);
}

#[test]
fn a_critic_of_zero_leaves_per_decision_importance_sampling() {
    let plan = plan("env=gridworld&gamma=0.9&earlier=30&curves=os:pdis,os:pdwis");
    let (context, dataset, outcomes) = data(&plan, 5);
    let (evidence, zeros) = (Evidence::new(&context, &dataset), vec![Opinion::default(); dataset.len()]);
    assert_close(dr::ordinary(&evidence, &zeros).unwrap().value, outcomes[0].unwrap().value, 1e-12);
    assert_close(dr::weighted(&evidence, &zeros).unwrap().value, outcomes[1].unwrap().value, 1e-12);
}

#[test]
fn an_exact_critic_of_a_deterministic_task_gives_the_true_value_on_any_data() {
    // The earlier episodes are near uniform, and each half of them has tried every move.
    let summary = run("env=gridworld&gamma=0.95&earlier=600&episodes=1&trials=2&curves=os:dr,os:wdr,os:cfdr");
    (0..3).for_each(|curve| assert!(mse(&summary, curve) < 1e-20, "{curve}: {}", mse(&summary, curve)));
}

#[test]
fn cross_fitting_removes_the_bias_of_a_critic_that_saw_its_episodes() {
    // With 8 pulls of 30 arms, the count model takes most arms to pay nothing, and finds no error in the others.
    let summary = run("env=bandit&episodes=8&trials=4000&curves=os:dr,os:cfdr");
    assert!(last_point(&summary, 0).accuracy.unwrap().biased);
    assert_unbiased(&summary, 1);
    assert_unbiased(
        &run("env=gridworld&gridworld.slip=0.3&earlier=4&episodes=4&trials=4000&curves=os:cfdr"),
        0,
    );
}

#[test]
fn a_network_critic_cuts_the_error_of_monte_carlo() {
    for env in ["cartpole", "cartpole-continuous"] {
        let summary = run(&format!("env={env}&episodes=64&trials=12&curves=os:mc,os:cfdr"));
        assert!(mse(&summary, 1) < mse(&summary, 0) / 2.0, "{env}");
        assert_unbiased(&summary, 1);
    }
}

#[test]
fn each_balanced_episode_follows_the_policy() {
    // The second episode is the one that is pushed hardest against the first. Its returns must be π's.
    for link in ["env=gridworld", "env=cartpole&horizon=25", "env=cartpole-continuous&horizon=25"] {
        let returns = |collector: &str| -> Tally {
            let plan = plan(&format!("{link}&collectors={collector}"));
            let second = |trial| {
                let mut run = Run::new(&plan, &plan.experiment.arms[0], trial);
                run.advance(2, Unit::Episodes);
                run.last().0.return_so_far
            };
            (0..3000).map(second).collect()
        };
        let (ours, plain) = (returns("balanced"), returns("os"));
        assert_close(ours.mean(), plain.mean(), 3.0 * std::f64::consts::SQRT_2 * plain.standard_error());
        assert_close(ours.variance() / plain.variance(), 1.0, 0.2);
    }
}

#[test]
fn balanced_data_varies_less_and_has_no_bias() {
    for env in ["gridworld", "cartpole", "cartpole-continuous"] {
        let summary = run(&format!("env={env}&episodes=128&trials=80&collectors=os,balanced"));
        assert!(mse(&summary, 1) < mse(&summary, 0) / 1.5, "{env}");
        assert_unbiased(&summary, 1);
    }
}

#[test]
fn twin_s_halves_do_not_hear_of_each_other() {
    // The odd half starts afresh, so its first episode has a fair coin where BALANCED must answer the episode before.
    let repeats = |collector: &str| {
        let plan = plan(&format!("env=bandit&bandit.means=0,1&bandit.stds=0&curves={collector}:mc"));
        let pulls = |trial| {
            let mut run = Run::new(&plan, &plan.experiment.arms[0], trial);
            [(); 3].map(|()| run.step().unwrap().reward)
        };
        [1, 2].map(|later| (0..1000).map(pulls).filter(|pulls| pulls[0] == pulls[later]).count() as f64)
    };
    assert_eq!((repeats("balanced")[0], repeats("twin")[1]), (0.0, 0.0));
    assert_close(repeats("twin")[0], 500.0, 50.0);
    assert_unbiased(&run("env=gridworld&gridworld.slip=0.3&episodes=8&trials=4000&collectors=twin"), 0);
}

#[test]
fn revar_pulls_arms_in_proportion_to_chance_times_deviation() {
    // π·σ is 0.8, 0.6 and 0, so the floor of one pull is 1.4².
    let link = "env=bandit&bandit.means=1,2,3&bandit.stds=1,3,5&collectors=revar&steps=7000";
    let plan = plan_with(link, policy(r#""probabilities": [[0.8, 0.2, 0]]"#));
    let (mut run, mut pulls) = (Run::new(&plan, &plan.experiment.arms[0], 0), [0.0; 3]);
    (0..7000).for_each(|_| pulls[run.step().unwrap().action[0] as usize] += 1.0);
    assert_close(pulls[0], 4000.0, 120.0);
    assert_eq!(pulls[2], 0.0);
    assert_close(Summary::new(plan.outline).floor(7000).unwrap(), 1.96 / 7000.0, 1e-15);
}

#[test]
fn revar_finds_every_move_of_the_grid() {
    for policy in ["early", "uniform"] {
        let summary = run(&format!("env=gridworld&policy={policy}&collectors=revar&steps=300&trials=1"));
        assert!(last_point(&summary, 0).accuracy.unwrap().exact);
        assert!(summary.floor(300).unwrap() < 1e-25);
    }
}

#[test]
fn revar_is_refused_on_continuous_states() {
    let problems = Experiment::parse("env=cartpole&collectors=os,revar", &Registry::default()).err().unwrap();
    assert!(problems.to_string().starts_with("collectors: revar needs discrete states"));
}

#[test]
fn no_count_model_passes_the_floor_of_a_slippery_grid() {
    let summary = run("env=gridworld&gridworld.slip=0.2&curves=revar:mb,os:mb&steps=4000&trials=300");
    let floor = summary.floor(4000).unwrap();
    assert!((0.9 * floor..1.6 * floor).contains(&mse(&summary, 0)), "{} against {floor}", mse(&summary, 0));
    assert!(mse(&summary, 1) > floor);
}

#[test]
fn a_measured_floor_agrees_with_the_one_on_record() {
    // A horizon of 199 changes next to nothing, but is on no record. 256 starts give a standard error near a fifth.
    let floor = |link: &str| {
        run(&format!("env=cartpole&collectors=balanced&episodes=1&trials=1&truth=38{link}")).floor(1).unwrap()
    };
    assert_close(floor("&horizon=199") / floor(""), 1.0, 0.6);
}

#[test]
fn intervals_cover_the_truth_or_say_why_there_is_none() {
    let slippery = plan("env=gridworld&gridworld.slip=0.2&curves=os:cfdr&episodes=256&trials=400");
    let truth = Summary::new(slippery.outline.clone()).truth().unwrap().value;
    let covers = |outcome: &&Outcome| {
        outcome.unwrap().interval.is_ok_and(|[lower, upper]| (lower..upper).contains(&truth))
    };
    assert!(last_outcomes(&slippery).iter().filter(covers).count() >= 372);

    let reasons =
        last_outcomes(&plan("env=gridworld&curves=os:cfdr,os:dr,ros:mc,balanced:mc&episodes=256&trials=1"));
    let reasons: Vec<_> = reasons.iter().map(|outcome| outcome.unwrap().interval.unwrap_err()).collect();
    assert_eq!(
        reasons,
        [NoInterval::NoSpread, NoInterval::NoFormula, NoInterval::Dependent, NoInterval::Dependent]
    );
}
