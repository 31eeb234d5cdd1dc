//! Quantiles of the normal and Student distributions.

/// The 97.5% point of the standard normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// Numerator and denominator, highest power first.
type Rational = [[f64; 8]; 2];

// The coefficients are those of Wichura (1988), "Algorithm AS 241", Applied Statistics 37(3).
const CENTRE: Rational = [
    [
        2509.0809287301227,
        33430.57558358813,
        67265.7709270087,
        45921.95393154987,
        13731.69376550946,
        1971.5909503065513,
        133.14166789178438,
        3.3871328727963665,
    ],
    [
        5226.495278852854,
        28729.085735721943,
        39307.89580009271,
        21213.794301586597,
        5394.196021424751,
        687.1870074920579,
        42.31333070160091,
        1.0,
    ],
];
const TAIL: Rational = [
    [
        0.0007745450142783414,
        0.022723844989269184,
        0.2417807251774506,
        1.2704582524523684,
        3.6478483247632045,
        5.769497221460691,
        4.630337846156546,
        1.4234371107496835,
    ],
    [
        1.0507500716444169e-09,
        0.0005475938084995345,
        0.015198666563616457,
        0.14810397642748008,
        0.6897673349851,
        1.6763848301838038,
        2.053191626637759,
        1.0,
    ],
];
const FAR_TAIL: Rational = [
    [
        2.0103343992922881e-07,
        2.7115555687434876e-05,
        0.0012426609473880784,
        0.026532189526576124,
        0.29656057182850487,
        1.7848265399172913,
        5.463784911164114,
        6.657904643501103,
    ],
    [
        2.0442631033899397e-15,
        1.421511758316446e-07,
        1.8463183175100548e-05,
        0.0007868691311456133,
        0.014875361290850615,
        0.1369298809227358,
        0.599832206555888,
        1.0,
    ],
];

fn evaluate(rational: &Rational, x: f64) -> f64 {
    let [above, below] = rational.map(|terms| terms[1..].iter().fold(terms[0], |sum, term| sum * x + term));
    above / below
}

/// The chance that a standard normal variable falls below `z`.
pub fn normal_probability(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// The point below which a standard normal variable falls with `probability`, for 0 < `probability` < 1.
pub fn normal_quantile(probability: f64) -> f64 {
    let centred = probability - 0.5;
    if centred.abs() <= 0.425 {
        return centred * evaluate(&CENTRE, 0.180625 - centred * centred);
    }
    let depth = (-libm::log(probability.min(1.0 - probability))).sqrt();
    let size = if depth <= 5.0 { evaluate(&TAIL, depth - 1.6) } else { evaluate(&FAR_TAIL, depth - 5.0) };
    size.copysign(centred)
}

/// The 97.5% point of Student's t, by Wallace's approximation: within 0.1% from 10 degrees of freedom.
pub fn student_95(freedom: f64) -> f64 {
    let z = Z_95 * (8.0 * freedom + 3.0) / (8.0 * freedom + 1.0);
    (freedom * libm::expm1(z * z / freedom)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quantile_inverts_the_error_function() {
        for probability in [1e-300, 1e-16, 1e-6, 0.01, 0.074, 0.076, 0.3, 0.5, 0.8, 0.975, 0.999_999] {
            let recovered = normal_probability(normal_quantile(probability));
            assert!((recovered / probability - 1.0).abs() < 1e-11, "at {probability}");
        }
    }

    #[test]
    fn student_points_match_the_printed_table() {
        for (freedom, point) in [(10.0, 2.228), (30.0, 2.042), (120.0, 1.980)] {
            assert!((student_95(freedom) / point - 1.0).abs() < 1e-3, "at {freedom}");
        }
    }
}
