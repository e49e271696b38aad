//! The terms in which both kernels speak to the rest of the engine.

use crate::problem::{ItemId, OptionId};

/// A kernel's own number for an option. It holds until the residue is packed again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle(pub(super) u32);

/// A live option, by both of its numbers.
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
    /// How many live options have it. Here and below, each counts as much as its weight.
    pub options: u32,
    /// How many more it needs.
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
    /// Added to the rating of an item that needs nothing, so that the needy come first.
    pub(super) const CONTENT: u32 = 1 << 19;

    /// An item's *rating* is its number of ways, unless it needs nothing more.
    #[inline]
    pub(super) fn rating(options: u32, need: u32) -> u32 {
        if need == 0 { options + Self::CONTENT } else { options + 1 - need }
    }

    /// The number of options that gives this rating.
    #[inline(always)]
    pub(super) fn options_at(rating: u32, need: u32) -> u32 {
        if need == 0 { rating - Self::CONTENT } else { rating + need - 1 }
    }

    /// An item's weight for each of its ways, as a number that sorts as that does.
    #[inline(always)]
    pub(super) fn merit(weight: f32, rating: u32) -> u32 {
        // Positive floats sort as their bits do.
        (weight / rating as i32 as f32).to_bits()
    }

    /// Way `k` rules out the first `k` options and takes the next, if there is one.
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

/// A point in the lists of options that have been taken and filtered out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub taken: u32,
    pub filtered: u32,
}
