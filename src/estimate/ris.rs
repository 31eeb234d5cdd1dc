//! Regression importance sampling (Hanna, Niekum and Stone, 2019).
//!
//! These are OIS, WIS, PDIS and WDR with ρₜ = Πₖ≤ₜ π(aₖ|sₖ)/π_D(aₖ|sₖ), where π_D is the policy most likely to have
//! made the very episodes that are weighted.

use super::behaviour::{Fit, Form, Model};
use super::critic::{self, Split};
use super::pdis::PerDecision;
use super::{
    Estimate, Estimator, EstimatorEntry, Evidence, Missing, Needs, NoInterval, Outcome, SharedFit,
    WeightedSum, dr,
};
use crate::setting::{Applies, Kind, Setting, Values};

const HISTORY: Setting = Setting::new(
    "ris.n",
    "History n",
    Kind::Whole(0, 100),
    "How many earlier steps the data's policy reads, besides the state.",
)
.sweep()
.applies(Applies::ToTables)
.default("0");
const FORM: Setting = Setting::new(
    "ris.model", "The data’s policy", Kind::Word(&["refit", "linear", "net0", "net1", "net2", "net3"]),
    "π with its last layer refitted, least squares, or a network of 0 to 3 hidden layers that is stopped early.",
).sweep().applies(Applies::ToContinuousStates).default("refit").by_domain(&[("lds", "linear")]);

/// Whether an estimator counts histories, of which every step may have its own.
pub fn counts_histories(entry: &EstimatorEntry, values: &Values) -> bool {
    entry.settings.iter().any(|setting| setting.key == HISTORY.key) && values.whole(&HISTORY) > 0
}

/// The registry's entry for (1/m)·Σᵢ ρᵢ·Gᵢ.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ris",
    title: "Regression importance sampling",
    help: "Importance sampling against the policy that the data appears to follow.",
    in_thesis: true,
    needs: Needs::Any,
    fits_model: false,
    settings: &[HISTORY, FORM],
    reads: Some(|steps| 3.0 * steps),
    shares: Some(|values| SharedFit::Behaviour(model(values))),
    build: |_, values| {
        swapped(values, |evidence, model| {
            returns(evidence, model).and_then(|sum| sum.estimate(sum.ordinary_mean()))
        })
    },
};

/// The registry's entry for Σᵢ ρᵢ·Gᵢ / Σᵢ ρᵢ.
pub const WEIGHTED_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "wris",
    title: "Weighted regression importance sampling",
    help: "Averages the returns, with the ratios of RIS as weights.",
    build: |_, values| {
        swapped(values, |evidence, model| returns(evidence, model).and_then(|sum| sum.estimate(sum.mean()?)))
    },
    ..ENTRY
};

/// The registry's entry for (1/m)·Σᵢ Σₜ γᵗ·ρᵢₜ·rᵢₜ.
pub const PER_DECISION_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ris-pdis",
    title: "Per-decision regression importance sampling",
    help: "PDIS with the ratios of RIS.",
    in_thesis: false,
    build: |_, values| swapped(values, per_decision),
    ..ENTRY
};

/// The registry's entry for WDR.
pub const DOUBLY_ROBUST_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ris-wdr",
    title: "Doubly robust regression importance sampling",
    help: "WDR of the later half of the episodes, with the ratios of RIS and a critic of the earlier half.",
    in_thesis: false,
    fits_model: true,
    reads: Some(|steps| 3.0 * steps + critic::cost(steps / 2.0, 1)),
    shares: None,
    build: |_, values| swapped(values, doubly_robust),
    ..ENTRY
};

#[derive(Clone)]
struct Swapped(Model, fn(&Evidence, Model) -> Outcome);

impl Estimator for Swapped {
    fn estimate(&self, evidence: &Evidence) -> Outcome {
        self.1(evidence, self.0)
    }
}

fn swapped(values: &Values, estimate: fn(&Evidence, Model) -> Outcome) -> Box<dyn Estimator> {
    Box::new(Swapped(model(values), estimate))
}

fn model(values: &Values) -> Model {
    let form = match values.whole(&FORM) as usize {
        0 => Form::Refit,
        1 => Form::Linear,
        place => Form::Network(place - 2),
    };
    Model { history: values.whole(&HISTORY) as usize, form }
}

fn returns(evidence: &Evidence, model: Model) -> Result<WeightedSum, Missing> {
    let (fit, mut sum) = (evidence.behaviour(model)?, WeightedSum::default());
    fit.episodes.iter().for_each(|episode| sum.push(fit.log_weight(episode), episode.discounted_return));
    Ok(sum)
}

fn per_decision(evidence: &Evidence, model: Model) -> Outcome {
    let (mut sum, (powers, _)) = (PerDecision::default(), evidence.context.clock());
    for (index, log_weight) in evidence.behaviour(model)?.steps() {
        let step = evidence.dataset.step(index);
        sum.push(log_weight, powers[step.t] * step.reward, step.finishes);
    }
    Ok(Estimate { interval: Err(NoInterval::NoFormula), ..sum.estimate(evidence)? })
}

fn doubly_robust(evidence: &Evidence, model: Model) -> Outcome {
    let Evidence { context, dataset, .. } = evidence;
    let half = dataset.finished().count() / 2;
    let fit = Fit::new(&context.policy, dataset, dataset.finished().skip(half).cloned().collect(), model)?;
    dr::weighted_by(evidence, &critic::opinions(context, dataset, Split::After(&[half]))?, fit.steps())
}
