//! Costs as files write them. They are exact decimals, and never pass through floating point.

use super::number;
use crate::format::text::quoted;
use dlx::Decimal;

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
        None => Some(parse_signed(&text.replace(['−', '–'], "-"))?.and_then(within_limit)),
    }
}

/// The exact value of a number such as `7`, `-2.50` or `1e3`, read as a cost in a file is. `None` if
/// it is no such number, or has more than 28 digits or places.
pub fn exact_number(text: &str) -> Option<Decimal> {
    parse_signed(text)?.ok()
}

fn parse_signed(text: &str) -> Option<Result<Decimal, String>> {
    fn unsigned(text: &str) -> &str {
        text.strip_prefix(['+', '-']).unwrap_or(text)
    }
    let is_digits = |text: &str| number::<u8>(text).is_some();
    let (base, exponent) = text.split_once(['e', 'E']).map_or((text, None), |(a, b)| (a, Some(b)));
    if !is_digits(&unsigned(base).replacen('.', "", 1))
        || !exponent.map(unsigned).is_none_or(is_digits)
    {
        return None;
    }
    let cost = Decimal::from_str_exact(base).and_then(|base| match exponent {
        // A program wrote it, so its trailing zeros say nothing of how totals should look.
        Some(exponent) => Decimal::from_scientific(&format!("{}e{exponent}", base.normalize())),
        None => Ok(base),
    });
    Some(cost.map_err(|_| too_many_digits()))
}

/// The sum of two costs of one option.
pub fn add(one: Decimal, other: Decimal) -> Result<Decimal, String> {
    // The sum has fewer places than one of its terms only if it was rounded, or if a term is 0.
    let places = |term: Decimal| if term.is_zero() { 0 } else { term.scale() };
    let is_exact = |sum: &Decimal| sum.is_zero() || sum.scale() >= places(one).max(places(other));
    one.checked_add(other).filter(is_exact).ok_or_else(too_many_digits).and_then(within_limit)
}

/// The cost as the engine holds it, if it was typed as a whole number from 0.
#[inline]
pub fn plain(cost: Decimal) -> Option<u64> {
    cost.mantissa().try_into().ok().filter(|_| cost.scale() == 0)
}

fn within_limit(cost: Decimal) -> Result<Decimal, String> {
    if cost.abs() <= u64::MAX.into() { Ok(cost) } else { Err(overflow()) }
}

fn overflow() -> String {
    format!("the cost overflows: the limit is {}", u64::MAX)
}

fn too_many_digits() -> String {
    "the cost has too many digits: the limit is 28".into()
}
