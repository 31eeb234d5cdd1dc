//! The learners. Those with a simulator share one loop: play for real, alter the simulator, search in it from the
//! present controller and from nothing, try the result for real, and keep the better of the two.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::control::Search;
use super::grounding::{Altered, Transformer};
use super::world::World;
use super::{ALPHA, POPULATION, SPREAD};
use crate::env::{Task, Transition};
use crate::estimate::{Estimate, Outcome};
use crate::math::{Evolution, Purpose, Stream, sorted_by};
use crate::setting::Values;
use crate::study::{Context, Trial};

/// Real episodes in a round.
const ROUND: usize = 15;
/// Of those, how many explore, where the simulator is grounded. The rest try controllers.
const EXPLORING: usize = 5;
/// As a share of the limit on actions.
const EXPLORATION: f64 = 0.3;
const SEARCH: Search = Search { generations: 60, episodes: 4 };
/// IDEAL searches from nothing this many times, and then goes on from the best. With few episodes a generation, a
/// long search would drift to controllers that fail from a rare start.
const IDEAL: (usize, Search) = (8, Search { generations: 400, episodes: 8 });
/// Fresh real episodes that score a controller, and that no learner sees.
const SCORING_EPISODES: usize = 32;
/// The starts from which a [`Round`] shows the typical one.
const SHOWN_STARTS: usize = 15;

/// How the simulator is altered.
#[derive(Clone, Copy)]
pub enum Simulator {
    Raw,
    /// By noise of this deviation.
    Noisy(f64),
    /// By a transformer with this α.
    Grounded(f64),
}

fn stream(context: &Context, purpose: Purpose) -> Stream {
    Stream::new(context.seed, context.trial, 0, purpose)
}

fn real_return(context: &Context, world: &World, controller: &[f64]) -> Vec<Outcome> {
    vec![Estimate::of(world.score(
        &world.real,
        controller,
        SCORING_EPISODES,
        &mut stream(context, Purpose::Truth),
    ))]
}

struct Loop {
    world: World,
    kind: Simulator,
    simulator: Task,
    controller: Vec<f64>,
    steps: Vec<Transition>,
    /// The randomness of searches, and of the real episodes.
    streams: (Stream, Stream),
    real_episodes: u64,
}

impl Loop {
    fn new(context: &Context, kind: Simulator) -> Self {
        let (world, mut searching) = (World::new(context), stream(context, Purpose::Training));
        let simulator = if let Simulator::Noisy(noise) = kind {
            altered(&world, None, noise)
        } else {
            world.simulator.clone()
        };
        let controller = world.train(&simulator, &[&world.idle()[..]; 2], SEARCH, &mut searching);
        Self {
            world,
            kind,
            simulator,
            controller,
            steps: Vec::new(),
            streams: (searching, stream(context, Purpose::Environment)),
            real_episodes: 0,
        }
    }

    fn round(&mut self) {
        let (world, (searching, real), mut left) = (&self.world, &mut self.streams, ROUND);
        if let Simulator::Grounded(alpha) = self.kind {
            for _ in 0..EXPLORING {
                world.play(&world.real, &self.controller, EXPLORATION * world.limit, real.fork(), |step| {
                    self.steps.push(step.clone())
                });
            }
            let transformer =
                Transformer::fit(&self.steps, &*world.simulator.domain, world.limit, alpha, searching);
            (self.simulator, left) = (altered(world, Some(transformer), 0.0), ROUND - EXPLORING);
        }
        let candidate = world.train(&self.simulator, &[&self.controller, &world.idle()], SEARCH, searching);
        if world.score(&world.real, &candidate, left - left / 2, real)
            > world.score(&world.real, &self.controller, left / 2, real)
        {
            self.controller = candidate;
        }
        self.real_episodes += ROUND as u64;
    }
}

fn altered(world: &World, transformer: Option<Transformer>, noise: f64) -> Task {
    let domain =
        Altered { simulator: Arc::clone(&world.simulator.domain), transformer, noise, effort: world.effort };
    Task { domain: Arc::new(domain), ..world.simulator.clone() }
}

pub fn in_simulation(context: Context, kind: fn(&Values) -> Simulator) -> Trial {
    let mut learner = Loop::new(&context, kind(&context.values));
    Box::new(move |episodes| {
        while learner.real_episodes + ROUND as u64 <= episodes {
            learner.round();
        }
        real_return(&context, &learner.world, &learner.controller)
    })
}

pub fn for_real(context: Context) -> Trial {
    let (world, population) = (World::new(&context), context.values.whole(&POPULATION));
    let mut search = Evolution::new(world.idle(), context.values.real(&SPREAD), population as usize);
    let (mut searching, mut real, mut played) =
        (stream(&context, Purpose::Training), stream(&context, Purpose::Environment), 0);
    Box::new(move |episodes| {
        while played + population <= episodes {
            search.advance(&mut searching, |controller| world.score(&world.real, controller, 1, &mut real));
            played += population;
        }
        real_return(&context, &world, &search.mean)
    })
}

pub fn ideal(context: Context) -> Trial {
    let (world, mut searching) = (World::new(&context), stream(&context, Purpose::Training));
    let rough = world.train(&world.real, &[&world.idle()[..]; IDEAL.0], SEARCH, &mut searching);
    let best = world.train(&world.real, &[&rough], IDEAL.1, &mut searching);
    let outcome = real_return(&context, &world, &best);
    Box::new(move |_| outcome.clone())
}

/// One controller's episode on the simulator, the grounded simulator and the real system. Of a few starts, it has the
/// one with the median gap between the first's return and the last's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// How many real episodes had been played.
    pub real_episodes: u64,
    /// For each system, every state.
    pub states: [Vec<Vec<f64>>; 3],
    /// For each system, the return.
    pub returns: [f64; 3],
}

/// GAT's trial, before any grounding and after each of so many rounds. `context` has the settings of GAT.
pub fn rounds(context: &Context, count: usize) -> Vec<Round> {
    let mut learner = Loop::new(context, Simulator::Grounded(context.values.real(&ALPHA)));
    let after = |round| {
        if round > 0 {
            learner.round();
        }
        let Loop { world, simulator, controller, real_episodes, .. } = &learner;
        let mut starts = stream(context, Purpose::Truth);
        let gap = |start: &Stream| {
            let paid = |task| world.play(task, controller, 0.0, start.clone(), |_| ());
            paid(&world.simulator) - paid(&world.real)
        };
        let typical = sorted_by((0..SHOWN_STARTS).map(|_| starts.fork()), gap).swap_remove(SHOWN_STARTS / 2);
        let episodes = [&world.simulator, simulator, &world.real].map(|task| {
            let mut states = Vec::new();
            let paid = world.play(task, controller, 0.0, typical.clone(), |step| {
                states.extend(
                    [&step.observation, &step.next_observation]
                        .into_iter()
                        .skip(step.t.min(1) as usize)
                        .cloned(),
                );
            });
            (states, paid)
        });
        Round {
            real_episodes: *real_episodes,
            returns: episodes.each_ref().map(|(_, paid)| *paid),
            states: episodes.map(|(states, _)| states),
        }
    };
    (0..=count).map(after).collect()
}
