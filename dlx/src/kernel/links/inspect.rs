//! Reading the links without changing them.

use super::{Column, LinkNode, Links};
use crate::bitset;
use crate::kernel::terms::{Candidate, OpenItem};
use crate::problem::{ItemId, OptionId};

/// Checking the invariant takes a pass over the links, so debug builds skip it on larger problems.
const MOST_CHECKED_NODES: usize = 200;

impl Links<'_> {
    pub fn starved_item(&self) -> Option<ItemId> {
        let is_starved = |item: &&u32| match self.weighted_sum(**item) {
            Some(sum) => sum.supply < sum.need(),
            None => self.columns[**item as usize].len < self.columns[**item as usize].need,
        };
        self.queue.iter().rev().find(is_starved).map(|&item| ItemId(item))
    }

    /// The item's live options, each after the index of its entry in the matrix.
    pub(super) fn entries_in(&self, item: u32) -> impl Iterator<Item = (usize, OptionId)> {
        let down = move |&node: &u32| Some(self.nodes[node as usize].down);
        let nodes = std::iter::successors(down(&item), down).take_while(move |&node| node != item);
        nodes.map(|node| {
            let LinkNode { option, .. } = self.nodes[node as usize];
            (node as usize - self.heads(), OptionId(option))
        })
    }

    /// Appends the first `most` live options of the item.
    pub fn candidates(&self, item: u32, most: u32, into: &mut Vec<Candidate>) {
        let mut node = self.nodes[item as usize].down;
        for _ in 0..most.min(self.columns[item as usize].len as u32) {
            let LinkNode { down, option, .. } = self.nodes[node as usize];
            into.push(Candidate::at_root(OptionId(option)));
            node = down;
        }
    }

    pub fn live_options(&self, into: &mut Vec<Candidate>) {
        bitset::for_each(self.live.iter().copied(), |option| {
            into.push(Candidate::at_root(OptionId(option as u32)));
        });
    }

    pub fn open_items(&self, into: &mut Vec<OpenItem>) {
        into.extend(self.ring().map(|item| {
            let Column { len, need, room, .. } = self.columns[item as usize];
            let weighed = self.weighted_sum(item).map(|sum| (sum.supply, sum.need(), sum.room()));
            let (options, need, room) = weighed.unwrap_or((len as u32, need as u32, room));
            OpenItem { item: ItemId(item), options, need, room }
        }));
    }

    pub fn live_set(&self) -> &[u64] {
        self.live
    }

    /// Checks the invariant, in debug builds.
    pub(super) fn is_sound(&self) -> bool {
        self.nodes.len() > MOST_CHECKED_NODES
            || self.ring().count() == self.open_count
                && bitset::len(self.live) == self.live_count
                && self.ring().all(|item| {
                    let mut options = Vec::new();
                    self.candidates(item, u32::MAX, &mut options);
                    let Column { len, need, .. } = self.columns[item as usize];
                    options.len() == len as usize
                        && self.nodes[self.nodes[item as usize].up as usize].down == item
                        && len > need
                        && options.iter().all(|candidate| self.is_live(candidate.option))
                })
    }
}
