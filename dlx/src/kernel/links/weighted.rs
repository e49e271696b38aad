//! Items that bound a weighted sum of their options: those with weights, or with the tariff of a
//! soft rule.
//!
//! This is the usual slack-based propagation of a linear (pseudo-Boolean) constraint. An option
//! that outweighs the room is hidden at once, and an option is forced if the others together are
//! too light. To the rest of the links, such an item needs nothing and has unlimited room, so it
//! closes when its last option is decided. Its true bounds are in its [`WeightedSum`].

use super::weighted_sum::WeightedSum;
use super::{Links, Undo};
use crate::kernel::journal::Journal;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};

impl Links<'_> {
    pub(super) fn set_up_sums(&mut self, plan: &Plan) {
        let matrix = &*plan.matrix;
        let heaviest = plan.matrix.heaviest();
        let supplies = matrix.sums(matrix.options().filter(|&option| self.is_live(option)));
        self.sums.resize(matrix.item_count(), WeightedSum::default());
        for &item in &plan.order {
            let (min, max) = matrix.bounds(item);
            let heaviest = heaviest.get(item.index()).copied().unwrap_or(1);
            if heaviest > 1 || matrix.find_tariff(item).is_some() {
                let supply = supplies[item.index()];
                let heaviest = heaviest.min(max);
                self.sums[item.index()] =
                    WeightedSum { min, max, supply, heaviest, ..WeightedSum::default() };
                let column = &mut self.columns[item.index()];
                column.need = 0;
                column.room = u32::MAX;
                self.queue.push(item.0);
            }
        }
    }

    #[inline(always)]
    pub(super) fn weighted_sum(&self, item: u32) -> Option<&WeightedSum> {
        self.sums.get(item as usize).filter(|sum| sum.heaviest > 0)
    }

    /// Subtracts a hidden option from its items' supplies, and queues the items that now run low.
    #[inline(never)]
    pub(super) fn remove_supply(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let sum = &mut self.sums[item.index()];
            if sum.heaviest > 0 {
                sum.supply -= weight;
                let spare = sum.supply.checked_sub(sum.need());
                if sum.need() > 0
                    && spare < Some(sum.heaviest)
                    && self.columns[item.index()].need >= 0
                {
                    self.starved |= spare.is_none();
                    sum.queued_at = self.queue.len();
                    self.queue.push(item.0);
                }
            }
        }
    }

    /// Undoes [`Self::remove_supply`].
    #[inline(never)]
    pub(super) fn restore_supply(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let sum = &mut self.sums[item.index()];
            sum.supply += if sum.heaviest > 0 { weight } else { 0 };
        }
    }

    /// Adds an option that is being taken to its items' sums.
    #[inline(never)]
    pub(super) fn add_weights(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let sum = &mut self.sums[item.index()];
            if sum.heaviest > 0 {
                self.old_sums.push((item, sum.taken, sum.heaviest));
                self.trail.push(Undo::SumChanged);
                sum.taken += weight;
            }
        }
    }

    /// Undoes [`Self::add_weights`] and [`Self::hide_heavy`]'s change of `heaviest`, for one item.
    pub(super) fn restore_sum(&mut self) {
        let (item, taken, heaviest) = self.old_sums.pop().expect("the trail says so");
        self.sums[item.index()].taken = taken;
        self.sums[item.index()].heaviest = heaviest;
    }

    /// Hides the options that no longer fit beside one that was just taken.
    #[inline(never)]
    pub(super) fn hide_heavy(&mut self, matrix: &Matrix, option: OptionId, journal: &mut Journal) {
        for item in matrix.items_of(option) {
            let sum = self.sums[item.index()];
            if sum.room() < sum.heaviest {
                journal.effort += 2 * self.columns[item.index()].len as u64;
                self.hide_column(matrix, item.0, journal, |place| {
                    matrix.weight(place) > sum.room()
                });
                let weights = self.entries_in(item.0).map(|(place, _)| matrix.weight(place));
                self.sums[item.index()].heaviest = weights.max().unwrap_or(1);
            }
        }
    }

    /// Propagates an open item from the queue. If it has no option left, it closes and pays its
    /// fines.
    #[inline(never)]
    pub(super) fn propagate_sum(&mut self, plan: &Plan, item: u32, journal: &mut Journal) {
        let matrix = &*plan.matrix;
        let sum = self.sums[item as usize];
        let len = self.columns[item as usize].len;
        let Some(spare) = sum.supply.checked_sub(sum.need()) else {
            self.starved = true;
            return;
        };
        // An item may be queued many times. Scan its column only for the last of those entries.
        let is_last =
            sum.queued_at < self.queue_head || self.queue.get(sum.queued_at) != Some(&item);
        if len == 0 {
            self.close(item);
            let tariff = matrix.tariff(ItemId(item), sum.room());
            journal.taken.extend(tariff.into_iter().flat_map(|(tariff, sum)| tariff.fines(sum)));
        } else if is_last && spare < sum.heaviest {
            journal.effort += 2 * len as u64;
            let forced: Vec<_> =
                self.entries_in(item).filter(|&(place, _)| matrix.weight(place) > spare).collect();
            for (_, option) in forced {
                if self.starved || !self.is_live(option) {
                    self.starved = true;
                    return;
                }
                self.take(plan, option, journal);
            }
        }
    }
}
