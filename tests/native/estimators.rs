use std::sync::Arc;

use rollout_lab::collect::Data;
use rollout_lab::env::Transition;
use rollout_lab::estimate::{Context, Dataset, Estimate, Evidence, Missing, Outcome};
use rollout_lab::experiment::{Registry, Run, Unit};
use rollout_lab::policy::{Actor, Policy};

use crate::support::{assert_close, last_point, means, plan, policy, run};

/// State, action, reward and the ratio π/b.
type Step = (f64, f64, f64, f64);

#[derive(Clone, Copy, PartialEq)]
enum End {
    Terminated,
    Cut,
    Unfinished,
}

struct Log {
    context: Context,
    steps: Vec<(Transition, f64)>,
}

impl Log {
    fn new(policy: Policy, gamma: f64, horizon: u32) -> Self {
        let data = Data { on_policy: true, ratios: true, independent: true };
        Self { context: Context { policy: Arc::new(policy), gamma, horizon, data }, steps: Vec::new() }
    }

    /// The episode ends in the state of its last step.
    fn with(mut self, steps: &[Step], end: End) -> Self {
        let (mut discount, mut return_so_far, mut log_weight) = (1.0, 0.0, 0.0);
        for (t, &(state, action, reward, ratio)) in steps.iter().enumerate() {
            let is_last = t + 1 == steps.len();
            return_so_far += discount * reward;
            log_weight += libm::log(ratio);
            let step = Transition {
                t: t as u32,
                observation: vec![state],
                action: vec![action],
                reward,
                next_observation: vec![steps.get(t + 1).map_or(state, |next| next.0)],
                terminated: is_last && end == End::Terminated,
                truncated: is_last && end == End::Cut,
                discount,
                return_so_far,
            };
            self.steps.push((step, log_weight));
            discount *= self.context.gamma;
        }
        self
    }

    fn dataset(&self) -> Dataset {
        let mut dataset = Dataset::new(self.context.policy.spaces());
        self.steps.iter().for_each(|(step, log_weight)| dataset.push(step, *log_weight));
        dataset
    }

    fn outcome(&self, name: &str) -> Outcome {
        let registry = Registry::default();
        let entry = registry.estimator(name).or(registry.diagnostic(name)).unwrap();
        let mut estimator =
            (entry.build)(&self.context, &rollout_lab::setting::Values::defaults(entry.settings));
        self.steps.iter().for_each(|(step, log_weight)| estimator.observe(step, *log_weight));
        estimator.estimate(&Evidence::new(&self.context, &self.dataset()))
    }

    #[track_caller]
    fn gives(&self, expected: &[(&str, f64)], tolerance: f64) {
        expected
            .iter()
            .for_each(|(name, value)| assert_close(self.outcome(name).unwrap().value, *value, tolerance));
    }
}

/// A network of one input whose outputs are its biases.
fn constant_network(biases: &str, head: &str) -> Policy {
    policy(&format!(
        r#""layers": [{{"weight": [[0], [0]], "bias": {biases}, "activation": "identity"}}], "head": {head}"#
    ))
}

const SOFTMAX: &str = r#"{"kind": "softmax"}"#;
const GAUSSIAN: &str = r#"{"kind": "gaussian", "mean": "identity", "std": "exp"}"#;

#[test]
fn importance_sampling_agrees_with_sums_by_hand() {
    // γ = ½. A: ρ = 2, then 1; rewards 1, 4; G = 3. B: ρ = ½; reward 2. The unfinished episode counts for nothing.
    let log = Log::new(Policy::uniform(1, 2), 0.5, 9)
        .with(&[(0.0, 0.0, 1.0, 2.0), (0.0, 0.0, 4.0, 0.5)], End::Terminated)
        .with(&[(0.0, 0.0, 2.0, 0.5)], End::Terminated)
        .with(&[(0.0, 0.0, 99.0, 7.0)], End::Unfinished);
    let per_step = (2.0 + 1.0) / 2.5 + 0.5 * 4.0 / 1.5;
    log.gives(&[("mc", 2.5), ("ois", 2.0), ("wis", 4.0 / 1.5), ("pdis", 2.5), ("pdwis", per_step)], 1e-14);
}

