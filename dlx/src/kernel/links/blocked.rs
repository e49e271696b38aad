//! Finding blocked options, and with them the colours that an item can no longer have.
//!
//! If all the options of a needy item use some other item, then one of them will get it. So an
//! option from elsewhere is blocked if it uses that item too, unless it has one of their colours.
//! The trail tells which items have lost options since the last look, and only those are looked at.

use super::{Links, Look, Undo};
use crate::kernel::journal::Journal;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix};

impl Links<'_> {
    /// Rules out blocked options until the effort is `last_effort`, and says whether there were any.
    pub fn rule_out_blocked(
        &mut self,
        plan: &Plan,
        last_effort: u64,
        journal: &mut Journal,
    ) -> bool {
        let matrix = &*plan.matrix;
        let mut look = std::mem::take(&mut self.look);
        look.listed.resize(matrix.item_count(), 0);
        look.shared.resize(matrix.item_count(), 0);
        look.offered.resize(matrix.tints.len(), 0);
        look.mark += 1;
        match self.looked_at.replace(self.trail.len()) {
            None => look.needy.extend(self.ring()),
            Some(seen) => {
                journal.effort += 6 * (self.trail.len() - seen) as u64;
                for undo in &self.trail[seen..] {
                    let Undo::Hidden(option) = *undo else { continue };
                    let items = matrix.entries_of(option).iter().filter_map(|it| it.plain_item());
                    let is_new = |item: &ItemId| {
                        std::mem::replace(&mut look.listed[item.index()], look.mark) != look.mark
                    };
                    look.needy.extend(items.filter(is_new).map(|item| item.0));
                }
            }
        }
        let before = journal.filtered.len();
        while let Some(item) = look.needy.pop() {
            let is_needy = self.columns[item as usize].need >= 0 && self.selection(item).need > 0;
            if is_needy && !self.starved && journal.effort < last_effort {
                journal.effort += self.find_blocked(matrix, item, &mut look);
            }
            for option in look.blocked.drain(..) {
                if self.is_live(option) {
                    self.hide(matrix, option, journal);
                    journal.filtered.push(option);
                }
            }
        }
        self.look = look;
        journal.filtered.len() > before
    }

    /// Lists the options that this needy item blocks, and returns the effort.
    fn find_blocked(&self, matrix: &Matrix, needy: u32, look: &mut Look) -> u64 {
        let first_mark = look.mark + 1;
        let mut effort = 10;
        let mut last = None;
        for (_, option) in self.entries_in(needy) {
            look.mark += 1;
            let mut shared = 0;
            for &entry in matrix.entries_of(option) {
                let mark = &mut look.shared[matrix.resolve(entry).0.index()];
                if last.is_none() || *mark == look.mark - 1 {
                    *mark = look.mark;
                    shared += 1;
                    entry.tint().into_iter().for_each(|tint| look.offered[tint] = first_mark);
                }
            }
            effort = effort + 4 + 2 * matrix.span(option).len() as u64;
            last = Some(option);
            // The needy item itself is always shared.
            if shared == 1 {
                return effort;
            }
        }
        let own = self.columns[needy as usize].len;
        for item in last.into_iter().flat_map(|option| matrix.items_of(option)) {
            let column = self.columns[item.index()];
            if look.shared[item.index()] == look.mark && column.room == 1 && column.len > own {
                effort += 3 * column.len as u64;
                look.blocked.extend(self.entries_in(item.0).filter_map(|(place, option)| {
                    let agrees = matrix.entries[place]
                        .tint()
                        .is_some_and(|it| look.offered[it] == first_mark);
                    (!agrees && matrix.items_of(option).all(|it| it.0 != needy)).then_some(option)
                }));
            }
        }
        effort
    }
}
