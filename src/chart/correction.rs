//! π, the data's own policy π_D, and how ROS and ROA would correct it, in one state (Zhong 2021, figures 3.1 and
//! 3.2). The corrections come from the real collectors.

use std::sync::Arc;

use super::{Axis, Figure, Form, Mark, Series, Style};
use crate::collect::{CollectorEntry, Context, Explanation, Noise, os, roa, ros};
use crate::env::Transition;
use crate::experiment::{Experiment, Registry};
use crate::math::{Activation, Dense, Network, Purpose, Standardiser, Stream};
use crate::policy::{Categorical, DeviationFunction, Distribution, Head, MeanFunction, Policy};

/// The chances of the discrete policy.
const CHANCES: [f64; 5] = [0.1, 0.2, 0.4, 0.2, 0.1];
/// The Gaussian policy is the standard normal, drawn this far to each side.
const REACH: f64 = 4.0;
/// The width of the bumps that smooth continuous data into a density.
const BANDWIDTH: f64 = 0.35;

/// Some data from one state.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// Whether π is Gaussian.
    pub gaussian: bool,
    /// ROS's step size.
    pub alpha: f64,
    /// The actions taken so far.
    pub actions: Vec<f64>,
}

impl Correction {
    /// Data that is plainly not π's: too far left, or with too little in the middle.
    pub fn new(gaussian: bool) -> Self {
        let actions = if gaussian {
            vec![-1.7, -1.3, -1.1, -0.9, -0.6, 0.7, 1.0, 1.2]
        } else {
            vec![0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0]
        };
        Self { gaussian, alpha: if gaussian { 1.0 } else { 4.0 }, actions }
    }

    /// Adds the action nearest to a point of the bottom axis.
    pub fn add(&mut self, action: f64) {
        self.actions.push(if self.gaussian {
            action.clamp(-REACH, REACH)
        } else {
            action.round().clamp(0.0, CHANCES.len() as f64 - 1.0)
        });
    }

    /// Lets a collector take one more action.
    pub fn collect(&mut self, collector: &CollectorEntry) {
        if let Some((action, _)) = self.next_choice(collector) {
            self.add(action);
        }
    }

    /// π, π_D and ROS's policy, with the action that ROA would take.
    pub fn figure(&self) -> Figure {
        let (form, points): (_, Vec<f64>) = if self.gaussian {
            (Form::Line, (-80..=80).map(|step| REACH * f64::from(step) / 80.0).collect())
        } else {
            (Form::Bars, (0..CHANCES.len()).map(|action| action as f64).collect())
        };
        let series = |label: &str, collector, form, marks: Vec<(f64, f64)>| Series {
            label: label.into(),
            style: Style { collector, marker: collector, ..Style::default() },
            form,
            marks: marks.into_iter().map(|(x, y)| Mark { x, y, band: None, cautions: Vec::new() }).collect(),
        };
        let curve = |height: &dyn Fn(f64) -> f64| points.iter().map(|&x| (x, height(x))).collect::<Vec<_>>();
        let sampled_by = |collector| match self.next_choice(collector) {
            Some((_, Explanation::Sampled(own))) => curve(&|x| density(&own, x)),
            _ => Vec::new(),
        };
        let mut all = vec![
            series("π", 0, form, sampled_by(&os::ENTRY)),
            series(
                "Data’s policy",
                Style::GREY,
                form,
                if self.actions.is_empty() { Vec::new() } else { curve(&|x| self.empirical(x)) },
            ),
            series("ROS’s policy", 2, form, sampled_by(&ros::ENTRY)),
        ];
        let top = all.iter().flat_map(|series| &series.marks).map(|mark| mark.y).fold(0.5, f64::max).min(1.5)
            * 1.15;
        let chosen = self.next_choice(&roa::ENTRY).map(|(action, _)| (action, 0.96 * top));
        all.push(series("ROA’s action", 3, Form::Points, chosen.into_iter().collect()));
        let range = if self.gaussian { [-REACH, REACH] } else { [-0.6, CHANCES.len() as f64 - 0.4] };
        let title = if self.gaussian { "Density" } else { "Probability" };
        Figure::new(
            Axis { title: "Action".into(), logarithmic: false, range },
            Axis { title: title.into(), logarithmic: false, range: [0.0, top] },
            all,
        )
    }

    fn empirical(&self, x: f64) -> f64 {
        let bump = |z: f64| libm::exp(-z * z / 2.0) / (BANDWIDTH * std::f64::consts::TAU.sqrt());
        let share = |&action: &f64| {
            if self.gaussian { bump((x - action) / BANDWIDTH) } else { f64::from(x == action) }
        };
        self.actions.iter().map(share).sum::<f64>() / self.actions.len() as f64
    }

    /// What a collector that has seen the data does next, and why. Nothing if it diverges.
    fn next_choice(&self, entry: &CollectorEntry) -> Option<(f64, Explanation)> {
        let link =
            format!("env=mountaincar&collectors={}&ros.alpha={}&roa.epsilon=1", entry.name, self.alpha);
        let values = Experiment::parse(&link, &Registry::default()).ok()?.arms.pop()?.values;
        let mut collector = (entry.build)(
            &Context { policy: Arc::new(self.policy()?), return_scale: 1.0, gamma: 1.0, horizon: 1 },
            &values,
        );
        for &action in &self.actions {
            collector
                .observe(&Transition {
                    observation: vec![0.0],
                    action: vec![action],
                    ..Transition::default()
                })
                .ok()?;
        }
        let stream = |purpose| Stream::new(0, 0, self.actions.len() as u64, purpose);
        let mut action = [0.0];
        collector
            .act(
                &[0.0],
                &mut Noise { action: stream(Purpose::Action), choice: stream(Purpose::Choice) },
                &mut action,
            )
            .ok()?;
        Some((action[0], collector.explain()))
    }

    fn policy(&self) -> Option<Policy> {
        if !self.gaussian {
            return Some(Policy::Tabular(vec![Categorical::new(&CHANCES.map(libm::log)).ok()?]));
        }
        let layer =
            Dense { weight: vec![vec![0.0]; 2], bias: vec![0.0; 2], activation: Activation::Identity };
        let head = Head::Gaussian { mean: MeanFunction::Identity, std: DeviationFunction::Exp };
        Some(Policy::Neural(Network::new(Standardiser::identity(1), &[layer]).ok()?, head))
    }
}

fn density(distribution: &Distribution, action: f64) -> f64 {
    libm::exp(distribution.log_probability(&[action]))
}
