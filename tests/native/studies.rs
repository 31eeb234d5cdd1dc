//! Links of studies, the corrected policy gradient and corrected TD.

use std::sync::Arc;

use rollout_lab::env::{Branch, Table};
use rollout_lab::estimate::Missing;
use rollout_lab::experiment::{Experiment, Query, Reading, Registry};
use rollout_lab::policy::{Actor, Gradient, Learner};
use rollout_lab::study::gradients::{Source, exact_gradient, step_weights};
use rollout_lab::study::psec::{Form, learn, solve};

use crate::support::{assert_close, dataset, experiment, last_point, means, measured, plan, run};

#[test]
fn a_study_spells_out_its_link_which_reads_back_the_same() {
    for study in Registry::default().studies {
        for (domain, _) in study.domains {
            let first =
                experiment(&format!("Study={}&env={domain}&utm_source=mail", study.name.to_uppercase()));
            let second = experiment(&first.link.to_string());
            assert_eq!(
                (&first.link, first.curves(), &first.notes),
                (&second.link, second.curves(), &second.notes)
            );
            assert!(first.link.get("episodes").is_some() && first.notes.is_empty(), "{}", first.link);
        }
    }
}

#[test]
fn keys_of_the_wrong_kind_of_experiment_are_named() {
    let cases = [
        ("study=sce", "Did you mean sec?"),
        ("study=gat&env=cartpole", "not one of mountaincar, arm"),
        ("study=sec&collectors=os", "collectors: This study has no such setting."),
        ("study=sec&steps=100", "steps: This study has no such setting."),
        ("study=gat&policy=reach", "policy: This study has no such setting."),
        ("study=psec&methods=mc", "not one of td, psec, psec-error"),
        ("env=gridworld&sec.rate=1", "It belongs to study=sec."),
        ("methods=os", "give collectors or curves"),
        ("curves=os:ris&ris.model=tree", "not one of refit, linear"),
    ];
    for (link, message) in cases {
        let problems = Experiment::parse(link, &Registry::default()).err().unwrap().to_string();
        assert!(problems.contains(message), "{link}: {problems}");
    }
    assert!(Reading::of_comparison(&Query::parse("study=sec"), &Registry::default()).experiment.is_err());
}

#[test]
fn neither_another_method_nor_another_checkpoint_changes_a_studys_number() {
    for (study, method) in [
        ("sec", "sec"),
        ("psec", "psec"),
        ("bounds&bounds.resamples=40", "wdr"),
        ("bpg-improve&env=gridworld", "bpg"),
        ("gat", "real"),
    ] {
        let alone = run(&format!("study={study}&methods={method}&episodes=30&trials=1"));
        let (together, metric) =
            (run(&format!("study={study}&episodes=12,30&trials=1")), &alone.outline().curves[0].estimator);
        assert_eq!(measured(&alone, method, metric), measured(&together, method, metric), "{study}");
    }
}

#[test]
fn the_exact_gradient_is_the_slope_of_the_exact_value() {
    let plan = plan("env=gridworld&gridworld.slip=0.2");
    let table = plan.experiment.task.domain.table().unwrap();
    for (logit, slope) in exact_gradient(&table, &plan.policy, 1.0, 30).into_iter().enumerate() {
        let value = |shift| {
            let (mut actor, mut direction) = (Actor::new(&plan.policy), Gradient::zeros(&plan.policy));
            direction.table[logit] = 1.0;
            actor.shift(&direction, shift).unwrap();
            table.value(actor.policy().chances().unwrap(), 1.0, 30)
        };
        assert_close(slope, (value(1e-5) - value(-1e-5)) / 2e-5, 1e-7);
    }
}

#[test]
fn where_the_data_follows_the_policy_exactly_sec_is_monte_carlo() {
    let data = dataset(&plan("env=bandit&bandit.means=1,2,4,8&bandit.stds=1&collectors=roa"), 12);
    let policy = Arc::new(rollout_lab::policy::Policy::uniform(1, 4));
    let weights = |source| step_weights(&mut Actor::new(&policy), &data, &source, 1.0, false).unwrap();
    for other in [Source::Corrected, Source::Other(policy.clone())] {
        weights(other)
            .into_iter()
            .zip(weights(Source::Own))
            .for_each(|(ours, plain)| assert_close(ours, plain, 1e-12));
    }
}

