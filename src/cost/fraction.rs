//! The fraction that a number stands for, where a program has written a double.
//!
//! HiGHS writes 0.3 as `0.29999999999999999`, and PuLP a third as `0.333333333333`. The simple
//! fractions near a number are among the convergents of its continued fraction.

use dlx::Decimal;
use num_rational::Ratio;

/// The fewest digits of a rounded fraction: `-0.333333333` fills a field of fixed MPS.
pub const LONG: u32 = 9;
/// The digits that PuLP writes. Beyond them, a double may hold the errors of its arithmetic.
const RELIABLE: u32 = 12;
/// The share of a number that those errors may reach, as in `1000.1 - 1000`.
const DRIFT: f64 = 2e-12;
/// The most that the chance may be of arbitrary digits lying so near so simple a fraction.
const COINCIDENCE: f64 = 1e-4;

/// The number itself if it is short or whole, and otherwise the simplest fraction very near it.
/// Digits that are near no simple fraction stand for themselves.
///
/// A tiny number such as `5.55e-17` is not made 0, because only its neighbours show it to be noise.
pub fn meant(number: Decimal) -> Ratio<i128> {
    let number = without_binary_error(number.normalize());
    let simple = if is_long(number) { simple_fraction_near(number) } else { None };
    simple.unwrap_or_else(|| exact(number))
}

/// Whether the number has so many digits that it may have been rounded. It has no trailing zeros.
pub fn is_long(number: Decimal) -> bool {
    number.scale() > 0 && digits(number) >= LONG
}

/// The number as it was written.
pub fn exact(number: Decimal) -> Ratio<i128> {
    Ratio::new(number.mantissa(), 10i128.pow(number.scale()))
}

fn digits(number: Decimal) -> u32 {
    number.mantissa().unsigned_abs().checked_ilog10().map_or(0, |log| log + 1)
}

/// Drops what follows a run of zeros or nines, as in `1234567.8899999999`.
fn without_binary_error(number: Decimal) -> Decimal {
    const KEPT: u32 = RELIABLE + 2;
    let dropped = digits(number).saturating_sub(KEPT);
    // Keep the digits of a very large number, because there they are real units and cents.
    if dropped == 0 || number.scale() < dropped + 3 {
        return number;
    }
    let rounded = number.round_dp(number.scale() - dropped).normalize();
    if digits(rounded) <= RELIABLE { rounded } else { number }
}

fn simple_fraction_near(number: Decimal) -> Option<Ratio<i128>> {
    let size = number.mantissa().abs();
    let power = 10i128.pow(number.scale());
    // Distances are in units of the last place.
    let drift = if digits(number) >= RELIABLE { DRIFT * size as f64 } else { 0.0 };
    let tolerance = drift.max(1.0);
    let mut dividend = size;
    let mut divisor = power;
    let mut earlier = Ratio::new_raw(0, 1);
    let mut convergent = Ratio::new_raw(1, 0);
    loop {
        let quotient = dividend / divisor;
        (dividend, divisor) = (divisor, dividend % divisor);
        let numerator = quotient * convergent.numer() + earlier.numer();
        let denominator = quotient * convergent.denom() + earlier.denom();
        earlier = std::mem::replace(&mut convergent, Ratio::new_raw(numerator, denominator));
        // Euclid's remainder is the convergent's distance, times its denominator.
        let distance = divisor as f64 / denominator as f64;
        if distance < tolerance {
            let chance = (denominator as f64).powi(2) * distance.max(1.0) / power as f64;
            let signed = Ratio::new_raw(numerator * number.mantissa().signum(), denominator);
            return (chance <= COINCIDENCE).then_some(signed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Ratio<i128> {
        meant(text.parse().unwrap())
    }

    #[test]
    fn a_long_number_is_the_simple_fraction_near_it() {
        for (text, numerator, denominator) in [
            ("0.29999999999999999", 3, 10),
            ("0.30000000000000004", 3, 10),
            ("0.09999999999999432", 1, 10),
            ("56.99999999999999", 57, 1),
            ("0.333333333333", 1, 3),
            ("0.666666666666", 2, 3),
            ("-0.333333333", -1, 3),
            ("0.33333333333300003", 1, 3),
            ("1234567.8899999999", 123456789, 100),
            ("13240.731075000001", 13240731075, 1000000),
            ("0.3333333333333333333333333333", 1, 3),
        ] {
            assert_eq!(read(text), Ratio::new(numerator, denominator), "{text}");
        }
    }

    #[test]
    fn short_whole_and_arbitrary_numbers_stand_for_themselves() {
        for text in [
            "0",
            "7.50",
            "0.33333333",
            "0.999999999",
            "12345.3333",
            "99999999999.99",
            "1000000000000000.5",
            "9999999999999999",
            "79228162514264337593543950335",
            "0.0000000000000000000000000001",
            "3.141592653589793",
        ] {
            assert_eq!(read(text), exact(text.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn small_fractions_survive_each_tool_s_digits() {
        for denominator in 1..=60 {
            for numerator in (-500..500).step_by(7) {
                let double = f64::from(numerator) / f64::from(denominator);
                for digits in [12, 13, 15, 16, 17] {
                    let text = format!("{double:.*e}", digits - 1);
                    let found = meant(Decimal::from_scientific(&text).unwrap());
                    assert_eq!(found, Ratio::new(numerator.into(), denominator.into()), "{text}");
                }
            }
        }
    }
}
