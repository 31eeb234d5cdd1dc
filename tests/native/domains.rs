use rollout_lab::env::Feedback;
use rollout_lab::experiment::{Origin, TruthPlan, truth_chunk};
use rollout_lab::math::{Purpose, Stream};
use rollout_lab::policy::Rollouts;
use serde::Deserialize;

use crate::support::{assert_close, experiment, plan, run};

fn step(domain: &str, state: &[f64], action: f64) -> (Vec<f64>, Feedback) {
    let mut next = state.to_vec();
    let mut noise = Stream::new(0, 0, 0, Purpose::Environment);
    let feedback =
        experiment(&format!("env={domain}")).task.domain.step(state, &[action], &mut next, &mut noise);
    (next, feedback)
}

#[derive(Deserialize)]
struct Recording {
    env: String,
    start: Vec<f64>,
    steps: Vec<(f64, f64, bool, Vec<f64>)>,
}

#[test]
fn physics_follows_the_trajectories_recorded_from_gymnasium() {
    let recordings: Vec<Recording> =
        serde_json::from_str(include_str!("../fixtures/gymnasium.json")).unwrap();
    assert_eq!(recordings.len(), 5);
    for Recording { env, start, steps } in recordings {
        // Gymnasium keeps MountainCar's state in 32 bits, and CartPole's in 64.
        let tolerance = if env == "mountaincar" { 2e-7 } else { 1e-14 };
        let mut state = start;
        for (action, reward, terminated, recorded) in steps {
            let (next, feedback) = step(&env, &state, action);
            next.iter().zip(&recorded).for_each(|(&ours, &theirs)| assert_close(ours, theirs, tolerance));
            assert_close(feedback.reward, reward, 1e-12);
            assert_eq!(feedback.terminated, terminated);
            state = recorded;
        }
    }
}

#[test]
fn cartpole_ends_at_twelve_degrees_and_pays_for_its_last_step() {
    // Worked from Gymnasium's equations. 0.22 lies between 12° and 15°.
    let (next, feedback) = step("cartpole", &[0.0, 0.0, 0.2, 1.0], 1.0);
    next.iter()
        .zip([0.0, 0.191_969, 0.22, 0.776_195])
        .for_each(|(&ours, worked)| assert_close(ours, worked, 1e-6));
    assert_eq!(feedback, Feedback { reward: 1.0, terminated: true });
}

#[test]
fn mountaincar_clips_the_action_before_force_and_cost() {
    // 0.44 + 0.02 + 0.0015 − 0.0025·cos(1.32), and 100 − 0.1.
    for action in [1.0, 7.0] {
        let (next, feedback) = step("mountaincar", &[0.44, 0.02], action);
        assert_close(next[0], 0.460_880, 1e-6);
        assert_eq!(feedback, Feedback { reward: 99.9, terminated: true });
    }
}

#[test]
fn gridworld_pays_on_arrival_and_a_wall_costs_one() {
    let cases = [(4, 3, 5, -10.0), (3, 1, 7, 1.0), (7, 3, 7, -1.0), (0, 0, 0, -1.0), (14, 3, 15, 10.0)];
    for (state, action, next, reward) in cases {
        let expected = (vec![f64::from(next)], Feedback { reward, terminated: next == 15 });
        assert_eq!(step("gridworld", &[f64::from(state)], f64::from(action)), expected);
    }
}

#[test]
fn exact_values_agree_with_sums_by_hand() {
    let truth = |link| run(&format!("{link}&policy=uniform&trials=1&budget=1")).truth().unwrap();
    assert_close(truth("env=bandit&bandit.means=1,2,6&bandit.stds=1").value, 3.0, 1e-15);
    // The second step pays −1, but −10 on the 2 paths in 16 that reach (1, 1).
    let grid = truth("env=gridworld&horizon=2&gamma=0.5");
    assert_close(grid.value, -1.0 + 0.5 * (-1.0 - 9.0 * 2.0 / 16.0), 1e-15);
    assert_eq!((grid.origin, grid.standard_error), (Origin::Exact, 0.0));
}

#[test]
fn exact_values_agree_with_rollouts() {
    for link in ["env=bandit", "env=gridworld", "env=gridworld&gridworld.slip=0.4&gamma=0.9&horizon=9"] {
        let plan = plan(link);
        let TruthPlan::Known(exact) = plan.outline.truth else { panic!("{link} has no exact value") };
        let mut played = Rollouts::default();
        (0..64).for_each(|chunk| {
            played.merge(&truth_chunk(&plan.experiment.task, &plan.policy, 1, chunk).unwrap())
        });
        assert_close(played.returns.mean(), exact.value, 4.0 * played.returns.standard_error());
    }
}

#[test]
fn a_change_of_discount_or_horizon_moves_the_truth() {
    // No pole falls within three steps, so the return is 1 + γ + γ².
    let truth = |link: &str| {
        run(&format!("env=cartpole&{link}&collectors=os&trials=1&budget=1")).truth().unwrap().value
    };
    assert_close(truth("horizon=3"), 2.9701, 1e-10);
    assert_eq!(truth("gamma=0"), 1.0);
}
