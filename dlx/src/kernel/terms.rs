//! The types that both kernels share with the rest of the engine.

use crate::problem::{ItemId, OptionId};

/// A kernel's own number for an option. It is valid until the residue is packed again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle(pub(super) u32);

/// A live option, with its number in the kernel and its id in the problem.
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
    /// How many live options have it. In all three counts, an option counts as much as its weight.
    pub options: u32,
    /// How many more it needs.
    pub need: u32,
    /// How many more it can take.
    pub room: u32,
}

/// The result of examining a residue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Some item has too few options left.
    Dead,
    /// No item is open.
    Solved,
    /// Some items are open, and no option is forced.
    Open,
}

/// The open item that has been selected for branching.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Selection {
    /// The kernel's own number for it.
    pub(super) item: u32,
    pub options: u32,
    pub need: u32,
    pub room: u32,
}

impl Selection {
    /// Added to the rating of an item that needs nothing, so that needy items come first.
    pub(super) const SATISFIED: u32 = 1 << 19;

    /// The key that MRV minimises: a needy item's number of branches. So 0 means that the item is
    /// starved, and 1 that its options are forced.
    #[inline]
    pub(super) fn rating(options: u32, need: u32) -> u32 {
        if need == 0 { options + Self::SATISFIED } else { options + 1 - need }
    }

    /// The inverse of [`Self::rating`]: the number of options that gives this rating.
    #[inline(always)]
    pub(super) fn options_at(rating: u32, need: u32) -> u32 {
        if need == 0 { rating - Self::SATISFIED } else { rating + need - 1 }
    }

    /// The key that dom/wdeg maximises: failure weight per branch, as an integer in the same order.
    #[inline(always)]
    pub(super) fn merit(weight: f32, rating: u32) -> u32 {
        // Positive floats sort as their bits do.
        (weight / rating as i32 as f32).to_bits()
    }

    /// The number of branches. Branch `k` rules out the first `k` options, and takes the next if
    /// there is one.
    #[inline]
    pub fn branches(self) -> u32 {
        self.options + 1 - self.need
    }

    /// Whether the item takes exactly one more option.
    #[inline]
    pub fn is_exclusive(self) -> bool {
        self.need == 1 && self.room == 1
    }
}

/// A position in the journal's lists of options taken and filtered out, to rewind to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct JournalMark {
    pub taken: u32,
    pub filtered: u32,
}
