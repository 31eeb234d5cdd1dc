//! Balanced sampling: at each time step, the episodes' actions are made to cancel among similar states.
//!
//! An action is π's quantile at a number u, and u's binary digits are chosen one by one. Each time step and digit
//! has a sum over the episodes so far of (what the digit did to the action) × (features of the state). A digit takes
//! the value that shrinks its sum, and a coin decides a tie.
//!
//! Reversing one digit at one time step in every episode only negates that sum, and so is just as likely. Each digit
//! is therefore fair given all that came before it in its episode, and each episode on its own follows π exactly.
//! That holds only while no sum and no feature reads a later time step or a later digit.

use super::{Collector, CollectorEntry, Context, Data, Explanation, Noise};
use crate::env::Space;
use crate::math::{Block, LANES, Stream, Tally, Waves, add_scaled, inner_product};
use crate::policy::{Actor, Distribution, Diverged};

/// A discrete action is usually settled within a few digits. The rest serve the rare ones.
const DISCRETE_DIGITS: usize = 12;
/// An eighth of a Gaussian holds about a twentieth of its variance.
const CONTINUOUS_DIGITS: usize = 3;
/// 512 features.
const WAVE_BLOCKS: usize = 32;
/// States count as similar within this many standard deviations along each axis.
const REACH: f64 = 0.7;

/// The registry's entry.
pub const ENTRY: CollectorEntry = CollectorEntry {
    name: "balanced",
    title: "Balanced sampling",
    help: "Makes the actions cancel among similar states, with no bias and nothing to tune.",
    in_thesis: false,
    needs_table: false,
    data: Data { on_policy: true, ratios: false, independent: false },
    estimator: "mc",
    settings: &[],
    build: |context, _| Box::new(Balancing::new(context, 1)),
};

/// The registry's entry for two such collectors that take turns. Each episode follows π whatever the other collector
/// did, so its ratios are 1, and a critic fitted to the one's episodes corrects the other's without bias.
pub const TWIN_ENTRY: CollectorEntry = CollectorEntry {
    name: "twin",
    title: "Twin balanced sampling",
    help: "Balances the odd and the even episodes apart, so that CFDR can score them.",
    data: Data { ratios: true, ..ENTRY.data },
    estimator: "cfdr",
    build: |context, _| Box::new(Balancing::new(context, 2)),
    ..ENTRY
};

/// What the episodes so far did at one time step.
#[derive(Clone, Default)]
struct Layer {
    observations: Vec<Tally>,
    /// For each digit of each coordinate, and for each function of the action: a sum, empty until it is used.
    sums: Vec<Vec<Vec<Block>>>,
}

#[derive(Clone)]
struct Balancing {
    actor: Actor,
    features: Features,
    /// For each group of episodes that is balanced apart, its layers. The present episode's group comes first.
    groups: Vec<Vec<Layer>>,
    t: usize,
    /// What choosing the upper half adds to each function of the action.
    contrasts: Vec<f64>,
    /// The quantiles between which the last action was drawn.
    interval: [f64; 2],
}

/// The features of the state in hand: a table's indicators, or else waves over the state and π's mean action there.
#[derive(Clone)]
struct Features {
    states: Space,
    waves: Option<Waves>,
    standardised: Vec<f32>,
    values: Vec<Block>,
    /// Where `values` lie in a sum, and the length of a sum. A table's other features are zero.
    span: (usize, usize),
}

impl Features {
    fn new(states: Space) -> Self {
        let blocks = if let Space::Discrete(_) = states { 1 } else { WAVE_BLOCKS };
        Self {
            states,
            waves: None,
            standardised: Vec::new(),
            values: vec![Block::default(); blocks],
            span: (0, blocks),
        }
    }

