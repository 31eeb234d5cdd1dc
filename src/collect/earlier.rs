//! The behaviour behind earlier, off-policy data (Zhong 2021, section 4.5).
//!
//! Each episode draws δ uniformly from (0, 1). Discrete actions then follow (1 − δ)·π + δ·uniform, and a Gaussian
//! keeps π's mean with 1 + δ times its deviation.

use super::{Collector, Context, Explanation, Noise};
use crate::policy::{Actor, Distribution, Diverged};

/// A perturbed copy of π.
#[derive(Clone)]
pub struct Perturbed {
    target: Actor,
    behaviour: Distribution,
    delta: Option<f64>,
}

impl Perturbed {
    /// Before its first episode.
    pub fn new(context: &Context) -> Self {
        let target = Actor::new(&context.policy);
        Self { behaviour: target.distribution().clone(), target, delta: None }
    }
}

impl Collector for Perturbed {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let delta = *self.delta.get_or_insert_with(|| noise.choice.uniform());
        let target = self.target.at(observation)?;
        self.behaviour.widen(target, delta)?;
        self.behaviour.sample(&mut noise.action, action);
        Ok(Some(target.log_probability(action) - self.behaviour.log_probability(action)))
    }

    fn end_episode(&mut self, _: f64) -> Result<(), Diverged> {
        self.delta = None;
        Ok(())
    }

    fn explain(&self) -> Explanation {
        Explanation::Sampled(self.behaviour.clone())
    }
}
