//! Selecting an item from the ring of open items.

use super::{Column, Links, Undo};
use crate::kernel::journal::Journal;
use crate::kernel::terms::Selection;
use crate::plan::Plan;
use crate::problem::ItemId;

impl Links<'_> {
    pub(super) fn ring(&self) -> impl Iterator<Item = u32> {
        self.ring_from(self.columns[self.heads()].next)
    }

    fn ring_from(&self, first: u32) -> impl Iterator<Item = u32> {
        let root = self.heads() as u32;
        let next = move |&item: &u32| Some(self.columns[item as usize].next);
        std::iter::successors(Some(first), next).take_while(move |&item| item != root)
    }

    /// The first open item that needs an option. A whole descent passes each item once.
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
        match self.scale(item) {
            Some(scale) => scale.selection(item, len as u32),
            None => Selection { item, options: len as u32, need: need as u32, room },
        }
    }

    pub fn select_first(&self, journal: &mut Journal) {
        journal.selection = self.selection(self.columns[self.heads()].next);
    }

    /// Selects the item with the fewest ways or, given weights, the most weight for each way.
    pub fn select_best(&mut self, plan: &Plan, weights: Option<&[f32]>, journal: &mut Journal) {
        let longest_scan = plan.tuning.longest_scan;
        if self.open_count <= longest_scan {
            return self.select_among(self.ring(), weights, journal);
        }
        // Items that need nothing more stay open, and must not hide the needy ones behind them.
        let needy = if plan.bounded { self.find_needy(plan, journal) } else { None };
        let start = needy.unwrap_or(self.columns[self.heads()].next);
        // Counts have fallen only where options were just hidden.
        let recent = self.trail.iter().rev().take(longest_scan / 4).filter_map(|undo| match undo {
            Undo::Hidden(option) => Some(plan.matrix.items_of(*option).map(|item| item.0)),
            _ => None,
        });
        let touched = recent.flatten().filter(|&item| self.columns[item as usize].need >= 0);
        let first = self.ring_from(start).take(longest_scan.div_ceil(16));
        self.select_among(first.chain(touched), weights, journal);
    }

    #[inline]
    fn select_among(
        &self,
        items: impl Iterator<Item = u32>,
        weights: Option<&[f32]>,
        journal: &mut Journal,
    ) {
        let mut best = (None, 0);
        let mut seen = 0;
        for item in items {
            seen += 1;
            let Selection { options, need, .. } = self.selection(item);
            let rating = Selection::rating(options, need);
            let merit = weights.map_or(!rating, |it| Selection::merit(it[item as usize], rating));
            if Some(merit) > best.0 {
                best = (Some(merit), item);
                if rating <= 2 && weights.is_none() {
                    break;
                }
            }
        }
        journal.effort += 3 * seen;
        journal.selection = self.selection(best.1);
    }
}
