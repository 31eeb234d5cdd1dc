//! Grounded action transformation.

use std::sync::Arc;

use rollout_lab::env::arm::Arm;
use rollout_lab::env::mountaincar::MountainCar;
use rollout_lab::env::{Domain, Transition};
use rollout_lab::math::{Purpose, Stream};
use rollout_lab::study::gat::{Altered, Transformer, rounds};

use crate::support::{assert_close, measured, plan, run};

const SIMULATOR: Arm = Arm { inertia: 0.0, gain: 0.9 };

fn fit(real: &dyn Domain, simulator: &dyn Domain, alpha: f64) -> Transformer {
    let (mut stream, spaces) = (Stream::new(0, 0, 0, Purpose::Training), real.spaces());
    let mut step = Transition {
        next_observation: vec![0.0; spaces.observations.width()],
        action: vec![0.0; spaces.actions.width()],
        ..Default::default()
    };
    real.reset(&mut step.next_observation, &mut stream);
    let steps = (0..400).map(|_| {
        step.observation.clone_from(&step.next_observation);
        step.action.fill_with(|| stream.between(-1.0, 1.0));
        real.step(&step.observation, &step.action, &mut step.next_observation, &mut stream);
        step.clone()
    });
    Transformer::fit(&steps.collect::<Vec<_>>(), simulator, 1.0, alpha, &mut stream)
}

fn outcome(domain: &dyn Domain, state: &[f64], action: &[f64]) -> Vec<f64> {
    let mut next = state.to_vec();
    let reward =
        domain.step(state, action, &mut next, &mut Stream::new(0, 0, 0, Purpose::Environment)).reward;
    [next, vec![reward]].concat()
}

#[test]
fn an_exact_simulator_keeps_its_actions() {
    let mut transformed = [0.0; 2];
    fit(&SIMULATOR, &SIMULATOR, 1.0).transform(&[0.3, -0.2, 0.1, 0.4], &[0.7, -0.5], &mut transformed);
    assert_close(transformed[0], 0.7, 1e-7);
    assert_close(transformed[1], -0.5, 1e-7);
}

#[test]
fn a_weaker_engine_scales_the_action() {
    let real = MountainCar { power: 0.6 * MountainCar::USUAL.power, ..MountainCar::USUAL };
    for alpha in [0.0, 0.5, 1.0] {
        let mut transformed = [0.0];
        fit(&real, &MountainCar::USUAL, alpha).transform(&[-0.52, 0.001], &[0.8], &mut transformed);
        assert_close(transformed[0], (1.0 - alpha + alpha * 0.6) * 0.8, 1e-5);
    }
}

#[test]
fn a_grounded_simulator_runs_from_the_raw_one_to_the_real_system() {
    let (real, state, action) = (Arm { inertia: 0.7, gain: 0.2 }, [0.3, -0.2, 0.1, 0.05], [2.0, -0.5]);
    let grounded = |alpha| {
        let domain = Altered {
            simulator: Arc::new(SIMULATOR),
            transformer: Some(fit(&real, &SIMULATOR, alpha)),
            noise: 0.0,
            effort: |_| 0.0,
        };
        outcome(&domain, &state, &action)
    };
    assert_eq!(grounded(0.0), outcome(&SIMULATOR, &state, &action));
    grounded(1.0)
        .into_iter()
        .zip(outcome(&real, &state, &action))
        .for_each(|(ours, theirs)| assert_close(ours, theirs, 1e-6));
}

#[test]
fn grounding_closes_most_of_the_gap_and_needs_real_episodes_to() {
    let summary = run("study=gat&methods=ungrounded,gat,ideal&episodes=14,45&trials=3");
    let [raw, grounded, ideal] =
        ["ungrounded", "gat", "ideal"].map(|method| measured(&summary, method, "return").0);
    assert!(grounded - raw > 0.8 * (ideal - raw) && grounded < ideal, "{raw} {grounded} {ideal}");
    assert_eq!(summary.point(0, 0).moments, summary.point(1, 0).moments);
}

#[test]
fn the_pictured_simulator_comes_to_match_the_real_system() {
    let plan = plan("study=gat&env=mountaincar&methods=gat");
    let rounds =
        rounds(&plan.study_context(&plan.experiment.study.as_ref().unwrap().entrants[0].values, 0), 1);
    let gap = |round: usize| (rounds[round].states[1][60][0] - rounds[round].states[2][60][0]).abs();
    assert_eq!((rounds[0].real_episodes, rounds[1].real_episodes), (0, 15));
    assert!(rounds[0].states[0] == rounds[0].states[1] && gap(1) < gap(0) / 10.0, "{} {}", gap(0), gap(1));
}