    fn read(
        &mut self,
        observation: &[f64],
        policy: &Distribution,
        seen: &mut Vec<Tally>,
        stream: &mut Stream,
    ) {
        if let Space::Discrete(states) = self.states {
            let state = observation[0] as usize;
            self.values[0] = Block(std::array::from_fn(|lane| f32::from(lane == state % LANES)));
            self.span = (state / LANES, states.div_ceil(LANES));
            return;
        }
        seen.resize(observation.len() + 1, Tally::default());
        self.standardised.clear();
        self.standardised.extend(observation.iter().chain([&policy.mean()]).zip(seen).map(|(&x, seen)| {
            seen.push(x);
            if seen.variance().is_normal() {
                ((x - seen.mean()) / seen.variance().sqrt()) as f32
            } else {
                0.0
            }
        }));
        let (inputs, reach) = (self.standardised.len(), REACH * (observation.len() as f64).sqrt());
        let waves = self.waves.get_or_insert_with(|| Waves::new(inputs, WAVE_BLOCKS, reach, stream));
        waves.heights(&self.standardised, &mut self.values);
    }
}

impl Balancing {
    fn new(context: &Context, groups: usize) -> Self {
        Self {
            actor: Actor::new(&context.policy),
            features: Features::new(context.policy.spaces().observations),
            groups: vec![Vec::new(); groups],
            t: 0,
            contrasts: Vec::new(),
            interval: [0.0, 1.0],
        }
    }

    /// Halves the interval of one coordinate, digit by digit.
    fn narrow(&mut self, coordinate: usize, coins: &mut Stream) {
        let policy = self.actor.distribution();
        let digits =
            if let Distribution::Categorical(_) = policy { DISCRETE_DIGITS } else { CONTINUOUS_DIGITS };
        let (Features { values, span: (start, length), .. }, layer) =
            (&self.features, &mut self.groups[0][self.t]);
        layer.sums.resize(layer.sums.len().max((coordinate + 1) * digits), Vec::new());
        self.interval = [0.0, 1.0];
        for sums in &mut layer.sums[coordinate * digits..][..digits] {
            policy.contrast_halves(self.interval, &mut self.contrasts);
            if self.contrasts.iter().all(|&contrast| contrast == 0.0) {
                break;
            }
            sums.resize(self.contrasts.len(), Vec::new());
            let mut excess = 0.0;
            for (sum, &contrast) in
                sums.iter_mut().zip(&self.contrasts).filter(|(_, contrast)| **contrast != 0.0)
            {
                sum.resize(*length, Block::default());
                excess += contrast * f64::from(inner_product(&sum[*start..], values));
            }
            let upper = if excess == 0.0 { coins.uniform() < 0.5 } else { excess < 0.0 };
            for (sum, &contrast) in
                sums.iter_mut().zip(&self.contrasts).filter(|(_, contrast)| **contrast != 0.0)
            {
                add_scaled(&mut sum[*start..], values, if upper { contrast } else { -contrast } as f32);
            }
            self.interval[usize::from(!upper)] = self.interval[0].midpoint(self.interval[1]);
        }
    }
}

impl Collector for Balancing {
    fn act(
        &mut self,
        observation: &[f64],
        noise: &mut Noise,
        action: &mut [f64],
    ) -> Result<Option<f64>, Diverged> {
        let policy = self.actor.at(observation)?;
        let layers = &mut self.groups[0];
        layers.resize_with(layers.len().max(self.t + 1), Layer::default);
        self.features.read(observation, policy, &mut layers[self.t].observations, &mut noise.choice);
        for (coordinate, quantile) in action.iter_mut().enumerate() {
            self.narrow(coordinate, &mut noise.choice);
            // Rounding must not reach 1, whose quantile is infinite.
            *quantile = noise.action.between(self.interval[0], self.interval[1]).min(1.0f64.next_down());
        }
        self.actor.distribution().invert(action);
        self.t += 1;
        Ok((self.groups.len() > 1).then_some(0.0))
    }

    fn end_episode(&mut self, _: f64) -> Result<(), Diverged> {
        self.t = 0;
        self.groups.rotate_left(1);
        Ok(())
    }

    fn explain(&self) -> Explanation {
        Explanation::Confined(self.interval)
    }
}
