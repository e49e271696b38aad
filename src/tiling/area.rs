//! What the area of the board says about how many of each piece a solution uses.

use dlx::BigUint;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// From `min` to `max` pieces of `size` cells each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stock {
    pub(super) size: u64,
    pub(super) min: u64,
    pub(super) max: u64,
}

impl Stock {
    pub(super) fn times(self) -> RangeInclusive<u32> {
        let narrow = |bound| u32::try_from(bound).unwrap_or(u32::MAX);
        narrow(self.min)..=narrow(self.max)
    }
}

/// The stocks, each narrowed to the fewest and the most pieces with which the areas can add up
/// to `area`. `None` if they never do.
pub(super) fn narrow(stocks: &[Stock], area: u64) -> Option<Vec<Stock>> {
    if !totals(stocks.iter(), area).bit(area) {
        return None;
    }
    (0..stocks.len()).map(|which| narrow_one(stocks, which, stocks[which], area)).collect()
}

/// For each of the narrowed `stocks`, whether the cover must count its pieces. It need not if
/// the area and the counted stocks leave no other choice, as with dominoes alone; and the search
/// is faster without a multiplicity. A single piece is always counted, since that costs nothing.
pub(super) fn need_counting(stocks: &[Stock], area: u64) -> Vec<bool> {
    let mut enforced = stocks.to_vec();
    let mut counted = vec![true; stocks.len()];
    let mut plural: Vec<_> = (0..stocks.len()).filter(|&which| stocks[which].max > 1).collect();
    plural.sort_by_key(|&which| std::cmp::Reverse(stocks[which].max));
    for which in plural {
        let unbounded = Stock { min: 0, max: area, ..stocks[which] };
        if narrow_one(&enforced, which, unbounded, area) == Some(stocks[which]) {
            enforced[which] = unbounded;
            counted[which] = false;
        }
    }
    counted
}

/// Narrows `stock`, standing in the place of `stocks[which]`.
fn narrow_one(stocks: &[Stock], which: usize, stock: Stock, area: u64) -> Option<Stock> {
    let others = totals(stocks[..which].iter().chain(&stocks[which + 1..]), area);
    let counts = stock.min..=stock.max.min(area / stock.size);
    let mut possible = counts.filter(|count| others.bit(area - count * stock.size));
    let min = possible.next()?;
    Some(Stock { min, max: possible.next_back().unwrap_or(min), ..stock })
}

/// Bit `n` is set if the stocks can make an area of `n`, for `n` up to `area`.
fn totals<'s>(stocks: impl Iterator<Item = &'s Stock>, area: u64) -> BigUint {
    let mut least = 0;
    let mut spare_by_size = BTreeMap::new();
    for stock in stocks {
        least += stock.min * stock.size;
        *spare_by_size.entry(stock.size).or_insert(0) += stock.max - stock.min;
    }
    if least > area {
        return BigUint::ZERO;
    }
    let in_range = (BigUint::from(1u8) << (area + 1)) - 1u8;
    let mut totals = BigUint::from(1u8) << least;
    for (size, spare) in spare_by_size {
        // Batches of 1, 2, 4, … and the rest can make up every number of spare pieces.
        let mut spare = spare.min(area / size);
        let mut batch = 1;
        while spare > 0 {
            let taken = spare.min(batch);
            totals = (&totals << (taken * size) | &totals) & &in_range;
            spare -= taken;
            batch *= 2;
        }
    }
    totals
}