#[test]
fn sec_weights_each_seen_actions_mean_return_by_the_policy() {
    // Σₐ Q̄(a)·∇π(a) = π(b)·(Q̄(b) − Σₐ π(a)·Q̄(a)) for logit b. With exact rewards, how often each came plays no part.
    let plan = plan(
        "env=bandit&bandit.means=1,2,4&bandit.stds=0&policy.probabilities=0.2,0.3,0.5&collectors=fixed&fixed.power=-1",
    );
    for episodes in [40, 101] {
        let (data, mut learner) = (dataset(&plan, episodes), Learner::new(&plan.policy));
        let weights = step_weights(&mut learner.actor, &data, &Source::Corrected, 1.0, false).unwrap();
        let gradient = learner
            .estimate(data.steps().zip(weights).map(|(step, weight)| (step.observation, step.action, weight)))
            .unwrap();
        gradient
            .numbers()
            .zip([0.2 * -1.8, 0.3 * -0.8, 0.5 * 1.2])
            .for_each(|(ours, exact)| assert_close(ours, exact, 1e-12));
    }
}

#[test]
fn sec_cuts_the_gradients_error_and_both_methods_learn() {
    let summary = run("study=sec&episodes=100&trials=30");
    let ((plain, noise), (corrected, _)) =
        (measured(&summary, "mc", "error"), measured(&summary, "sec", "error"));
    assert!(corrected < plain - 4.0 * noise);
    for summary in [summary, run("study=sec&env=cartpole&episodes=200&trials=4")] {
        for method in ["mc", "sec"] {
            assert!(
                measured(&summary, method, "return").0 > summary.truth().unwrap().value + 3.0,
                "{method}"
            );
        }
    }
}

#[test]
fn an_off_policy_gradient_has_no_bias() {
    // Its mean squared error is then all variance, and falls as 1/episodes.
    let summary = run(
        "study=bpg-improve&env=gridworld&policy=early&methods=bpg&bpg.rate=0&bpg.lr=0.05&bpg.search=300&episodes=100,1600&trials=40",
    );
    let [few, many] = means(&summary, 1)[..] else { unreachable!() };
    assert!((8.0..32.0).contains(&(few.unwrap() / many.unwrap())), "{few:?} {many:?}");
}

#[test]
fn batch_td_settles_where_a_linear_solve_says() {
    let plan = plan("env=gridworld&gridworld.slip=0.3&gamma=0.9&horizon=20&collectors=os");
    let chance = plan.policy.chances().unwrap();
    for episodes in [3, 40] {
        let data = dataset(&plan, episodes);
        let counts = data.count(16, 0..data.len());
        let (seen, model) = (Table { starts: vec![], branches: counts.seen() }, counts.table());
        let count = |state, action| {
            seen.pair(state, action).iter().map(|branch: &Branch| branch.probability).sum::<f64>()
        };
        let share = |weight: &dyn Fn(usize, usize) -> f64, state, action| {
            weight(state, action) / (0..4).map(|other| weight(state, other)).sum::<f64>()
        };
        let of_seen = |state, action| chance(state, action) * count(state, action).min(1.0);
        let fixed_points = [
            (Form::Plain, solve(&model, |state, action| share(&count, state, action), 0.9)),
            (Form::Estimate, solve(&model, chance, 0.9)),
            (Form::Error, solve(&model, |state, action| share(&of_seen, state, action), 0.9)),
        ];
        for (form, exact) in fixed_points {
            learn(&seen.branches, 16, chance, 0.9, form)
                .unwrap()
                .into_iter()
                .zip(exact)
                .for_each(|(ours, exact)| assert_close(ours, exact, 1e-7));
        }
    }
}

#[test]
fn corrected_td_bootstraps_through_cuts_to_the_values_with_no_horizon() {
    let summary = run("study=psec&horizon=25&episodes=600&trials=3");
    assert!(measured(&summary, "psec", "error").0 < 1e-12 && measured(&summary, "td", "error").0 > 1.0);
}

#[test]
fn values_that_never_settle_are_no_number() {
    // Two steps into a wall make a loop that costs without end.
    let point = last_point(&run("study=psec&methods=td&horizon=2&episodes=1&trials=20"), 0);
    assert!(point.missing.contains_key(&Missing::Unsettled));
}
