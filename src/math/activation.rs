//! A layer's non-linearity and its slope.

use fearless_simd::{f32x16, prelude::*, u32x16};
use serde::{Deserialize, Serialize};

use super::block::{Block, Vector};

/// The function applied to each unit of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// max(x, 0).
    Relu,
    /// The hyperbolic tangent.
    Tanh,
    /// No change.
    Identity,
}

impl Activation {
    /// The function, if it is cheap. Otherwise the units are left for [`complete`](Self::complete).
    #[inline(always)]
    pub(super) fn begin<S: Simd>(self, units: Vector<S>) -> Vector<S> {
        if self == Self::Relu { where_on::<S>(units, units) } else { units }
    }

    #[inline(always)]
    pub(super) fn complete<S: Simd>(self, simd: S, units: &mut [Block]) {
        if self == Self::Tanh {
            for block in units {
                block.store(tanh(simd, block.load(simd)));
            }
        }
    }

    /// Carries derivatives back through the function, given what the function returned.
    #[inline(always)]
    pub(super) fn pull_back<S: Simd>(self, outputs: Vector<S>, deltas: Vector<S>) -> Vector<S> {
        match self {
            Self::Relu => where_on::<S>(outputs, deltas),
            Self::Tanh => deltas - deltas * outputs * outputs,
            Self::Identity => deltas,
        }
    }
}

/// Platforms disagree on max(NaN, 0), and an overflow has to reach the output to be reported.
#[inline(always)]
fn where_on<S: Simd>(units: Vector<S>, values: Vector<S>) -> Vector<S> {
    (!units.simd_le(0.0).to_vector().bitcast::<S::u32s>() & values.bitcast::<S::u32s>()).bitcast()
}

/// tanh|x| = m / (m + 2), where m = exp(2|x|) − 1 = 2ⁿ·(eʳ − 1) + 2ⁿ − 1 and |r| ≤ ln(2)/2.
#[inline(always)]
fn tanh<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    // Adding 1.5·2²³ rounds to a whole number, and leaves the biased exponent of 2ⁿ in the low bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    const SATURATED: f32 = 20.0;
    const TAYLOR: [f32; 6] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0];

    let doubled = x.abs() * 2.0;
    let doubled = doubled.simd_gt(SATURATED).select(f32x16::splat(simd, SATURATED), doubled);
    let rounded = doubled * std::f32::consts::LOG2_E + ROUNDER;
    let remainder = doubled - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let mut series = f32x16::splat(simd, 1.0 / 5040.0);
    for coefficient in TAYLOR {
        series = series * remainder + coefficient;
    }
    let exponent: u32x16<S> = rounded.bitcast();
    let power: f32x16<S> = (exponent << 23u32).bitcast();
    let m = power * (series * remainder) + (power - 1.0);
    (m / (m + 2.0)).copysign(x)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn tanh_agrees_with_libm_to_a_few_units_in_the_last_place() {
        let inputs = (-12_000..=12_000).map(|i| i as f32 / 1000.0).chain([1e-20, -1e-8, 1e30, f32::INFINITY]);
        for x in inputs {
            let ours = dispatch!(Level::new(), simd => tanh(simd, f32x16::splat(simd, x))[0]);
            let exact = libm::tanh(f64::from(x));
            assert!((f64::from(ours) - exact).abs() <= 4.0 * f64::from(f32::EPSILON) * exact.abs(), "at {x}");
        }
    }
}
