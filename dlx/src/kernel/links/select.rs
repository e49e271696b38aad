//! Selecting the item to branch on, from the ring of open items.
//!
//! The rule is MRV or dom/wdeg. With thousands of open items a full scan at every node would be
//! quadratic, so only a sample is compared: the first few, and those that have just lost options.

use super::{Column, Links, Undo};
use crate::kernel::journal::Journal;
use crate::kernel::terms::Selection;
use crate::plan::Plan;
use crate::problem::ItemId;

/// A sample takes one entry of the trail for so many items that a full scan may visit. Each entry
/// brings all the items of an option.
const SCAN_PER_TRAIL_ENTRY: usize = 4;

/// It takes one item from the front of the ring for so many, to keep to the plan's order.
const SCAN_PER_FRONT_ITEM: usize = 16;

/// After propagation no item has fewer branches than this, so MRV can stop at one that has.
const FEWEST_BRANCHES: u32 = 2;

impl Links<'_> {
    /// The open items, in the plan's order.
    pub(super) fn ring(&self) -> impl Iterator<Item = u32> {
        self.ring_from(self.columns[self.heads()].next)
    }

    fn ring_from(&self, first: u32) -> impl Iterator<Item = u32> {
        let root = self.heads() as u32;
        let next = move |&item: &u32| Some(self.columns[item as usize].next);
        std::iter::successors(Some(first), next).take_while(move |&item| item != root)
    }

    /// The first needy item. The scan resumes where it stopped, so a whole descent visits each item
    /// once.
    pub fn find_needy(&mut self, plan: &Plan, journal: &mut Journal) -> Option<u32> {
        while let Some(&ItemId(item)) = plan.order.get(self.first_needy) {
            if self.columns[item as usize].need >= 0 && self.selection(item).need > 0 {
                return Some(item);
            }
            self.first_needy += 1;
            journal.effort += 3;
        }
        None
    }

    #[inline(always)]
    pub(super) fn selection(&self, item: u32) -> Selection {
        let Column { len, need, room, .. } = self.columns[item as usize];
        match self.weighted_sum(item) {
            Some(sum) => sum.selection(item, len as u32),
            None => Selection { item, options: len as u32, need: need as u32, room },
        }
    }

    pub fn select_first(&self, journal: &mut Journal) {
        journal.selection = self.selection(self.columns[self.heads()].next);
    }

    /// Selects the item with the fewest branches or, given failure weights, the most per branch.
    pub fn select_best(
        &mut self,
        plan: &Plan,
        failure_weights: Option<&[f32]>,
        journal: &mut Journal,
    ) {
        let longest_scan = plan.tuning.longest_scan;
        if self.open_count <= longest_scan {
            return self.select_among(self.ring(), failure_weights, journal);
        }
        // Items that need nothing more stay open, and must not hide the needy ones behind them.
        let needy = if plan.bounded { self.find_needy(plan, journal) } else { None };
        let start = needy.unwrap_or(self.columns[self.heads()].next);
        // The best item is likely to be one whose options were just hidden.
        let last_changes = self.trail.iter().rev().take(longest_scan / SCAN_PER_TRAIL_ENTRY);
        let recent = last_changes.filter_map(|undo| match undo {
            Undo::Hidden(option) => Some(plan.matrix.items_of(*option).map(|item| item.0)),
            _ => None,
        });
        let touched = recent.flatten().filter(|&item| self.columns[item as usize].need >= 0);
        let first = self.ring_from(start).take(longest_scan.div_ceil(SCAN_PER_FRONT_ITEM));
        self.select_among(first.chain(touched), failure_weights, journal);
    }

    #[inline]
    fn select_among(
        &self,
        items: impl Iterator<Item = u32>,
        failure_weights: Option<&[f32]>,
        journal: &mut Journal,
    ) {
        let mut best_merit = None;
        let mut best_item = 0;
        let mut seen = 0;
        for item in items {
            seen += 1;
            let Selection { options, need, .. } = self.selection(item);
            let rating = Selection::rating(options, need);
            let merit =
                failure_weights.map_or(!rating, |it| Selection::merit(it[item as usize], rating));
            if Some(merit) > best_merit {
                best_merit = Some(merit);
                best_item = item;
                if rating <= FEWEST_BRANCHES && failure_weights.is_none() {
                    break;
                }
            }
        }
        journal.effort += 3 * seen;
        journal.selection = self.selection(best_item);
    }
}
