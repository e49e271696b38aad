//! The prices of soft rules, as files and flags write them.

use super::cost;
use crate::format::text::quoted;
use dlx::{Decimal, Penalties};

pub type Prices = Penalties<Decimal>;

/// The prices of `100:1`, `100:` or `:1`.
pub fn parse(text: &str) -> Result<Prices, String> {
    let malformed = || {
        format!(
            "{} is not a pair of penalties from 0, for each unit below and above the bounds, \
             as in `100:1`; a side that is left empty is hard",
            quoted(text)
        )
    };
    let price = |side: &str| match cost::parse(side) {
        None if side.is_empty() => Ok(None),
        Some(Ok(price)) if price >= Decimal::ZERO => Ok(Some(price)),
        Some(Err(cause)) => Err(cause),
        _ => Err(malformed()),
    };
    let (below, above) = text.split_once(':').ok_or_else(malformed)?;
    Ok(Prices { below: price(below)?, above: price(above)? })
}

pub fn both_sides(prices: Prices) -> impl Iterator<Item = Decimal> {
    prices.below.into_iter().chain(prices.above)
}
