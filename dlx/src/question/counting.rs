//! How many solutions are there? A residue with one open item is counted by a formula.

use super::interface::{Kind, Question};
use crate::binomial::BinomialSum;
use crate::count::Count;
use crate::cutoff::Cutoff;
use crate::kernel::{Residue, Selection};
use crate::problem::OptionId;
use num_bigint::BigUint;

#[derive(Clone, Copy)]
pub(crate) struct Counting;

impl Question for Counting {
    type Value = Count;

    const KIND: Kind = Kind::Count;

    fn multiplies(&self) -> bool {
        true
    }

    fn count(value: &mut Count) -> Option<&mut Count> {
        Some(value)
    }

    fn one(&self) -> Count {
        1.into()
    }

    fn is_zero(&self, value: &Count) -> bool {
        value.is_zero()
    }

    #[inline(always)]
    fn add_solution(&self, sum: &mut Count, _: [&[OptionId]; 2]) -> u64 {
        *sum += 1;
        0
    }

    #[inline(always)]
    fn add(&self, sum: &mut Count, _: &[OptionId], value: Count) {
        *sum += value;
    }

    fn multiply(&self, one: &Count, other: &Count) -> Count {
        one * other
    }

    #[inline(always)]
    fn shortcut(
        &self,
        residue: &mut Residue<'_>,
        paused: &mut Option<BinomialSum>,
    ) -> Option<Count> {
        if residue.open_count() > 1 {
            return None;
        }
        let item = residue.select_fewest();
        if item.is_exclusive() {
            Some(u128::from(item.options).into())
        } else {
            subsets(residue, paused)
        }
    }

    fn progress(&self, value: &Count) -> BigUint {
        value.to_big()
    }

    fn tag(&self) -> u64 {
        0
    }

    fn write(&self, value: &Count, _: Cutoff, words: &mut Vec<u64>) -> bool {
        value.write_words(words);
        true
    }

    #[inline]
    fn read(&self, words: &[u64], _: Cutoff) -> Option<Count> {
        Some(Count::from_words(words))
    }
}

/// If the one open item's options do not clash, every subset of an allowed size is a solution.
/// Returns that item, with its room capped at its options. `None` if options clash, or have weights
/// or a soft rule.
pub(super) fn free_choice(residue: &mut Residue<'_>) -> Option<Selection> {
    let mut item = residue.select_fewest();
    if residue.plan.has_weighted_sums {
        let open = residue.open_items()[0];
        if open.options > item.options || residue.plan.matrix.find_tariff(open.item).is_some() {
            return None;
        }
        item.need = open.need;
        item.room = open.room;
    }
    item.room = item.room.min(item.options);
    if item.room > 1 && residue.plan.mean_primaries < residue.plan.mean_length {
        residue.spend(30 * residue.entry_count());
        let view = residue.view();
        let all: Vec<_> = view.live.iter().map(|live| live.option).collect();
        if !view.matrix.fits(&all, std::iter::once((view.open[0].item, 0, u32::MAX))) {
            return None;
        }
    }
    Some(item)
}

/// Counts the subsets of a [`free_choice`]. If that takes too long, the sum is left in `paused`.
#[inline(never)]
fn subsets(residue: &mut Residue<'_>, paused: &mut Option<BinomialSum>) -> Option<Count> {
    let earlier = paused.take();
    let item = free_choice(residue)?;
    let earlier = earlier.filter(|sum| sum.is_of(item.options, item.need..=item.room));
    let mut sum = earlier.unwrap_or_else(|| BinomialSum::new(item.options, item.need..=item.room));
    // Resuming takes a pass over the residue, so do at least that much work before pausing again.
    let allowance = residue.plan.tuning.slice.max(30 * residue.entry_count());
    residue.spend(sum.advance(allowance));
    sum.finish().map_err(|sum| *paused = Some(sum)).ok().map(Count::from)
}
