//! Finding the independent parts of a residue, which are solved apart and whose values multiply.
//!
//! This is the dynamic component analysis of model counters (Bayardo and Pehoushek, 2000), by
//! union-find over the items. Most residues are connected, so ours does not look at every node: the
//! looks are rationed by a [`Credit`]. An item whose live options all agree on a colour does not
//! connect them, and nor does a [loose](super::loose) one.

use super::loose::LooseItems;
use crate::credit::Credit;
use crate::kernel::{Residue, View};
use crate::problem::{ItemId, Matrix, OptionId};
use crate::tuning::Technique;

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// A disjoint-set forest over the items.
    parent: u32,
    /// At a root, the number of its open items.
    size: u32,
    /// The number of the look that last initialised this vertex. An older vertex is stale.
    look: u32,
    /// For a secondary item, the one colour that all its live options give it, or else `CONTESTED`.
    tint: u32,
}

const UNSEEN: u32 = u32::MAX;
const CONTESTED: u32 = u32::MAX - 1;

/// A look that finds parts is credited with saving this many times its own effort.
const SPLIT_REWARD: u64 = 3;

/// Each search is granted the effort of this many passes over the problem, for its first looks.
const FREE_PASSES: u64 = 8;

#[derive(Default)]
pub(crate) struct PartFinder {
    vertices: Vec<Vertex>,
    loose: LooseItems,
    credit: Credit,
    /// The effort at which it may look again.
    next_look: u64,
    looks: u32,
}

impl PartFinder {
    /// If a look is due and finds parts, appends the open items as two groups of parts. Returns the
    /// size of the first group, which is the smaller. Splitting in halves, and not one part at a
    /// time, keeps a residue with very many parts from taking quadratic time.
    #[inline(always)]
    pub fn split(
        &mut self,
        residue: &mut Residue<'_>,
        is_first: bool,
        ahead: f32,
        items: &mut Vec<ItemId>,
    ) -> Option<usize> {
        if !is_first && residue.effort() < self.next_look {
            return None;
        }
        let effort = 100 + 8 * residue.entry_count();
        if !is_first && ahead < residue.plan.tuning.parts_worth * effort as f32 {
            return None;
        }
        self.pay_and_look(residue, is_first, effort, items)
    }

    #[inline(never)]
    fn pay_and_look(
        &mut self,
        residue: &mut Residue<'_>,
        is_first: bool,
        effort: u64,
        items: &mut Vec<ItemId>,
    ) -> Option<usize> {
        let began = residue.effort();
        let (split, options_read) = self.look(residue.view(), items);
        // A look that finds the residue connected may stop early, and then pays only for what it
        // read.
        let reading = (8.0 * residue.plan.mean_length * options_read as f32) as u64;
        let effort = effort.min(100 + 3 * residue.live_count() as u64 + reading);
        residue.spend(effort);
        residue.note_run(Technique::Parts, began);
        if !is_first || split.is_some() {
            self.credit.pay(effort, if split.is_some() { SPLIT_REWARD * effort } else { 0 });
            self.next_look = self.credit.due(residue.plan.tuning.idle_share);
        }
        split
    }

    /// Starts again with a few free looks.
    pub fn reset(&mut self, residue: &Residue<'_>) {
        let grant = FREE_PASSES * (100 + residue.plan.matrix.entries.len() as u64);
        self.credit = Credit::new(residue.effort(), grant);
        self.next_look = 0;
    }

    /// Returns the size of the first group if there are parts, and how many options were read.
    fn look(&mut self, residue: View<'_>, items: &mut Vec<ItemId>) -> (Option<usize>, usize) {
        let matrix = residue.matrix;
        let live = residue.live;
        self.looks = self.looks.wrapping_add(1);
        if self.looks <= 1 {
            self.vertices.clear();
            self.looks = 1;
        }
        self.vertices.resize(matrix.item_count(), Vertex::default());
        self.loose.find(residue);
        let start = items.len();
        items.extend(residue.open.iter().map(|open| open.item).filter(|&it| !self.loose.has(it)));
        items[start..].iter().for_each(|&item| self.vertex(item).size = 1);
        if !matrix.tints.is_empty() {
            for &entry in live.iter().flat_map(|live| matrix.entries_of(live.option)) {
                let (item, colour) = matrix.resolve(entry);
                let tint = &mut self.vertex(item).tint;
                *tint = colour
                    .map(|it| it.0)
                    .filter(|it| [UNSEEN, *it].contains(tint))
                    .unwrap_or(CONTESTED);
            }
        }
        // Read the options in a scattered order. A connected residue is then joined up after only a
        // few of them.
        const STRIDE: usize = 37;
        let scattered = (0..STRIDE).flat_map(|first| live.iter().skip(first).step_by(STRIDE));
        for (read, candidate) in scattered.enumerate() {
            if self.join(matrix, candidate.option) == items.len() - start {
                items.truncate(start);
                return (None, if matrix.tints.is_empty() { read } else { live.len() });
            }
        }

        let items = &mut items[start..];
        for item in &*items {
            self.vertices[item.index()].parent = self.root(item.0);
        }
        let part = |item: &ItemId| {
            let root = self.vertices[item.index()].parent;
            (self.vertices[root as usize].size as usize, root)
        };
        items.sort_unstable_by_key(|item| (part(item), *item));
        let mut split = 0;
        while split + part(&items[split]).0 <= items.len() / 2 {
            split += part(&items[split]).0;
        }
        (Some(split), live.len())
    }

    #[inline]
    fn vertex(&mut self, item: ItemId) -> &mut Vertex {
        let vertex = &mut self.vertices[item.index()];
        if vertex.look != self.looks {
            *vertex = Vertex { parent: item.0, size: 0, look: self.looks, tint: UNSEEN };
        }
        vertex
    }

    /// Joins the option's items, and returns the number of open items in their part so far.
    #[inline]
    fn join(&mut self, matrix: &Matrix, option: OptionId) -> usize {
        let mut joined = None;
        for item in matrix.items_of(option) {
            if !self.loose.has(item) && self.vertex(item).tint >= CONTESTED {
                let root = self.root(item.0);
                let other = joined.unwrap_or(root);
                let kept = root.min(other);
                let merged = root.max(other);
                if kept != merged {
                    self.vertices[merged as usize].parent = kept;
                    self.vertices[kept as usize].size += self.vertices[merged as usize].size;
                }
                joined = Some(kept);
            }
        }
        joined.map_or(0, |root| self.vertices[root as usize].size as usize)
    }

    /// Union-find's *find*, with path halving.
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
