//! The checks that every domain, collector and estimator must pass. Each joins them by being in the registry.
//!
//! ```no_run
//! rollout_lab::conformance::check(&Default::default());
//! ```

use crate::env::{Space, Transition};
use crate::estimate::Missing;
use crate::experiment::{Experiment, Plan, Registry, Run, Summary, Unit};

/// After 1,024 episodes, plain Monte Carlo is off by a thirty-second of a return's deviation. A method may be off
/// by this share of it.
const TABULAR_TOLERANCE: f64 = 0.2;

/// Runs every valid combination that `registry` lists, on each domain's default policy.
///
/// # Panics
///
/// With the link of the first that breaks a rule.
pub fn check(registry: &Registry) {
    let estimators: Vec<_> = registry.estimators.iter().map(|entry| entry.name).collect();
    let diagnostics: Vec<_> = registry.diagnostics.iter().map(|entry| entry.name).collect();
    for study in &registry.studies {
        for (domain, _) in study.domains {
            let link = format!("study={}&env={domain}&episodes=20,30&trials=1", study.name);
            gives_numbers_or_reasons(&link, registry);
        }
    }
    for domain in &registry.domains {
        for collector in &registry.collectors {
            if collector.needs_table
                && !plan(&format!("env={}&collectors=os&episodes=1", domain.name), registry)
                    .policy
                    .spaces()
                    .is_tabular()
            {
                continue;
            }
            let link = format!("env={}&collectors={}", domain.name, collector.name);
            let every =
                format!("{link}&estimators={}&diagnostics={}", estimators.join(","), diagnostics.join(","));
            let plan = plan(&format!("{link}&episodes=30"), registry);
            keeps_its_promises(&plan);
            repeats_itself(&plan);
            gives_numbers_or_reasons(&format!("{every}&steps=1,400&trials=1"), registry);
            gives_numbers_or_reasons(&format!("{every}&earlier=2&episodes=1&trials=1"), registry);
            if plan.experiment.task.domain.table().is_some() {
                converges(&format!("{every}&episodes=1024&trials=8"), registry);
            }
        }
    }
}

fn plan(link: &str, registry: &Registry) -> Plan {
    let experiment =
        Experiment::parse(link, registry).unwrap_or_else(|problems| panic!("{link}: {problems}"));
    Plan::bundled(experiment).unwrap_or_else(|error| panic!("{link}: {error}"))
}

fn summary(link: &str, registry: &Registry) -> Summary {
    plan(link, registry).summarise().unwrap_or_else(|error| panic!("{link}: {error}"))
}

/// Steps lie in the domain's spaces, and come with ratios if the collector says so.
fn keeps_its_promises(plan: &Plan) {
    let (arm, link, spaces) = (&plan.experiment.arms[0], &plan.experiment.link, plan.policy.spaces());
    let holds = |space, values: &[f64]| match space {
        Space::Discrete(count) => values[0].fract() == 0.0 && (0.0..count as f64).contains(&values[0]),
        Space::Continuous(_) => values.iter().all(|value| value.is_finite()),
    };
    let mut run = Run::new(plan, arm, 0);
    while run.count(Unit::Episodes) < 30 {
        assert!(run.step().is_ok(), "{link}: it diverges at its default settings");
        let (step, log_ratio) = run.last();
        assert!(holds(spaces.actions, &step.action), "{link}: {:?} is no action", step.action);
        assert!(
            holds(spaces.observations, &step.next_observation) && step.reward.is_finite(),
            "{link}: {step:?}"
        );
        assert!(!arm.data.ratios || log_ratio.is_some_and(f64::is_finite), "{link}: an action has no ratio");
        run.explain();
    }
}

/// The same trial takes the same steps, also from a copy, and another trial does not.
fn repeats_itself(plan: &Plan) {
    let steps =
        |run: &mut Run| (0..300).filter_map(|_| run.step().ok().cloned()).collect::<Vec<Transition>>();
    let [mut first, mut again, mut other] =
        [0, 0, 1].map(|trial| Run::new(plan, &plan.experiment.arms[0], trial));
    let (link, start) = (&plan.experiment.link, steps(&mut first));
    assert!(start == steps(&mut again), "{link}: a trial does not repeat");
    assert!(steps(&mut first.clone()) == steps(&mut first), "{link}: a copy goes its own way");
    let is_random = plan.experiment.arms[0].data.independent;
    assert!(!is_random || start != steps(&mut other), "{link}: two trials are the same");
}

fn gives_numbers_or_reasons(link: &str, registry: &Registry) {
    let summary = summary(link, registry);
    for (index, curve) in summary.outline().curves.iter().enumerate() {
        for point in summary.points(index) {
            let finite = point.moments.is_some_and(|(mean, variance)| (mean + variance).is_finite());
            let too_soon = point.checkpoint == 1 && point.missing.contains_key(&Missing::NoEpisode);
            assert!(finite || too_soon, "{link}: {} gives {point:?}", curve.estimator);
        }
    }
}

/// Every estimator that the collector's data is said to be good for comes close to the exact value.
fn converges(link: &str, registry: &Registry) {
    let summary = summary(link, registry);
    let allowed = TABULAR_TOLERANCE * summary.outline().pilot.returns.variance().sqrt() + 1e-9;
    for (index, curve) in summary.outline().curves.iter().enumerate() {
        let error = summary.point(index, 0).accuracy.map(|accuracy| accuracy.mse.sqrt());
        assert!(
            curve.is_diagnostic || error.is_some_and(|error| error <= allowed),
            "{link}: {} is off by {error:?}",
            curve.estimator
        );
    }
}
