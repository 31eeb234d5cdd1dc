//! eˣ for a softmax. That of `libm` divides and branches, which is slow beside a small network.

/// eˣ for x ≤ 0, within a few units in the last place. It is 0 where it would be subnormal.
///
/// x = n·ln 2 + r with |r| ≤ ln(2)/2, and eʳ is Taylor's series, summed in pairs so that few terms wait for another.
#[inline(always)]
pub fn exp_of_negative(x: f64) -> f64 {
    // Adding 1.5·2⁵² rounds to a whole number, and leaves the biased exponent of 2ⁿ in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    // The first part is short enough that its product with n is exact.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut order) = ([1.0; 14], 2);
        while order < terms.len() {
            terms[order] = terms[order - 1] / order as f64;
            order += 1;
        }
        terms
    };

    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2[0] - (rounded - ROUNDER) * LN_2[1];
    let (square, fourth) = (r * r, (r * r) * (r * r));
    let two = |order: usize| TAYLOR[order] + TAYLOR[order + 1] * r;
    let four = |order: usize| two(order) + two(order + 2) * square;
    let series = (four(0) + four(4) * fourth) + (four(8) + two(12) * fourth) * (fourth * fourth);
    if x < -708.0 { 0.0 } else { series * f64::from_bits(rounded.to_bits() << 52) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_libm() {
        for x in (0..=708_000).map(|step| -f64::from(step) / 1000.0).chain([-1e-300, -1e-9]) {
            assert!((exp_of_negative(x) / libm::exp(x) - 1.0).abs() <= 3.0 * f64::EPSILON, "at {x}");
        }
        assert_eq!([0.0, -709.0, -1e300, f64::NEG_INFINITY].map(exp_of_negative), [1.0, 0.0, 0.0, 0.0]);
        assert!(exp_of_negative(f64::NAN).is_nan());
    }
}
