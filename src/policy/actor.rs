//! A policy at work: its distributions and the gradients of their logarithms, with no allocation per step.

use std::sync::Arc;

use super::categorical::plainly_second;
use super::{Distribution, Diverged, Gradient, Head, Policy, greedy_logits};
use crate::env::Space;
use crate::math::{Network, Pass, Stream};

/// A policy with the buffers that evaluate it. It remembers the last observation, so that asking for a
/// distribution and then for its gradient costs one forward pass.
#[derive(Clone, Debug)]
pub struct Actor {
    policy: Arc<Policy>,
    pass: Option<Pass>,
    /// An ε-greedy policy as it was given, with a pass of its own. That has no gradient, so a change of θ is taken to
    /// add the change in each output to that action's logit.
    anchor: Option<(Arc<Policy>, Pass)>,
    distribution: Distribution,
    /// The observation that `pass` and `distribution` describe at θ. NaN, which equals nothing, if none.
    seen: Vec<f64>,
    /// Whether `pass` is ahead of `distribution`.
    is_unread: bool,
    by_output: Vec<f64>,
}

impl Actor {
    /// An actor that shares `policy` until it is shifted.
    pub fn new(policy: &Arc<Policy>) -> Self {
        let spaces = policy.spaces();
        let outputs = match spaces.actions {
            Space::Discrete(count) => count,
            Space::Continuous(width) => 2 * width,
        };
        Self {
            policy: Arc::clone(policy),
            pass: if let Policy::Neural(network, _) = &**policy { Some(Pass::new(network)) } else { None },
            anchor: match &**policy {
                Policy::Neural(network, Head::Greedy { .. }) => {
                    Some((Arc::clone(policy), Pass::new(network)))
                }
                _ => None,
            },
            distribution: Distribution::over(spaces.actions),
            seen: vec![f64::NAN; spaces.observations.width()],
            is_unread: false,
            by_output: vec![0.0; outputs],
        }
    }

    /// An actor whose gradients are cheaper when they are taken step after step of an episode.
    pub fn along_episodes(policy: &Arc<Policy>) -> Self {
        let mut actor = Self::new(policy);
        if let (Policy::Neural(network, _), Some(pass)) = (&**policy, &mut actor.pass) {
            pass.expect_nearby_inputs(network, actor.distribution.probabilities().is_some());
        }
        actor
    }

    /// The policy as it stands.
    pub fn policy(&self) -> &Arc<Policy> {
        &self.policy
    }

    /// The distribution last asked for.
    pub fn distribution(&self) -> &Distribution {
        &self.distribution
    }

    /// π_θ(· | observation).
    #[inline]
    pub fn at(&mut self, observation: &[f64]) -> Result<&Distribution, Diverged> {
        if self.seen != observation {
            self.evaluate(observation, None)?;
            self.remember(observation);
        } else if let (true, Some(pass)) = (std::mem::take(&mut self.is_unread), &self.pass) {
            self.distribution.read(Head::Softmax, pass.output())?;
        }
        Ok(&self.distribution)
    }

    /// Writes an action from π_θ(· | observation), or with a `tilt` from that of [`tilted`](Self::tilted). It is the
    /// action that the distribution would sample, but between two actions it seldom waits for the softmax.
    #[inline]
    pub fn sample(
        &mut self,
        observation: &[f64],
        tilt: Option<(&Gradient, f64)>,
        noise: &mut Stream,
        action: &mut [f64],
    ) -> Result<(), Diverged> {
        let (Policy::Neural(network, Head::Softmax), Some(pass), 2) =
            (&*self.policy, &mut self.pass, self.by_output.len())
        else {
            match tilt {
                Some((direction, scale)) => self.tilted(observation, direction, scale)?.sample(noise, action),
                None => self.at(observation)?.sample(noise, action),
            }
            return Ok(());
        };
        (self.seen[0], self.is_unread) = (f64::NAN, false);
        let draw = noise.uniform();
        let logits = forward(pass, network, observation, tilt);
        let plain = plainly_second(f64::from(logits[1]) - f64::from(logits[0]), draw);
        if let Some(is_second) = plain {
            action[0] = is_second.into();
        } else {
            action[0] = draw;
            self.distribution.read(Head::Softmax, logits)?;
            self.distribution.invert(action);
        }
        self.is_unread = plain.is_some();
        if tilt.is_none() {
            self.remember(observation);
        }
        Ok(())
    }

