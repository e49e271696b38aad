//! Costs as files write them. They are decimals of up to 28 digits, and never pass through floating point.

use crate::format::text::{number, quoted};
use dlx::{Decimal, Penalties};

/// The digits that a [`Decimal`] always holds, and the most places that it can have.
const DIGITS: i64 = 28;

/// The cost that `text` gives, after the `mark` of its dialect.
#[inline]
pub fn after_mark(mark: char, text: &str) -> Result<Decimal, String> {
    parse(text).unwrap_or_else(|| {
        let word = quoted(&format!("{mark}{text}"));
        Err(format!("{word} is not a cost: a number, as in `{mark}7`, `{mark}-1` or `{mark}2.5`"))
    })
}

/// `None` unless `text` is a number such as `7`, `-2.50` or `1e3`; an error if it cannot be a cost.
#[inline]
pub fn parse(text: &str) -> Option<Result<Decimal, String>> {
    match number::<u64>(text) {
        Some(whole) => Some(whole.map(Decimal::from).map_err(|_| overflow())),
        None => {
            let cost = Numeral::of(&text.replace(['−', '–'], "-"))?.nearest();
            Some(cost.ok_or_else(overflow).and_then(within_limit))
        }
    }
}

/// The exact value of a number such as `7`, `-2.50` or `1e3`, read as a cost in a file is. `None` if
/// it is no such number, or has more than 28 digits or places.
pub fn exact_number(text: &str) -> Option<Decimal> {
    Numeral::of(text)?.exact()
}

/// The same, but places beyond 28 digits are rounded away, as in a cost. `None` if it is no such
/// number, or has more than 28 digits before its point.
pub fn rounded_number(text: &str) -> Option<Decimal> {
    Numeral::of(text)?.nearest()
}

/// A well-formed number, split at its `e`.
struct Numeral<'a> {
    base: &'a str,
    exponent: Option<&'a str>,
}

impl<'a> Numeral<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let is_digits = |text: &str| number::<u8>(text).is_some();
        let numeral = match text.split_once(['e', 'E']) {
            Some((base, exponent)) => Self { base, exponent: Some(exponent) },
            None => Self { base: text, exponent: None },
        };
        let is_number = is_digits(&unsigned(numeral.base).replacen('.', "", 1))
            && numeral.exponent.map(unsigned).is_none_or(is_digits);
        is_number.then_some(numeral)
    }

    fn nearest(&self) -> Option<Decimal> {
        self.exact().or_else(|| self.rounded())
    }

    fn exact(&self) -> Option<Decimal> {
        let base = Decimal::from_str_exact(self.base).ok()?;
        let Some(exponent) = self.exponent else { return Some(base) };
        // A number with an exponent was written by a program, so its trailing zeros should not
        // affect how totals are printed.
        Decimal::from_scientific(&format!("{}e{exponent}", base.normalize())).ok()
    }

    fn rounded(&self) -> Option<Decimal> {
        let base = unsigned(self.base);
        let fraction = base.split_once('.').map_or("", |(_, fraction)| fraction);
        let figures = base.bytes().filter(u8::is_ascii_digit).map(|figure| figure - b'0');
        let digits = Vec::from_iter(figures.skip_while(|&digit| digit == 0));
        if digits.is_empty() {
            return Some(Decimal::ZERO);
        }
        // This is negative if zeros follow the point.
        let whole_digits = digits.len() as i64 - fraction.len() as i64 + self.power();
        let places = u32::try_from(DIGITS - whole_digits.max(0)).ok()?;
        let Ok(kept) = usize::try_from(whole_digits + i64::from(places)) else {
            return Some(Decimal::ZERO);
        };
        let digit = |at: usize| i128::from(digits.get(at).copied().unwrap_or(0));
        let truncated = (0..kept).fold(0, |sum, at| 10 * sum + digit(at));
        let size = truncated + i128::from(digit(kept) >= 5);
        let mantissa = if self.base.starts_with('-') { -size } else { size };
        Some(Decimal::from_i128_with_scale(mantissa, places).normalize())
    }

    /// The exponent's value, which saturates.
    fn power(&self) -> i64 {
        let Some(exponent) = self.exponent else { return 0 };
        let size = i64::from(unsigned(exponent).parse().unwrap_or(u32::MAX));
        if exponent.starts_with('-') { -size } else { size }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// The sum of two costs of one option, rounded to 28 digits.
pub fn add(one: Decimal, other: Decimal) -> Result<Decimal, String> {
    one.checked_add(other).ok_or_else(overflow).and_then(within_limit)
}

/// The cost as the engine holds it, if it was typed as a whole number from 0.
#[inline]
pub fn plain(cost: Decimal) -> Option<u64> {
    cost.mantissa().try_into().ok().filter(|_| cost.scale() == 0)
}

/// Whether one cost is small enough for the engine, whatever the others are.
pub fn fits(cost: Decimal) -> bool {
    cost.abs() <= u64::MAX.into()
}

fn within_limit(cost: Decimal) -> Result<Decimal, String> {
    if fits(cost) { Ok(cost) } else { Err(overflow()) }
}

fn overflow() -> String {
    format!("the cost overflows: the limit is {}", u64::MAX)
}

/// Reads the penalties of a soft rule: `100:1`, `100:` or `:1`.
///
/// # Errors
/// With the cause, if the text is none of these.
pub fn parse_penalties(text: &str) -> Result<Penalties<Decimal>, String> {
    let malformed = || {
        format!(
            "{} is not a pair of penalties from 0, for each unit below and above the bounds, \
             as in `100:1`; a side that is left empty is hard",
            quoted(text)
        )
    };
    let price = |side: &str| match parse(side) {
        None if side.is_empty() => Ok(None),
        Some(Ok(price)) if price >= Decimal::ZERO => Ok(Some(price)),
        Some(Err(cause)) => Err(cause),
        _ => Err(malformed()),
    };
    let (below, above) = text.split_once(':').ok_or_else(malformed)?;
    Ok(Penalties { below: price(below)?, above: price(above)? })
}
