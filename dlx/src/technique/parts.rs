//! Independent parts of a residue, whose counts multiply.

use crate::kernel::Residue;
use crate::problem::{ItemId, Matrix};
use crate::search::Place;

/// The share of the search that goes on looking for parts while there are none.
const EFFORT_SHARE: u64 = 128;

/// Looks at the start, before any share has been earned.
const FREE_LOOKS: u64 = 8;

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// A disjoint-set forest over the items.
    parent: u32,
    /// At a root, the number of its items.
    size: u32,
    /// For a secondary item, the one tint that its live options have, or `CONTESTED`.
    tint: u32,
}

const UNSEEN: u32 = u32::MAX;
const CONTESTED: u32 = u32::MAX - 1;

#[derive(Default)]
pub(crate) struct PartFinder {
    vertices: Vec<Vertex>,
    /// The open items, part by part, smallest part first.
    items: Vec<ItemId>,
    /// The effort before which it does not look again, after the free looks.
    next_look: u64,
    misses: u64,
}

impl PartFinder {
    /// Two groups of parts, of which the first is the smaller, if a look is due and finds them.
    /// Halving the parts keeps a residue with very many of them near linear.
    #[inline]
    pub fn split(
        &mut self,
        residue: &mut Residue<'_>,
        place: Place,
    ) -> Option<(&[ItemId], &[ItemId])> {
        let journal = &residue.journal;
        let is_free = place.is_first || residue.plan.is_eager();
        if !is_free && journal.effort < self.next_look {
            return None;
        }
        let effort = 100.0 + 8.0 * journal.live_count as f32 * residue.plan.mean_length;
        if !is_free && place.ahead < 4.0 * effort {
            return None;
        }
        residue.journal.effort += effort as u64;
        let Some(split) = self.look(residue) else {
            self.misses += u64::from(!is_free);
            if self.misses > FREE_LOOKS {
                self.next_look = residue.journal.effort + EFFORT_SHARE * effort as u64;
            }
            return None;
        };
        self.misses = self.misses.min(FREE_LOOKS + 1).saturating_sub(2);
        Some(self.items.split_at(split))
    }

    #[inline(never)]
    fn look(&mut self, residue: &mut Residue<'_>) -> Option<usize> {
        residue.list_options();
        residue.list_items();
        let matrix = &*residue.plan.matrix;
        self.vertices.resize(matrix.item_count(), Vertex::default());
        let entries = || residue.live.iter().flat_map(|live| matrix.entries_of(live.option));
        entries().for_each(|&entry| {
            let item = matrix.resolve(entry).0;
            self.vertices[item.index()] = Vertex { parent: item.0, size: 0, tint: UNSEEN };
        });
        if !matrix.tints.is_empty() {
            entries().for_each(|&entry| {
                let (item, colour) = matrix.resolve(entry);
                let tint = &mut self.vertices[item.index()].tint;
                *tint = colour
                    .map(|it| it.0)
                    .filter(|it| [UNSEEN, *it].contains(tint))
                    .unwrap_or(CONTESTED);
            });
        }
        for live in &residue.live {
            self.join(matrix, live.option);
        }

        for open in &residue.open {
            let root = self.root(open.item.0);
            self.vertices[open.item.index()].parent = root;
            self.vertices[root as usize].size += 1;
        }
        let part = |item: &ItemId| {
            let root = self.vertices[item.index()].parent;
            (self.vertices[root as usize].size as usize, root)
        };
        if part(&residue.open[0].item).0 == residue.open.len() {
            return None;
        }
        self.items.clear();
        self.items.extend(residue.open.iter().map(|open| open.item));
        self.items.sort_unstable_by_key(|item| (part(item), *item));
        let mut split = 0;
        while split + part(&self.items[split]).0 <= self.items.len() / 2 {
            split += part(&self.items[split]).0;
        }
        Some(split)
    }

    /// An item whose live options all agree on its colour binds nothing.
    #[inline]
    fn join(&mut self, matrix: &Matrix, option: crate::problem::OptionId) {
        let mut joined = None;
        for item in matrix.items_of(option) {
            if self.vertices[item.index()].tint >= CONTESTED {
                let root = self.root(item.0);
                let other = joined.unwrap_or(root);
                self.vertices[root.max(other) as usize].parent = root.min(other);
                joined = Some(root.min(other));
            }
        }
    }

    #[inline]
    fn root(&mut self, mut item: u32) -> u32 {
        loop {
            let parent = self.vertices[item as usize].parent;
            let grandparent = self.vertices[parent as usize].parent;
            if parent == grandparent {
                return parent;
            }
            self.vertices[item as usize].parent = grandparent;
            item = grandparent;
        }
    }
}
