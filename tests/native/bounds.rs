//! Bootstrap bounds, and the bound on a model's error.

use rollout_lab::estimate::Dataset;
use rollout_lab::math::{Purpose, Stream};
use rollout_lab::study::bounds::{
    Bootstrap, Class, Lanes, Model, Statistic, Sums, bca_level, divergence, smoothed,
};

use crate::support::{assert_close, dataset, every_episode, means, measured, plan, run, steps};

const SLIPPERY: &str = "env=gridworld&gridworld.slip=0.2&gamma=0.95&horizon=20&trials=1";

fn once(statistic: &impl Statistic, data: &Dataset) -> f64 {
    statistic.of(&vec![[1.0; 8]; data.finished().count()])[0]
}

fn stream() -> Stream {
    Stream::new(0, 0, 0, Purpose::Resampling)
}

#[test]
fn on_the_data_itself_each_statistic_is_its_estimator() {
    // With this much data every pair has been seen, so Jiang's rule plays no part.
    let plan =
        plan(&format!("{SLIPPERY}&fixed.power=0&collectors=fixed&estimators=wis,pdwis,mb,wdr&episodes=2000"));
    let (data, summary) = (dataset(&plan, 2000), plan.summarise().unwrap());
    let model = Model::new(&plan.experiment.task, &plan.policy, &data, Class::Full).unwrap();
    let wdr = Sums::doubly_robust(&data, &model.opinions(&plan.policy, &data).unwrap(), 0.95);
    let ours = [
        once(&Sums::weighted(&data), &data),
        once(&Sums::per_decision_weighted(&data, 0.95), &data),
        once(&model, &data),
        once(&wdr, &data),
    ];
    ours.into_iter()
        .enumerate()
        .for_each(|(curve, value)| assert_close(value, means(&summary, curve)[0].unwrap(), 1e-9));
}

#[test]
fn with_no_negative_reward_ois_and_pdis_are_not_shifted() {
    let plan = plan("env=singlepath&gamma=0.9&collectors=fixed&estimators=ois,pdis&episodes=40&trials=1");
    let (data, summary) = (dataset(&plan, 40), plan.summarise().unwrap());
    assert_close(once(&Sums::ordinary(&data), &data), means(&summary, 0)[0].unwrap(), 1e-12);
    assert_close(once(&Sums::per_decision(&data, 0.9), &data), means(&summary, 1)[0].unwrap(), 1e-12);
}

#[test]
fn a_resample_is_the_data_with_episodes_repeated() {
    let plan = plan(&format!("{SLIPPERY}&collectors=fixed"));
    let (data, mut repeated, steps) =
        (dataset(&plan, 12), Dataset::new(plan.policy.spaces()), steps(&plan, 12));
    for (number, episode) in data.finished().enumerate() {
        (0..number % 3).for_each(|_| {
            steps[episode.steps.clone()]
                .iter()
                .for_each(|(step, log_weight)| repeated.push(step, *log_weight))
        });
    }
    let counts: Vec<Lanes> = (0..12).map(|number| [f64::from(number % 3); 8]).collect();
    let model = |data| Model::new(&plan.experiment.task, &plan.policy, data, Class::Full).unwrap();
    let lowest = |data: &Dataset| data.steps().map(|step| step.reward).fold(0.0, f64::min);
    assert_eq!(lowest(&data), lowest(&repeated));
    assert_close(model(&data).of(&counts)[7], once(&model(&repeated), &repeated), 1e-9);
    assert_close(
        Sums::per_decision_weighted(&data, 0.95).of(&counts)[7],
        once(&Sums::per_decision_weighted(&repeated, 0.95), &repeated),
        1e-9,
    );
}

