//! Branching along a tree decomposition, so that the residue falls into parts.
//!
//! Take the highest node of the tree that has live options on both sides. The few items that both
//! sides share are a *separator*. Once each has been given to one side, the sides are independent.
//! A side's residue depends only on which of those items it got, so with the memo the search is
//! exponential only in the width of the tree.
//!
//! This is recursive conditioning (Darwiche, 2001). Ours finds each separator anew from the live
//! options, and branches on the side that gets an item instead of on the item's option.

use super::decomposition::Decomposition;
use super::fork::{Fork, Lists};
use super::loose::LooseItems;
use crate::kernel::{Candidate, Residue, View};
use crate::problem::{Entry, ItemId};
use crate::tuning::Technique;

// An item's flags say which sides use it.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
/// Not all the live options agree on a colour for the item.
const CONTESTED: u8 = 4;
const SHARED: u8 = LEFT | RIGHT | CONTESTED;

#[derive(Default)]
pub(super) struct Separators {
    /// For each item, its flags and the first entry that was seen for it. All are `None` between
    /// calls.
    uses: Vec<Option<(u8, Entry)>>,
    touched: Vec<ItemId>,
    loose: LooseItems,
}

impl Separators {
    /// The fork for the residue, or `None` if its options cannot be divided because only one is
    /// live.
    #[inline(never)]
    pub fn branch(
        &mut self,
        residue: &mut Residue<'_>,
        tree: &Decomposition,
        lists: &mut Lists,
    ) -> Option<Fork> {
        let began = residue.effort();
        let fork = self.find_fork(residue, tree, lists);
        let is_scanned = !matches!(fork, Some(Fork::Cumulative { .. }));
        let scanning = if is_scanned { 6 * residue.entry_count() } else { 0 };
        residue.spend(50 + 5 * residue.live_count() as u64 + scanning);
        residue.note_run(Technique::Separators, began);
        fork
    }

    fn find_fork(
        &mut self,
        residue: &mut Residue<'_>,
        tree: &Decomposition,
        lists: &mut Lists,
    ) -> Option<Fork> {
        let smallest_side = residue.plan.tuning.smallest_side;
        let view = residue.view();
        let places = view.live.iter().map(|live| tree.place(live.option));
        let (first, last) = places.fold((u32::MAX, 0), |span, it| (span.0.min(it), span.1.max(it)));
        if first == last {
            return None;
        }
        let boundary = tree.boundary(first, last);
        let side = |live: &Candidate| if tree.place(live.option) < boundary { LEFT } else { RIGHT };
        // The left side is the smaller. If it has only a few options, branch on them directly.
        let start = lists.candidates.len();
        lists
            .candidates
            .extend(view.live.iter().filter(|live| side(live) == LEFT).take(smallest_side + 1));
        match lists.candidates.len() - start {
            few if few <= smallest_side => {
                return Some(Fork::Cumulative { branches: few as u32 + 1 });
            }
            _ => lists.candidates.truncate(start),
        }
        self.loose.find(view);
        self.uses.resize(view.matrix.item_count(), None);
        for live in view.live {
            let side = side(live);
            for &entry in view.matrix.entries_of(live.option) {
                let (item, colour) = view.matrix.resolve(entry);
                if self.loose.has(item) {
                    continue;
                }
                let (flags, first) = self.uses[item.index()].get_or_insert_with(|| {
                    self.touched.push(item);
                    (0, entry)
                });
                *flags |= side | if colour.is_none() || *first != entry { CONTESTED } else { 0 };
            }
        }
        let shared = self.touched.iter().copied().filter(|&item| self.flags(item) == SHARED);
        let fork = match shared.max_by_key(|&item| tree.rank_of_item(item)) {
            None => self.parts(view, &mut lists.items),
            Some(item) => self.divide(view, tree, item, side, &mut lists.candidates),
        };
        self.touched.drain(..).for_each(|item| self.uses[item.index()] = None);
        Some(fork)
    }

    #[inline]
    fn flags(&self, item: ItemId) -> u8 {
        self.uses[item.index()].map_or(0, |(flags, _)| flags)
    }

    /// The split into the two sides, which share nothing.
    fn parts(&self, view: View<'_>, items: &mut Vec<ItemId>) -> Fork {
        let on = |side| {
            view.open.iter().map(|open| open.item).filter(move |&it| self.flags(it) & side != 0)
        };
        let left = on(LEFT).count();
        let right = on(RIGHT).count();
        let (first, second) = if left <= right { (LEFT, RIGHT) } else { (RIGHT, LEFT) };
        items.extend(on(first).chain(on(second)));
        Fork::Parts { split: left.min(right) as u32 }
    }

    /// Branches so that the sides share less. `item` is the highest of the items that they share.
    fn divide(
        &self,
        view: View<'_>,
        tree: &Decomposition,
        item: ItemId,
        side: impl Fn(&Candidate) -> u8,
        candidates: &mut Vec<Candidate>,
    ) -> Fork {
        let items = |live: &Candidate| view.matrix.items_of(live.option);
        // An option that is higher in the tree than every shared item is itself in the separator.
        let higher = view.live.iter().filter(|live| {
            tree.rank_of_option(live.option) > tree.rank_of_item(item)
                && items(live).any(|item| self.flags(item) == SHARED)
        });
        if let Some(&highest) = higher.max_by_key(|live| tree.rank_of_option(live.option)) {
            candidates.push(highest);
            return Fork::Cumulative { branches: 2 };
        }
        let start = candidates.len();
        candidates.extend(view.live.iter().filter(|live| items(live).any(|other| other == item)));
        candidates[start..].sort_by_key(&side);
        let left = candidates[start..].partition_point(|live| side(live) == LEFT);
        if view.open.iter().any(|open| open.item == item && (open.need, open.room) == (1, 1)) {
            return Fork::Halves { split: left as u32 };
        }
        // Any other item may go to neither side or to both, so branch on its options on the side
        // that has fewer.
        if 2 * left <= candidates.len() - start {
            candidates.truncate(start + left);
        } else {
            candidates.drain(start..start + left);
        }
        Fork::Cumulative { branches: (candidates.len() - start + 1) as u32 }
    }
}
