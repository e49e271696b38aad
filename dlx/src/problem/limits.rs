//! Checks that a problem fits the integers that the search uses.

use super::error::BuildError;
use super::ids::ItemId;
use super::matrix::{MOST_SUPPLY, Matrix, SIZE_LIMIT};

/// A soft rule has at most one fine for each bit of a sum, on each side.
const MOST_FINES: usize = 2 * u32::BITS as usize;

#[inline]
pub(super) fn check_size(matrix: &Matrix, more: usize) -> Result<(), BuildError> {
    let size = matrix.kinds.len() + matrix.starts.len() + matrix.entries.len() + more;
    if size < SIZE_LIMIT { Ok(()) } else { Err(BuildError::TooLarge) }
}

/// An item whose weights add up to too much.
pub(super) fn overloaded_item(matrix: &Matrix) -> Option<ItemId> {
    let mut supplies = vec![0; matrix.item_count()];
    let mut uses = matrix
        .options()
        .take_while(|_| !matrix.weights.is_empty())
        .flat_map(|it| matrix.uses_of(it));
    let (item, _) = uses.find(|&(item, weight)| {
        supplies[item.index()] += u64::from(weight);
        supplies[item.index()] > MOST_SUPPLY
    })?;
    Some(item)
}

pub(super) fn check_whole(matrix: &Matrix) -> Result<(), BuildError> {
    check_size(matrix, MOST_FINES * matrix.soft.len())?;
    if costs_fit(matrix) { Ok(()) } else { Err(BuildError::CostOverflow) }
}

/// Whether no solution can cost more than a `u64` holds. Any scheme that charges the options' costs
/// to their primary items gives a valid upper bound, so it is enough that one of two schemes fits.
fn costs_fit(matrix: &Matrix) -> bool {
    let supplies = if matrix.soft.is_empty() { Vec::new() } else { matrix.sums(matrix.options()) };
    let penalties = matrix.soft.iter().flat_map(|rule| {
        let sides = rule.prices().into_iter().zip(rule.most_units(supplies[rule.item.index()]));
        sides.map(|(price, units)| u128::from(price) * u128::from(units)).max()
    });
    let penalties: u128 = penalties.sum();
    let fits = |total: u128| total + penalties <= u128::from(u64::MAX);
    if fits(matrix.costs.iter().map(|&cost| u128::from(cost)).sum()) {
        return true;
    }
    let cost = |option| matrix.cost(option);
    let primaries = |option| matrix.items_of(option).filter(|&item| matrix.is_primary(item));
    let mut load = vec![0; matrix.item_count()];
    for option in matrix.options() {
        primaries(option).for_each(|item| load[item.index()] += u128::from(cost(option)));
    }
    let scarcity = |item: &ItemId| {
        let room = u128::from(matrix.bounds(*item).1);
        (load[item.index()].checked_div(room).unwrap_or(u128::MAX), item.0)
    };
    let to_scarcest = |option| Some((primaries(option).max_by_key(scarcity)?, cost(option)));
    let in_equal_parts = |option| {
        let parts = primaries(option).count() as u64;
        primaries(option).map(move |item| (item, cost(option).div_ceil(parts)))
    };
    fits(highest_total(matrix, matrix.options().filter_map(to_scarcest)))
        || fits(highest_total(matrix, matrix.options().flat_map(in_equal_parts)))
}

/// No solution costs more than this, since an item takes no more charges than its upper bound.
fn highest_total(matrix: &Matrix, charges: impl Iterator<Item = (ItemId, u64)>) -> u128 {
    let mut sum_and_highest = vec![(0, 0); matrix.item_count()];
    for (item, charge) in charges {
        let (sum, highest) = &mut sum_and_highest[item.index()];
        *sum += u128::from(charge);
        *highest = u128::from(charge).max(*highest);
    }
    (matrix.items().zip(sum_and_highest))
        .map(|(item, (sum, highest))| sum.min(highest * u128::from(matrix.bounds(item).1)))
        .sum()
}
