//! A linear controller, its episodes, and the search for a good one. Each action has a bias, then a weight for each number observed.

use std::convert::Infallible;

use super::world::World;
use crate::env::{Task, Transition, Walker};
use crate::math::{Evolution, Stream};

const POPULATION: usize = 16;

const SPREAD: f64 = 0.6;
/// Episodes that decide between the results of two searches.
const DECIDING_EPISODES: usize = 64;

/// How long a search is.
#[derive(Clone, Copy)]
pub struct Search {
    pub generations: usize,
    /// Every candidate of a generation plays the same starts, of which there are this many.
    pub episodes: usize,
}

impl World {
    /// The controller that does nothing.
    pub fn idle(&self) -> Vec<f64> {
        vec![0.0; (1 + self.scales.len()) * self.real.domain.spaces().actions.width()]
    }

    /// The return of one episode, whose actions get normal noise of the deviation `exploration`.
    pub fn play(
        &self,
        task: &Task,
        controller: &[f64],
        exploration: f64,
        noise: Stream,
        mut visit: impl FnMut(&Transition),
    ) -> f64 {
        let mut walker = Walker::new(task, noise);
        while !walker.last().ends_episode() {
            let Ok(()) = walker.step::<_, Infallible>(|observation, action, noise| {
                for (action, weights) in action.iter_mut().zip(controller.chunks(1 + observation.len())) {
                    let terms = observation
                        .iter()
                        .zip(self.scales)
                        .zip(&weights[1..])
                        .map(|((value, (centre, unit)), weight)| weight * (value - centre) / unit);
                    let jitter = if exploration > 0.0 { exploration * noise.normal() } else { 0.0 };
                    *action = (weights[0] + terms.sum::<f64>() + jitter).clamp(-self.limit, self.limit);
                }
                Ok(())
            });
            visit(walker.last());
        }
        walker.last().return_so_far
    }

    /// The mean return of some episodes.
    pub fn score(&self, task: &Task, controller: &[f64], episodes: usize, stream: &mut Stream) -> f64 {
        (0..episodes).map(|_| self.play(task, controller, 0.0, stream.fork(), |_| ())).sum::<f64>()
            / episodes as f64
    }

    /// The best of the starts, and of a search from each.
    pub fn train(&self, task: &Task, starts: &[&[f64]], search: Search, stream: &mut Stream) -> Vec<f64> {
        let episodes = stream.fork();
        let found =
            starts.iter().flat_map(|start| [start.to_vec(), self.improve(task, start, search, stream)]);
        let scored =
            found.map(|found| (self.score(task, &found, DECIDING_EPISODES, &mut episodes.clone()), found));
        scored.max_by(|left, right| left.0.total_cmp(&right.0)).expect("there is a start").1
    }

    /// Searches round `start`.
    fn improve(&self, task: &Task, start: &[f64], search: Search, stream: &mut Stream) -> Vec<f64> {
        let mut evolution = Evolution::new(start.to_vec(), SPREAD, POPULATION);
        for _ in 0..search.generations {
            let starts = stream.fork();
            evolution.advance(stream, |controller| {
                self.score(task, controller, search.episodes, &mut starts.clone())
            });
        }
        evolution.mean
    }
}
