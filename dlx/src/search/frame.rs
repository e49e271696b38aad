//! A node on the search's stack.

use crate::branching::Fork;
use crate::kernel::JournalMark;
use std::ops::Range;

/// An open node and its progress through its branches. Each frame but the root's owns one level of
/// the residue.
pub(crate) struct Frame {
    pub fork: Fork,
    /// Where its candidates or its items are, in the search's lists.
    pub(super) first: u32,
    pub(super) len: u32,
    pub branches: u32,
    /// The branches `next..end` are still to follow. Those from `end` on were given away.
    pub next: u32,
    pub end: u32,
    /// Whether this search has kept all of its subtree. Only then may the memo store its value.
    pub is_whole: bool,
    pub(super) layer: u32,
    /// The options taken and filtered out, up to this node.
    pub mark: JournalMark,
    /// The effort when it was pushed. No two frames have the same, so this identifies it.
    pub began: u64,
    /// If costs matter, the cost of the options taken so far.
    pub spent: u64,
    /// If costs matter, no solution beneath the node costs less than this.
    pub lower_bound: u64,
}

impl Frame {
    #[inline(always)]
    pub(super) fn span(&self) -> Range<usize> {
        self.first as usize..(self.first + self.len) as usize
    }

    pub fn has_branches_left(&self) -> bool {
        self.next < self.end
    }

    pub fn is_in_first_part(&self) -> bool {
        matches!(self.fork, Fork::Parts { .. }) && self.next < 2
    }
}
