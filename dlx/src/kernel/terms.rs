//! The terms in which both kernels speak to the search.

use super::strategy::Strategy;
use crate::problem::{ItemId, OptionId};

/// A kernel's own number for an option. It holds until the residue is packed again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle(pub(super) u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub handle: Handle,
    pub option: OptionId,
}

impl Candidate {
    /// Before anything is packed beneath the root, an option's handle is its id.
    #[inline]
    pub fn at_root(option: OptionId) -> Self {
        Self { handle: Handle(option.0), option }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenItem {
    pub item: ItemId,
    /// How many live options have it.
    pub options: u32,
    /// How many more options it needs.
    pub need: u32,
    /// How many more it can take.
    pub room: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Some item has too few options left.
    Dead,
    /// No item is open.
    Solved,
    /// Nothing is forced; [`Journal::branching`] says where to branch.
    Open,
}

/// The item to branch on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Branching {
    /// The kernel's own number for it.
    pub(super) item: u32,
    pub options: u32,
    pub need: u32,
    pub room: u32,
}

impl Branching {
    /// Added to the rating of an item that needs nothing, so that the needy come first.
    pub(super) const CONTENT: u32 = 1 << 19;

    /// The item with the least rating is the one to branch on.
    #[inline]
    pub(super) fn rating(options: u32, need: u32) -> u32 {
        if need == 0 { options + Self::CONTENT } else { options + 1 - need }
    }

    #[inline(always)]
    pub(super) fn options_at(rating: u32, need: u32) -> u32 {
        if need == 0 { rating - Self::CONTENT } else { rating + need - 1 }
    }

    /// Way `k` rules out the first `k` options and takes the next, if there is one.
    #[inline]
    pub fn ways(self) -> u32 {
        self.options + 1 - self.need
    }
}

/// What the kernels report as they work.
pub(crate) struct Journal {
    /// The options taken on the way to this node, chosen or forced. The search truncates it.
    pub taken: Vec<OptionId>,
    /// Work done, in units of very roughly a nanosecond. Unlike a clock, it is repeatable.
    pub effort: u64,
    pub strategy: Strategy,
    /// This and the two counts are set by an examination whose verdict is `Open`.
    pub branching: Branching,
    pub live_count: usize,
    pub open_count: usize,
}
