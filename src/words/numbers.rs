//! Numbers as a reader wants them.

/// A whole number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A number of things, such as "1 trial" or "2,000 trials".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// 10ⁿ, with a raised exponent.
pub fn power_of_ten(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |symbol: char| symbol.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    format!("10{}", exponent.to_string().chars().map(raise).collect::<String>())
}

/// A number to so many significant digits, with a power of ten if it is very large or small.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let sign = if value < 0.0 { "−" } else { "" };
    let scientific = format!("{:.*e}", digits - 1, value.abs());
    let Some((mantissa, Ok(exponent))) =
        scientific.split_once('e').map(|(left, right)| (left, right.parse::<i32>()))
    else {
        return scientific;
    };
    let rounded: f64 = scientific.parse().unwrap_or(value);
    match exponent {
        -3..3 => format!("{sign}{rounded:.*}", (digits as i32 - 1 - exponent).max(0) as usize),
        3..6 => format!("{sign}{}", grouped(rounded.round() as u64)),
        _ => format!("{sign}{mantissa} × {}", power_of_ten(exponent)),
    }
}

/// A rough length of time.
pub fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 3] = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (length, unit) =
        UNITS.into_iter().find(|(length, _)| seconds >= 1.5 * length).unwrap_or((1.0, "second"));
    counted((seconds / length).round().max(1.0) as u64, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_to_their_significant_digits() {
        let cases = [
            (0.012_345, "0.0123"),
            (-9.996, "−10.0"),
            (999.6, "1,000"),
            (123_456.0, "123,000"),
            (2.5e-7, "2.50 × 10⁻⁷"),
        ];
        for (value, text) in cases {
            assert_eq!(significant(value, 3), text);
        }
    }
}
