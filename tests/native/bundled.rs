use rollout_lab::experiment::truth_chunk;
use rollout_lab::policy::Rollouts;
use rollout_lab::policy::bundled::{ALL, Making, SEED};
use rollout_lab::policy::train::reinforce;

use crate::support::{assert_close, plan};

#[test]
fn training_gives_the_bundled_files_again() {
    for bundled in ALL {
        let task = plan(&format!("env={}", bundled.domain)).experiment.task;
        let (policy, updates) = match bundled.making {
            Making::Trained(recipe) => reinforce(&task, &recipe, SEED).unwrap(),
            Making::Written(write, _) => (write().into(), 0),
        };
        assert!(
            policy.to_json(Some(bundled.domain)) == bundled.json().trim_end(),
            "{} differs",
            bundled.file()
        );
        assert_eq!(updates, bundled.record().updates);
    }
}

#[test]
fn fresh_rollouts_agree_with_the_values_on_record() {
    for bundled in ALL {
        let (plan, recorded) =
            (plan(&format!("env={}&policy={}", bundled.domain, bundled.name)), bundled.record().rollouts);
        let mut fresh = Rollouts::default();
        (0..24).for_each(|chunk| {
            fresh.merge(&truth_chunk(&plan.experiment.task, &plan.policy, SEED + 1, chunk).unwrap())
        });
        assert_close(fresh.returns.mean(), recorded.returns.mean(), 4.0 * fresh.returns.standard_error());
        assert_close(fresh.mean_length() / recorded.mean_length(), 1.0, 0.02);
    }
}

#[test]
fn each_policy_is_within_a_quarter_of_the_published_one() {
    // Mean length and value: Zhong (2021), table 4.1; the early CartPoles are those of Zhong et al. (2022).
    let published = [(1.0, 0.78), (7.18, 4.70), (48.4, 36.0), (147.4, 73.41), (181.7, 7.76), (49.65, 35.4)];
    for (bundled, (length, value)) in ALL.iter().zip(published) {
        let rollouts = bundled.record().rollouts;
        assert_close(rollouts.mean_length() / length, 1.0, 0.25);
        assert_close(rollouts.returns.mean() / value, 1.0, 0.25);
    }
}
