//! Regression importance sampling (Hanna, Niekum and Stone, 2019), plain and weighted.
//!
//! These are OIS and WIS with ρ = Πₜ π(aₜ|sₜ)/π_D(aₜ|sₜ), where π_D is the policy most likely to have made the
//! very episodes that are weighted.

use super::{EstimatorEntry, Evidence, Missing, Needs, Reader, WeightedSum};

/// The registry's entry for (1/m)·Σᵢ ρᵢ·Gᵢ.
pub const ENTRY: EstimatorEntry = EstimatorEntry {
    name: "ris",
    title: "Regression importance sampling",
    help: "Importance sampling against the policy that the data appears to follow.",
    in_thesis: true,
    needs: Needs::Any,
    fits_model: false,
    reads: Some(|steps| 3.0 * steps),
    build: |_| {
        Box::new(Reader(|evidence| {
            weighted_returns(evidence).and_then(|sum| sum.estimate(sum.ordinary_mean()))
        }))
    },
};

/// The registry's entry for Σᵢ ρᵢ·Gᵢ / Σᵢ ρᵢ.
pub const WEIGHTED_ENTRY: EstimatorEntry = EstimatorEntry {
    name: "wris",
    title: "Weighted regression importance sampling",
    help: "Averages the returns, with the ratios of RIS as weights.",
    build: |_| {
        Box::new(Reader(|evidence| weighted_returns(evidence).and_then(|sum| sum.estimate(sum.mean()?))))
    },
    ..ENTRY
};

fn weighted_returns(evidence: &Evidence) -> Result<WeightedSum, Missing> {
    let mut sum = WeightedSum::default();
    for (&log_weight, episode) in evidence.empirical_log_weights()?.iter().zip(evidence.dataset.finished()) {
        sum.push(log_weight, episode.discounted_return);
    }
    Ok(sum)
}
