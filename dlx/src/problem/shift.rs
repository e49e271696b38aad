//! Restating a problem so that no cost is negative.
//!
//! If every solution covers an item exactly k times, then a surcharge of d on each of its options
//! adds k·d to every total, and changes no ranking. So each negative cost is lifted to 0 or more by
//! a surcharge on one of its option's items. Items with weights or penalties cannot carry one. Of
//! the others, the first choice in this list is used:
//!
//! 1. an item that is covered an exact number of times;
//! 2. an item with a slack of one, such as `0:1` or a secondary item that has no colours. It
//!    becomes exact, with one added option that takes up the slack and pays the surcharge;
//! 3. a new `0:1` item of its own, which is then treated in the same way.
//!
//! A solution decides which of the added options it needs, so the solutions stay one to one.
//! Checkpoints and shards are of the restated problem, so a change here would orphan stored ones.

use crate::adjacency::Adjacency;
use crate::problem::{Entry, ItemId, ItemKind, Matrix, OptionId};
use std::cmp::Reverse;

/// The problem with costs from 0 up, and the offset by which each solution costs more in it. `None`
/// if a cost does not fit.
pub fn restate(matrix: &Matrix, mut costs: Vec<i128>) -> Option<(Matrix, i128)> {
    // An option with no primary item must stay out of all solutions, even if one of its items
    // becomes primary. So it loses its items.
    let is_usable = |option| matrix.items_of(option).any(|item| matrix.is_primary(item));
    matrix.options().filter(|&it| !is_usable(it)).for_each(|it| costs[it.index()] = 0);
    let surcharges = surcharges(matrix, &mut costs, is_usable);

    let mut restated =
        Matrix { tints: matrix.tints.clone(), soft: matrix.soft.clone(), ..Matrix::default() };
    let mut offset = 0i128;
    let mut slack_options = Vec::new();
    for (item, &surcharge) in matrix.items().zip(&surcharges) {
        let (min, max) = matrix.bounds(item);
        offset = offset.checked_add(surcharge.checked_mul(max.into())?)?;
        if surcharge > 0 && min < max {
            restated.kinds.push(ItemKind::Primary { min: max, max });
            slack_options.push((item, surcharge));
        } else {
            restated.kinds.push(matrix.kinds[item.index()]);
        }
    }
    for (option, cost) in matrix.options().zip(costs) {
        if is_usable(option) {
            matrix
                .weighted_entries(option)
                .for_each(|(entry, weight)| restated.push_entry(entry, weight));
        }
        if cost < 0 {
            let own = ItemId(restated.item_count() as u32);
            restated.kinds.push(ItemKind::Primary { min: 1, max: 1 });
            restated.entries.push(Entry::plain(own));
            slack_options.push((own, -cost));
            offset = offset.checked_sub(cost)?;
        }
        end_option(&mut restated, cost.max(0))?;
    }
    for (item, cost) in slack_options {
        restated.entries.push(Entry::plain(item));
        end_option(&mut restated, cost)?;
    }
    Some((restated, offset))
}

fn end_option(matrix: &mut Matrix, cost: i128) -> Option<()> {
    matrix.starts.push(matrix.entries.len().try_into().ok()?);
    matrix.costs.push(cost.try_into().ok()?);
    Some(())
}

/// Chooses each item's surcharge, and adds it to the `costs` of the item's options. A cost stays
/// negative if its option has no item that can carry a surcharge.
fn surcharges(
    matrix: &Matrix,
    costs: &mut [i128],
    is_usable: impl Fn(OptionId) -> bool + Copy,
) -> Vec<i128> {
    let mut surcharges = vec![0; matrix.item_count()];
    if costs.iter().all(|&cost| cost >= 0) {
        return surcharges;
    }
    let mut slack: Vec<_> =
        matrix.items().map(|item| matrix.bounds(item)).map(|(min, max)| max - min).collect();
    matrix.tints.iter().for_each(|(item, _)| slack[item.index()] = u32::MAX);
    matrix.soft.iter().for_each(|rule| slack[rule.item.index()] = u32::MAX);
    for (slack, heaviest) in slack.iter_mut().zip(matrix.heaviest()) {
        if heaviest > 1 {
            *slack = u32::MAX;
        }
    }

    let lengths = matrix.column_lengths();
    for option in matrix.options().filter(|option| costs[option.index()] < 0) {
        // The fewer items carry surcharges, the more the problem keeps its shape, and its speed.
        let merit = |&item: &usize| (Reverse(slack[item]), surcharges[item] > 0, lengths[item]);
        let items = matrix.items_of(option).map(ItemId::index).filter(|&item| slack[item] <= 1);
        if let Some(carrier) = items.min_by_key(|item| Reverse(merit(item))) {
            surcharges[carrier] = surcharges[carrier].max(-costs[option.index()]);
        }
    }
    let usable = matrix.options().filter(|&option| is_usable(option));
    for option in usable.clone() {
        costs[option.index()] +=
            matrix.items_of(option).map(|it| surcharges[it.index()]).sum::<i128>();
    }

    // Whatever all of an item's options can spare is taken back, to keep the numbers small.
    let mut options = Adjacency::default();
    let entries = usable.flat_map(|it| matrix.items_of(it).map(move |item| (item.0, it.0)));
    options.rebuild(matrix.item_count(), entries);
    for (surcharge, options) in surcharges.iter_mut().zip(options.lists()).filter(|it| *it.0 > 0) {
        let spare = options.iter().map(|&it| costs[it as usize]).fold(*surcharge, i128::min);
        *surcharge -= spare;
        options.iter().for_each(|&it| costs[it as usize] -= spare);
    }
    surcharges
}
