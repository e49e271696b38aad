//! Items whose options must be weighed and not just counted: those with weights or a tariff.
//!
//! To the rest of the links such an item needs nothing and has room for all, and closes when it has
//! no option left. Its [`Scale`] keeps its true bounds. An option that outweighs the room is hidden at
//! once, and one is forced if the others together are too light.

use super::weighted_sum::Scale;
use super::{Links, Undo};
use crate::kernel::journal::Journal;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};

impl Links<'_> {
    pub(super) fn set_up_scales(&mut self, plan: &Plan) {
        let matrix = &*plan.matrix;
        let heaviest = plan.matrix.heaviest();
        let supplies = matrix.sums(matrix.options().filter(|&option| self.is_live(option)));
        self.scales.resize(matrix.item_count(), Scale::default());
        for &item in &plan.order {
            let (min, max) = matrix.bounds(item);
            let heaviest = heaviest.get(item.index()).copied().unwrap_or(1);
            if heaviest > 1 || matrix.find_tariff(item).is_some() {
                let supply = supplies[item.index()];
                let heaviest = heaviest.min(max);
                self.scales[item.index()] =
                    Scale { min, max, supply, heaviest, ..Scale::default() };
                (self.columns[item.index()].need, self.columns[item.index()].room) = (0, u32::MAX);
                self.alarms.push(item.0);
            }
        }
    }

    #[inline(always)]
    pub(super) fn scale(&self, item: u32) -> Option<&Scale> {
        self.scales.get(item as usize).filter(|scale| scale.heaviest > 0)
    }

    /// Takes a hidden option off its scales.
    #[inline(never)]
    pub(super) fn lighten(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let scale = &mut self.scales[item.index()];
            if scale.heaviest > 0 {
                scale.supply -= weight;
                let spare = scale.supply.checked_sub(scale.need());
                if scale.need() > 0
                    && spare < Some(scale.heaviest)
                    && self.columns[item.index()].need >= 0
                {
                    self.starved |= spare.is_none();
                    scale.alarm = self.alarms.len();
                    self.alarms.push(item.0);
                }
            }
        }
    }

    /// Undoes that.
    #[inline(never)]
    pub(super) fn burden(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let scale = &mut self.scales[item.index()];
            scale.supply += if scale.heaviest > 0 { weight } else { 0 };
        }
    }

    /// Adds an option that is being taken to its items' sums.
    #[inline(never)]
    pub(super) fn add_weights(&mut self, matrix: &Matrix, option: OptionId) {
        for (item, weight) in matrix.uses_of(option) {
            let scale = &mut self.scales[item.index()];
            if scale.heaviest > 0 {
                self.old_scales.push((item, scale.sum, scale.heaviest));
                self.trail.push(Undo::Weighed);
                scale.sum += weight;
            }
        }
    }

    /// Undoes that for one item, and all that followed from it.
    pub(super) fn restore_scale(&mut self) {
        let (item, sum, heaviest) = self.old_scales.pop().expect("the trail says so");
        self.scales[item.index()].sum = sum;
        self.scales[item.index()].heaviest = heaviest;
    }

    /// Hides the options that no longer fit beside one that was just taken.
    #[inline(never)]
    pub(super) fn hide_heavy(&mut self, matrix: &Matrix, option: OptionId, journal: &mut Journal) {
        for item in matrix.items_of(option) {
            let scale = self.scales[item.index()];
            if scale.room() < scale.heaviest {
                journal.effort += 2 * self.columns[item.index()].len as u64;
                self.hide_column(matrix, item.0, journal, |place| {
                    matrix.weight(place) > scale.room()
                });
                let weights = self.entries_in(item.0).map(|(place, _)| matrix.weight(place));
                self.scales[item.index()].heaviest = weights.max().unwrap_or(1);
            }
        }
    }

    /// Answers an open item's alarm. An item that closes pays its fines.
    #[inline(never)]
    pub(super) fn weigh(&mut self, plan: &Plan, item: u32, journal: &mut Journal) {
        let matrix = &*plan.matrix;
        let scale = self.scales[item as usize];
        let len = self.columns[item as usize].len;
        let Some(spare) = scale.supply.checked_sub(scale.need()) else {
            return self.starved = true;
        };
        let is_last = scale.alarm < self.answered || self.alarms.get(scale.alarm) != Some(&item);
        if len == 0 {
            self.close(item);
            let tariff = matrix.tariff(ItemId(item), scale.room());
            journal.taken.extend(tariff.into_iter().flat_map(|(tariff, sum)| tariff.fines(sum)));
        } else if is_last && spare < scale.heaviest {
            journal.effort += 2 * len as u64;
            let forced: Vec<_> =
                self.entries_in(item).filter(|&(place, _)| matrix.weight(place) > spare).collect();
            for (_, option) in forced {
                if self.starved || !self.is_live(option) {
                    return self.starved = true;
                }
                self.take(plan, option, journal);
            }
        }
    }
}
