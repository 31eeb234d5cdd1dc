use rollout_lab::course::Stepper;
use rollout_lab::experiment::{Run, Unit};

use crate::support::{assert_close, plan};

fn stepped(link: &str, steps: usize) -> Stepper {
    let plan = plan(link);
    let mut stepper = Stepper::new(&plan, &plan.experiment.arms[0]).unwrap();
    (0..steps).for_each(|_| stepper.step().unwrap());
    stepper
}

#[test]
fn it_shows_the_very_trial_that_the_results_come_from() {
    for env in ["bandit", "gridworld", "cartpole", "mountaincar"] {
        for collector in ["os", "bpg", "ros", "roa", "balanced"] {
            let link = format!("env={env}&collectors={collector}");
            let (plan, stepper) = (plan(&link), stepped(&link, 450));
            let mut run = Run::new(&plan, &plan.experiment.arms[0], 0);
            run.advance(450, Unit::Steps);
            let last = stepper.frames.last().unwrap();
            assert_eq!((&last.moment.step, last.estimate), (run.last().0, run.outcomes().pop()), "{link}");
            let own: Option<f64> = last.alternatives.iter().map(|alternative| alternative.own_chance).sum();
            own.inspect(|&own| assert_close(own, 1.0, 1e-9));
            assert_close(
                last.alternatives.iter().map(|alternative| alternative.taken - alternative.due).sum(),
                0.0,
                1e-9,
            );
        }
    }
}

#[test]
fn the_tilt_of_ros_follows_from_the_counts_that_are_shown() {
    // On a uniform bandit, ROS's logits are −(α/i)·(taken − due).
    let frame = stepped("env=bandit&bandit.means=0,1,2&bandit.stds=1&collectors=ros&ros.alpha=3", 8)
        .frames
        .pop()
        .unwrap();
    let weights: Vec<_> =
        frame.alternatives.iter().map(|arm| libm::exp(-3.0 / 7.0 * (arm.taken - arm.due))).collect();
    for (arm, weight) in frame.alternatives.iter().zip(&weights) {
        assert_close(arm.own_chance.unwrap(), weight / weights.iter().sum::<f64>(), 1e-12);
    }
}

#[test]
fn a_student_s_own_actions_have_the_sampling_error_of_their_counts() {
    let mut stepper = stepped("env=bandit&bandit.means=0,1&bandit.stds=0&collectors=os", 0);
    [1, 1, 1, 0].into_iter().for_each(|action| stepper.choose(action).unwrap());
    let last = stepper.frames.last().unwrap();
    assert_close(last.sampling_error.unwrap(), 0.75 * libm::log(1.5) + 0.25 * libm::log(0.5), 1e-15);
    assert_eq!(last.estimate.unwrap().unwrap().value, 0.75);
    assert_eq!(stepper.upcoming().unwrap().alternatives[1].taken, 3.0);
}
