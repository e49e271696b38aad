//! The items that do not tie their options together, like the satisfied clauses of a model counter.
//!
//! An item is *loose* if it needs nothing more, and has room for all its live options. Such an item
//! belongs to no independent part. A part is left out by its items, so each option keeps one primary
//! item that is not loose.

use crate::kernel::{OpenItem, View};
use crate::problem::ItemId;

#[derive(Default)]
pub(super) struct LooseItems {
    is_loose: Vec<bool>,
    /// Those that were marked at the last look.
    marked: Vec<ItemId>,
}

impl LooseItems {
    pub fn find(&mut self, View { matrix, live, open, .. }: View<'_>) {
        self.marked.drain(..).for_each(|item| self.is_loose[item.index()] = false);
        self.is_loose.resize(matrix.item_count(), false);
        let is_free = |open: &&OpenItem| {
            open.need == 0 && open.room >= open.options && matrix.find_tariff(open.item).is_none()
        };
        self.marked.extend(open.iter().filter(is_free).map(|open| open.item));
        self.marked.iter().for_each(|item| self.is_loose[item.index()] = true);
        for candidate in if self.marked.is_empty() { &[] } else { live } {
            let primaries =
                || matrix.items_of(candidate.option).filter(|&it| matrix.is_primary(it));
            if primaries().all(|item| self.has(item))
                && let Some(item) = primaries().next()
            {
                self.is_loose[item.index()] = false;
            }
        }
    }

    #[inline]
    pub fn has(&self, item: ItemId) -> bool {
        self.is_loose[item.index()]
    }
}