    /// The distribution of the last [`sample`](Self::sample).
    pub fn sampled(&self) -> Distribution {
        let mut distribution = self.distribution.clone();
        if let (true, Some(pass)) = (self.is_unread, &self.pass) {
            distribution.read(Head::Softmax, pass.output()).expect("sampling checked the logits");
        }
        distribution
    }

    #[inline]
    fn remember(&mut self, observation: &[f64]) {
        self.seen.iter_mut().zip(observation).for_each(|(seen, &value)| *seen = value);
    }

    /// The distribution of the policy with parameters θ + scale · direction.
    pub fn tilted(
        &mut self,
        observation: &[f64],
        direction: &Gradient,
        scale: f64,
    ) -> Result<&Distribution, Diverged> {
        self.evaluate(observation, Some((direction, scale)))?;
        Ok(&self.distribution)
    }

    /// Adds weight · ∇θ log π_θ(action | observation) to `sum`.
    pub fn add_score(
        &mut self,
        observation: &[f64],
        action: &[f64],
        weight: f64,
        sum: &mut Gradient,
    ) -> Result<(), Diverged> {
        if let Some((network, pass)) = self.differentiate(observation, action, weight)? {
            pass.add_gradient(network, &mut sum.network);
        } else {
            let row = &mut sum.table[observation[0] as usize * self.by_output.len()..];
            row.iter_mut().zip(&self.by_output).for_each(|(sum, score)| *sum += score);
        }
        Ok(())
    }

    /// Adds `scale · direction` to θ.
    pub fn shift(&mut self, direction: &Gradient, scale: f64) -> Result<(), Diverged> {
        self.seen[0] = f64::NAN;

        match Arc::make_mut(&mut self.policy) {
            Policy::Tabular(rows) => {
                for (row, direction) in rows.iter_mut().zip(direction.table.chunks(self.by_output.len())) {
                    row.update(|action, logit| logit + scale * direction[action])?;
                }
            }
            Policy::Neural(network, _) => {
                network.shift(&direction.network, scale as f32);
                self.pass.iter_mut().for_each(|pass| pass.renew(network));
            }
        }
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, observation: &[f64], tilt: Option<(&Gradient, f64)>) -> Result<(), Diverged> {
        (self.seen[0], self.is_unread) = (f64::NAN, false);
        match (&*self.policy, &mut self.pass, &mut self.distribution) {
            (Policy::Neural(network, head), Some(pass), distribution) => {
                let output = forward(pass, network, observation, tilt);
                match (head, &mut self.anchor, distribution) {
                    (
                        &Head::Greedy { epsilon },
                        Some((given, own_pass)),
                        Distribution::Categorical(categorical),
                    ) => {
                        let values = match &**given {
                            Policy::Neural(network, _)
                                if tilt.is_some() || !Arc::ptr_eq(given, &self.policy) =>
                            {
                                own_pass.forward(network, observation)
                            }
                            _ => output,
                        };
                        let logit = greedy_logits(values, epsilon);
                        categorical
                            .update(|action, _| logit(action) + f64::from(output[action] - values[action]))
                    }
                    (.., distribution) => distribution.read(*head, output),
                }
            }
            (Policy::Tabular(rows), _, Distribution::Categorical(categorical)) => {
                let state = observation[0] as usize;
                let Some((direction, scale)) = tilt else {
                    categorical.copy_from(&rows[state]);
                    return Ok(());
                };
                let (logits, direction) =
                    (rows[state].logits(), &direction.table[state * self.by_output.len()..]);
                categorical.update(|action, _| logits[action] + scale * direction[action])
            }
            _ => unreachable!("the buffers were made for this policy"),
        }
    }

    /// Finds `weight` times the derivatives of log π_θ(action | observation). A network's are in the pass.
    #[inline]
    pub(super) fn differentiate(
        &mut self,
        observation: &[f64],
        action: &[f64],
        weight: f64,
    ) -> Result<Option<(&Network, &Pass)>, Diverged> {
        self.at(observation)?;
        self.distribution.score(action, weight, &mut self.by_output);
        let (Policy::Neural(network, _), Some(pass)) = (&*self.policy, &mut self.pass) else {
            return Ok(None);
        };
        pass.backward(network, &self.by_output);
        Ok(Some((network, pass)))
    }
}

#[inline]
fn forward<'a>(
    pass: &'a mut Pass,
    network: &Network,
    observation: &[f64],
    tilt: Option<(&Gradient, f64)>,
) -> &'a [f32] {
    match tilt {
        Some((direction, scale)) => {
            pass.forward_tilted(network, &direction.network, scale as f32, observation)
        }
        None => pass.forward(network, observation),
    }
}
