//! A node with ways still to follow.

use crate::branching::Fork;
use crate::kernel::Mark;
use std::ops::Range;

/// Each frame but the root's owns one level of the residue.
pub(crate) struct Frame {
    pub fork: Fork,
    /// Where its candidates or its items are, in the search's lists.
    pub(super) first: u32,
    pub(super) len: u32,
    pub branches: u32,
    /// `next..end` are still to follow. Ways from `end` on were given away.
    pub next: u32,
    pub end: u32,
    /// Whether all of its subtree has stayed with this search.
    pub is_whole: bool,
    pub(super) layer: u32,
    /// The options taken and filtered out, up to this node.
    pub mark: Mark,
    /// The effort when it was pushed, which no other frame has.
    pub began: u64,
    /// If costs matter, what the options taken cost, and the least that they can cost in a solution.
    pub spent: u64,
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
