//! A simulator with its real system.

use std::sync::Arc;

use super::{GAIN, INERTIA, POWER};
use crate::env::arm::{self, Arm};
use crate::env::mountaincar::MountainCar;
use crate::env::{Domain, Task};
use crate::study::Context;

pub struct World {
    pub simulator: Task,
    pub real: Task,
    /// The centre and the unit of each observed number, as a controller reads it.
    pub scales: &'static [(f64, f64)],
    /// The most that a controller's action may be, either side of 0.
    pub limit: f64,
    /// The part of a step's cost that follows from the action alone.
    pub effort: fn(&[f64]) -> f64,
}

impl World {
    pub fn new(Context { domain, task, values, .. }: &Context) -> Self {
        let with = |domain: Arc<dyn Domain>| Task { domain, ..task.clone() };
        if *domain == arm::ENTRY.name {
            let real = with(Arc::new(Arm { inertia: values.real(&INERTIA), gain: values.real(&GAIN) }));
            return Self {
                simulator: task.clone(),
                real,
                scales: &[(0.0, 1.0); 4],
                limit: std::f64::consts::PI,
                effort: |_| 0.0,
            };
        }
        let real = with(Arc::new(MountainCar {
            power: values.real(&POWER) * MountainCar::USUAL.power,
            ..MountainCar::USUAL
        }));
        Self {
            simulator: task.clone(),
            real,
            scales: &[(-0.5, 1.0), (0.0, 0.02)],
            limit: 1.0,
            effort: MountainCar::fuel,
        }
    }
}
