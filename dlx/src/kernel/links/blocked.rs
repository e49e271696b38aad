//! Finding blocked options in the links, and so the colours that an item can no longer have.
//!
//! Suppose that all the options of a needy item also use some other item. One of them will be
//! taken, so any further option that uses the other item is blocked, unless it shares a colour with
//! one of them. Knuth removes blocked options before the search (The Art of Computer Programming,
//! 7.2.2.1, Algorithm P). Here it is done during the search, and incrementally: the trail says
//! which items have lost options since the last pass, and only those are checked.

use super::{BlockedScratch, Links, Undo};
use crate::kernel::journal::Journal;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix};

impl Links<'_> {
    /// Rules out blocked options until the effort reaches `last_effort`. Returns whether it found
    /// any.
    pub fn rule_out_blocked(
        &mut self,
        plan: &Plan,
        last_effort: u64,
        journal: &mut Journal,
    ) -> bool {
        let matrix = &*plan.matrix;
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.listed.resize(matrix.item_count(), 0);
        scratch.shared.resize(matrix.item_count(), 0);
        scratch.offered.resize(matrix.tints.len(), 0);
        scratch.mark += 1;
        match self.last_blocked_pass.replace(self.trail.len()) {
            None => scratch.needy.extend(self.ring()),
            Some(seen) => {
                journal.effort += 6 * (self.trail.len() - seen) as u64;
                for undo in &self.trail[seen..] {
                    let Undo::Hidden(option) = *undo else { continue };
                    let items = matrix.entries_of(option).iter().filter_map(|it| it.plain_item());
                    let is_new = |item: &ItemId| {
                        std::mem::replace(&mut scratch.listed[item.index()], scratch.mark)
                            != scratch.mark
                    };
                    scratch.needy.extend(items.filter(is_new).map(|item| item.0));
                }
            }
        }
        let before = journal.filtered.len();
        while let Some(item) = scratch.needy.pop() {
            let is_needy = self.columns[item as usize].need >= 0 && self.selection(item).need > 0;
            if is_needy && !self.starved && journal.effort < last_effort {
                journal.effort += self.find_blocked(matrix, item, &mut scratch);
            }
            for option in scratch.blocked.drain(..) {
                if self.is_live(option) {
                    self.hide(matrix, option, journal);
                    journal.filtered.push(option);
                }
            }
        }
        self.scratch = scratch;
        journal.filtered.len() > before
    }

    /// Lists the options that this needy item blocks, and returns the effort.
    fn find_blocked(&self, matrix: &Matrix, needy: u32, scratch: &mut BlockedScratch) -> u64 {
        let first_mark = scratch.mark + 1;
        let mut effort = 10;
        let mut last = None;
        for (_, option) in self.entries_in(needy) {
            scratch.mark += 1;
            let mut shared = 0;
            for &entry in matrix.entries_of(option) {
                let mark = &mut scratch.shared[matrix.resolve(entry).0.index()];
                if last.is_none() || *mark == scratch.mark - 1 {
                    *mark = scratch.mark;
                    shared += 1;
                    if let Some(tint) = entry.tint() {
                        scratch.offered[tint] = first_mark;
                    }
                }
            }
            effort += 4 + 2 * matrix.span(option).len() as u64;
            last = Some(option);
            // If the options so far share only the needy item itself, nothing is blocked.
            if shared == 1 {
                return effort;
            }
        }
        let own = self.columns[needy as usize].len;
        for item in last.into_iter().flat_map(|option| matrix.items_of(option)) {
            let column = self.columns[item.index()];
            if scratch.shared[item.index()] == scratch.mark && column.room == 1 && column.len > own
            {
                effort += 3 * column.len as u64;
                scratch.blocked.extend(self.entries_in(item.0).filter_map(|(place, option)| {
                    let agrees = matrix.entries[place]
                        .tint()
                        .is_some_and(|it| scratch.offered[it] == first_mark);
                    (!agrees && matrix.items_of(option).all(|it| it.0 != needy)).then_some(option)
                }));
            }
        }
        effort
    }
}