#[test]
fn an_unseen_pair_stays_put_and_pays_the_lowest_reward() {
    // One pull pays 3. The other arm, half of π, pays 3 too and leaves one more step: 3 + 0.5·3.
    let plan = plan("env=bandit&bandit.means=3,3&bandit.stds=0&horizon=2&collectors=os");
    let data = dataset(&plan, 1);
    assert_close(
        once(&Model::new(&plan.experiment.task, &plan.policy, &data, Class::Full).unwrap(), &data),
        4.5,
        1e-12,
    );
}

#[test]
fn identical_episodes_make_the_bound_the_estimate() {
    let data = dataset(&plan("env=bandit&bandit.means=3&bandit.stds=0&collectors=os"), 9);
    let sums = Sums::ordinary(&data);
    let bootstrap = Bootstrap::new(&sums, 9, 200, stream());
    assert_eq!([bootstrap.quantile(0.05), bootstrap.bca(0.05)], [3.0; 2]);
}

#[test]
fn bca_with_no_bias_or_skew_is_the_percentile_bound() {
    [0.01, 0.05, 0.4].into_iter().for_each(|risk| assert_close(bca_level(risk, 0.0, 0.0), risk, 1e-14));
    // z = 0.1 − 1.644854, and Φ(0.1 + z/(1 − 0.05·z)) = Φ(−1.334081), from a table.
    assert_close(bca_level(0.05, 0.1, 0.05), 0.0911, 1e-4);
}

#[test]
fn a_bound_never_falls_as_the_risk_grows() {
    let data = dataset(&plan(&format!("{SLIPPERY}&collectors=fixed")), 30);
    let sums = Sums::ordinary(&data);
    let bootstrap = Bootstrap::new(&sums, 30, 500, stream());
    let risks = || (1..=50).map(|percent| f64::from(percent) / 100.0);
    assert!(
        risks().map(|risk| bootstrap.quantile(risk)).is_sorted()
            && risks().map(|risk| bootstrap.bca(risk)).is_sorted()
    );
    assert!(bootstrap.bca(0.01) < bootstrap.bca(0.5));
}

#[test]
fn the_weighted_log_ratio_is_the_divergence_which_bounds_the_models_error() {
    let plan = plan("env=singlepath&collectors=fixed");
    let (table, data, chance) =
        (plan.experiment.task.domain.table().unwrap(), dataset(&plan, 6), plan.policy.chances().unwrap());
    let model = smoothed(&table, &data.count(6, 0..data.len()));
    let mut expectation = 0.0;
    for episode in every_episode(&table, 0, 5) {
        let product =
            |term: &dyn Fn(&rollout_lab::env::Branch) -> f64| episode.iter().map(term).product::<f64>();
        let modelled = product(&|branch| {
            model
                .pair(branch.state, branch.action)
                .iter()
                .find(|other| other.next == branch.next)
                .unwrap()
                .probability
        });
        let (real, behaviour) =
            (product(&|branch| branch.probability), product(&|branch| [0.6, 0.4][branch.action]));
        expectation += behaviour
            * real
            * (product(&|branch| chance(branch.state, branch.action)) / behaviour)
            * libm::log(real / modelled);
    }
    assert!(expectation > 1e-3);
    assert_close(divergence(&table, &model, chance, 5), expectation, 1e-12);

    // Pinsker's inequality gives half the limit.
    for seed in 0..5 {
        let summary =
            run(&format!("study=bounds&methods=actual,limit&horizon=8&episodes=30&trials=1&seed={seed}"));
        let [error, limit] = ["actual", "limit"].map(|method| measured(&summary, method, "error").0);
        assert!(0.0 < error && error <= limit / 2.0);
    }
}

#[test]
fn a_wrong_model_misleads_mb_but_not_wdr() {
    let summary = run(
        "study=bounds&policy=early&methods=mb-wrong,wdr-wrong&bounds.resamples=200&episodes=200&trials=40",
    );
    assert!(
        measured(&summary, "mb-wrong", "violations").0 > 0.9
            && measured(&summary, "wdr-wrong", "violations").0 < 0.25
    );
}