#[test]
fn a_product_of_ratios_does_not_underflow() {
    // Both weights are near 10⁻⁴⁰⁰, and A's is three times B's: (3·1 + 5)/4, and an ESS of 4²/10.
    let episode = |first: f64, total: f64| {
        [vec![(0.0, 0.0, 0.0, first)], vec![(0.0, 0.0, 0.0, 0.1); 398], vec![(0.0, 0.0, total, 0.1)]].concat()
    };
    let log = Log::new(Policy::uniform(1, 2), 1.0, 400)
        .with(&episode(0.3, 1.0), End::Cut)
        .with(&episode(0.1, 5.0), End::Cut);
    log.gives(&[("wis", 2.0), ("pdwis", 2.0)], 1e-10);
    assert_close(log.outcome("wis").unwrap().effective_episodes.unwrap(), 1.6, 1e-10);
}

#[test]
fn data_that_the_policy_never_takes_gives_a_reason() {
    let log = Log::new(policy(r#""probabilities": [[1, 0]]"#), 1.0, 1)
        .with(&[(0.0, 1.0, 5.0, 0.0)], End::Terminated);
    assert_eq!([log.outcome("wis"), log.outcome("wris")], [Err(Missing::NoWeight); 2]);
}

fn three_to_one(policy: Policy, copies: usize) -> Log {
    let pulls = [(0.0, 1.0), (0.0, 1.0), (0.0, 1.0), (1.0, 3.0)].repeat(copies);
    pulls.into_iter().fold(Log::new(policy, 1.0, 1), |log, (action, reward)| {
        log.with(&[(0.0, action, reward, 1.0)], End::Terminated)
    })
}

#[test]
fn regression_weights_need_no_behaviour_probabilities() {
    // π = (0.8, 0.2) and π_D = (¾, ¼). The value is 0.8·1 + 0.2·3, and S/i = ±(¾ − 0.8).
    let divergence = 0.75 * libm::log(0.75 / 0.8) + 0.25 * libm::log(0.25 / 0.2);
    let expected = [("ris", 1.4), ("wris", 1.4), ("fqe", 1.4), ("mb", 1.4), ("kl", divergence)];
    let table = three_to_one(policy(r#""probabilities": [[0.8, 0.2]]"#), 1);
    table.gives(&expected, 1e-14);
    table.gives(&[("pairs", 2.0), ("gradient", 0.05)], 1e-14);

    // A network on much data comes to the same, but for the pull on its weights and the noise of MB's rollouts.
    let network = three_to_one(constant_network("[1.3862944, 0]", SOFTMAX), 4000);
    network.gives(&[expected[0], expected[1], expected[2], expected[4]], 1e-3);
    network.gives(&[expected[3]], 4.0 * 0.8 / f64::from(1 << 15).sqrt());
}

#[test]
fn a_gaussian_refit_finds_the_datas_mean_and_deviation() {
    // Actions of 0.5 ± 2 against π = N(0, 1): KL = (2² + 0.5² − 1)/2 − log 2.
    let actions = [-1.5, 2.5].repeat(8000).into_iter();
    let log = actions.fold(Log::new(constant_network("[0, 0]", GAUSSIAN), 1.0, 1), |log, action| {
        log.with(&[(0.0, action, 1.0, 1.0)], End::Terminated)
    });
    log.gives(&[("kl", 1.625 - libm::log(2.0))], 1e-4);
}

#[test]
fn a_cut_at_the_horizon_is_no_termination() {
    // 1 + 0.9 + 0.81. Counting the cut as a termination would give less.
    let cut = |policy| Log::new(policy, 0.9, 3).with(&[(0.0, 0.0, 1.0, 1.0); 3], End::Cut);
    cut(Policy::uniform(1, 1)).gives(&[("mc", 2.71), ("fqe", 2.71), ("mb", 2.71)], 1e-14);
    cut(constant_network("[99, 0]", SOFTMAX)).gives(&[("fqe", 2.71), ("mb", 2.71)], 1e-3);
}

#[test]
fn an_unseen_pair_is_worth_nothing_and_the_unfinished_episode_counts() {
    // From state 0, only action 0 was seen: it pays 2 and leads to state 1, where only action 1 was, paying 8.
    let log = Log::new(Policy::uniform(2, 2), 1.0, 2)
        .with(&[(0.0, 0.0, 2.0, 1.0), (1.0, 1.0, 8.0, 1.0)], End::Unfinished);
    log.gives(&[("fqe", 0.5 * (2.0 + 0.5 * 8.0)), ("mb", 3.0)], 1e-15);
    assert_eq!(log.outcome("wris"), Err(Missing::NoEpisode));
}

#[test]
fn a_dataset_keeps_each_episodes_last_observation() {
    let plan = plan("env=cartpole&collectors=os");
    let (mut run, mut dataset) =
        (Run::new(&plan, &plan.experiment.arms[0], 0), Dataset::new(plan.policy.spaces()));
    let steps: Vec<_> = (0..300).map(|_| run.step().unwrap().clone()).collect();
    steps.iter().for_each(|step| dataset.push(step, 0.0));
    assert_eq!(dataset.finished().count() as u64, run.count(Unit::Episodes));
    assert!(
        dataset.steps().zip(&steps).all(|(kept, step)| kept.observation == step.observation
            && kept.next_observation == step.next_observation)
    );
}

#[test]
fn a_ratio_is_that_of_the_unclipped_action() {
    // With π = N(0.5, 1) and b = N(0, 1), a sampled 2 has the ratio exp(0.875). The applied 1 would give 1.4550.
    let log_density = |biases| {
        Actor::new(&Arc::new(constant_network(biases, GAUSSIAN))).at(&[0.0]).unwrap().log_probability(&[2.0])
    };
    assert_close(libm::exp(log_density("[0.5, 0]") - log_density("[0, 0]")), 2.3989, 1e-4);
    let plan = plan("env=mountaincar&collectors=os");
    let mut run = Run::new(&plan, &plan.experiment.arms[0], 0);
    assert!((0..200).any(|_| run.step().unwrap().action[0].abs() > 1.0));
}

#[test]
fn on_policy_data_gives_every_true_ratio_estimator_the_plain_mean() {
    for domain in Registry::default().domains {
        let summary = run(&format!(
            "env={}&collectors=os&estimators=mc,ois,wis,pdis,pdwis&budget=16&trials=2",
            domain.name
        ));
        let last = |curve| means(&summary, curve).pop().flatten().unwrap();
        (1..5).for_each(|curve| assert_close(last(curve), last(0), 1e-11));
    }
}

#[test]
fn tabular_fqe_and_mb_equal_fitted_iteration_done_step_by_step() {
    let plan = plan("env=gridworld&gridworld.slip=0.3&horizon=12&gamma=0.9&collectors=ros&estimators=fqe,mb");
    let mut run = Run::new(&plan, &plan.experiment.arms[0], 0);
    let steps: Vec<_> = (0..500).map(|_| run.step().unwrap().clone()).collect();
    let Policy::Tabular(rows) = &*plan.policy else { panic!("not a table") };
    let mut values = [0.0; 16];
    for _ in 0..12 {
        let q = |state: usize, action: usize| {
            let seen: Vec<_> = steps
                .iter()
                .filter(|step| step.observation == [state as f64] && step.action == [action as f64])
                .collect();
            let target = |step: &&Transition| {
                step.reward
                    + if step.terminated { 0.0 } else { 0.9 * values[step.next_observation[0] as usize] }
            };
            seen.iter().map(target).sum::<f64>() / seen.len().max(1) as f64
        };
        values = std::array::from_fn(|state| {
            (0..4).map(|action| rows[state].probabilities()[action] * q(state, action)).sum()
        });
    }
    run.outcomes().into_iter().for_each(|outcome| {
        assert_close(outcome.map(|Estimate { value, .. }| value).unwrap(), values[0], 1e-12)
    });
}

#[test]
fn fitted_networks_find_the_value_from_data_of_other_policies() {
    // 6% is three times the error of MC on 200 episodes of π itself.
    for domain in ["cartpole", "cartpole-continuous"] {
        let summary =
            run(&format!("env={domain}&collectors=os&estimators=fqe,mb&earlier=200&episodes=1&trials=3"));
        for curve in 0..2 {
            let error = last_point(&summary, curve).accuracy.unwrap().mse.sqrt();
            assert!(error < 0.06 * summary.truth().unwrap().value, "{domain}, curve {curve}: {error}");
        }
    }
}

#[test]
fn earlier_data_carries_its_true_ratios() {
    for link in ["env=bandit", "env=gridworld&horizon=3", "env=mountaincar&horizon=2"] {
        let point = last_point(
            &run(&format!("{link}&collectors=os&estimators=ois&earlier=50&episodes=1&trials=400")),
            0,
        );
        assert_close(point.accuracy.unwrap().bias, 0.0, 4.0 * (point.moments.unwrap().1 / 399.0).sqrt());
        assert!(point.effective_episodes.unwrap() < 50.0);
    }
}

#[test]
fn heeding_the_earlier_data_cuts_its_sampling_error() {
    let summary = run(
        "env=gridworld&collectors=ros,roa&ros.earlier=0,1&roa.earlier=0,1&earlier=100&diagnostics=kl&budget=100&trials=20",
    );
    let divergence = |arm: usize| means(&summary, 2 * arm + 1).pop().flatten().unwrap();
    assert!(divergence(1) < divergence(0) && divergence(3) < divergence(2));
}
