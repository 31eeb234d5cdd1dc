use rollout_lab::collect::Explanation;
use rollout_lab::estimate::Missing;
use rollout_lab::experiment::{Gain, Registry, Replay, Run, Unit};
use rollout_lab::policy::Distribution;
use rollout_lab::words;

use crate::support::{assert_close, last_point, means, plan, plan_with, policy, run};

const TWO_ARMS: &str = "env=bandit&bandit.means=1,3&bandit.stds=0";

fn chances(explanation: &Explanation) -> &[f64] {
    let Explanation::Sampled(Distribution::Categorical(own)) = explanation else { panic!("not sampled") };
    own.probabilities()
}

#[test]
fn with_no_step_size_every_collector_is_on_policy_sampling() {
    for domain in Registry::default().domains {
        let summary =
            run(&format!("env={}&ros.alpha=0&roa.epsilon=0&bpg.lr=0&budget=32&trials=2", domain.name));
        assert!(means(&summary, 0).last().unwrap().is_some());
        (1..4).for_each(|curve| assert_eq!(means(&summary, curve), means(&summary, 0), "{}", domain.name));
    }
}

#[test]
fn ros_tilts_against_the_mean_score() {
    // After one pull of a fair pair, S = ±(½, −½): with α = 2 the logits are 2 apart, against the arm pulled.
    let plan = plan(&format!("{TWO_ARMS}&collectors=ros&ros.alpha=2"));
    let mut replay = Replay::new(&plan, Run::unscored(&plan, &plan.experiment.arms[0], 0));
    let (first, second) = (replay.step().unwrap(), replay.step().unwrap());
    assert_eq!(chances(&first.explanation), [0.5, 0.5]);
    assert_close(
        chances(&second.explanation)[first.step.action[0] as usize],
        1.0 / (1.0 + libm::exp(2.0)),
        1e-15,
    );
}

#[test]
fn roa_takes_the_most_lacking_action_and_never_an_impossible_one() {
    // By hand, the lowest of count − (n + 1)·π, and 300 of the first 1,000 pulls for an arm of chance 0.3.
    let link = "env=bandit&bandit.means=0,1,2&bandit.stds=0&collectors=roa";
    let plan = plan_with(link, policy(r#""probabilities": [[0, 0.7, 0.3]]"#));
    let mut run = Run::new(&plan, &plan.experiment.arms[0], 0);
    let actions: Vec<_> = (0..4).map(|_| run.step().unwrap().action[0]).collect();
    assert_eq!(actions, [1.0, 2.0, 1.0, 1.0]);
    assert_eq!((0..996).filter(|_| run.step().unwrap().action[0] == 2.0).count() + 1, 300);
}

#[test]
fn gaussian_roa_chooses_among_the_quantiles() {
    // The quartiles of a normal distribution are 0.6745 deviations from its mean.
    let plan = plan("env=mountaincar&collectors=roa&roa.epsilon=1&roa.m=3");
    let mut replay = Replay::new(&plan, Run::unscored(&plan, &plan.experiment.arms[0], 0));
    let mut seen = std::collections::BTreeSet::new();
    for moment in (0..50).map(|_| replay.step().unwrap()) {
        let Distribution::Gaussian(policy) = &moment.policy else { panic!("not Gaussian") };
        seen.insert((1e4 * (moment.step.action[0] - policy[0].mean) / policy[0].deviation).round() as i32);
    }
    assert_eq!(seen.into_iter().collect::<Vec<_>>(), [-6745, 0, 6745]);
}

#[test]
fn bpg_takes_the_published_step() {
    // One episode with ρ = 1 moves the logits lr·(G/v)² apart, in favour of the arm pulled.
    let plan = plan(&format!("{TWO_ARMS}&collectors=bpg&bpg.lr=0.4&bpg.batch=1"));
    let mut replay = Replay::new(&plan, Run::unscored(&plan, &plan.experiment.arms[0], 0));
    let (first, second) = (replay.step().unwrap(), replay.step().unwrap());
    let relative = first.step.reward / plan.outline.return_scale();
    let expected = 1.0 / (1.0 + libm::exp(-0.4 * relative * relative));
    assert_close(chances(&second.explanation)[first.step.action[0] as usize], expected, 1e-15);
}

#[test]
fn bpg_wins_where_the_page_says_it_does_and_stays_unbiased() {
    let accuracy = last_point(&run(words::bpg::WINNING_LINK), 1).accuracy.unwrap();
    assert!(matches!(accuracy.gain, Gain::Measured(_, [lower, _]) if lower > 2.0), "{accuracy:?}");
    assert!(!accuracy.biased);
}

#[test]
fn a_collector_that_diverges_is_named_and_claims_no_gain() {
    for link in ["collectors=os,ros&ros.alpha=1e9", "collectors=os,bpg&bpg.lr=1e6&bpg.batch=1"] {
        let summary = run(&format!("env=cartpole-continuous&{link}&budget=64&trials=40"));
        let point = last_point(&summary, 1);
        assert!(point.missing[&Missing::Diverged] > 0);
        assert_eq!(point.trials + point.missing.values().sum::<u32>(), 40);
        assert!(
            point
                .accuracy
                .is_none_or(|accuracy| accuracy.gain == Gain::TrialsMissing && accuracy.mse.is_finite())
        );
        assert!(words::verdict(&summary).unwrap().contains("the collector diverged"));
    }
}

#[test]
fn a_scene_replays_the_first_trial_and_marks_only_corrections() {
    for domain in Registry::default().domains {
        let plan =
            plan(&format!("env={}&curves=os:mc,roa:mc&roa.epsilon=0.5&episodes=20&trials=1", domain.name));
        let summary = plan.summarise().unwrap();
        for (curve, arm) in plan.experiment.arms.iter().enumerate() {
            let mut replay = Replay::new(&plan, Run::unscored(&plan, arm, 0));
            let moments: Vec<_> =
                std::iter::from_fn(|| (!replay.is_over()).then(|| replay.step().unwrap())).collect();
            let returns = moments
                .iter()
                .filter(|moment| moment.step.ends_episode())
                .map(|moment| moment.step.return_so_far);
            assert_close(returns.sum::<f64>() / 20.0, means(&summary, curve)[0].unwrap(), 1e-12);
            assert_eq!(moments.iter().any(|moment| moment.corrected), curve == 1);
        }
    }
}

#[test]
fn a_copy_of_a_run_goes_on_as_the_run_does() {
    let plan = plan("env=cartpole");
    for arm in &plan.experiment.arms {
        let mut run = Run::new(&plan, arm, 3);
        run.advance(700, Unit::Steps);
        let mut copy = run.clone();
        [&mut run, &mut copy].into_iter().for_each(|run| run.advance(40, Unit::Episodes));
        assert_eq!(run.outcomes(), copy.outcomes());
    }
}

#[test]
fn everything_in_the_registry_conforms() {
    rollout_lab::conformance::check(&Registry::default());
}

#[test]
fn a_growing_step_size_is_multiplied_by_the_episodes_number() {
    // In episode 2, α = 1·2¹, which tilts as a fixed α of 2 does.
    let second = |link: &str| {
        let plan = plan(&format!("{TWO_ARMS}&collectors=ros&{link}"));
        let mut replay = Replay::new(&plan, Run::unscored(&plan, &plan.experiment.arms[0], 0));
        replay.step().and_then(|_| replay.step()).unwrap().explanation
    };
    assert_eq!(second("ros.alpha=1&ros.growth=1"), second("ros.alpha=2"));
}
