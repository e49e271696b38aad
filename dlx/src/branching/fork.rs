//! The ways in which a node can branch. The ways of a node share no solution, and miss none.

use crate::kernel::Candidate;
use crate::problem::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fork {
    /// One way, which examines the subproblem as it stands.
    Root,
    /// An item takes exactly one of the candidates, and there is a way for each.
    Exclusive,
    /// Way `k` rules out the first `k` candidates, and takes the next if there is one.
    Cumulative { branches: u32 },
    /// An item takes exactly one of the candidates: one of the first `split`, or one of the others.
    Halves { split: u32 },
    /// Two independent parts: the first `split` items alone, and then the others alone.
    Parts { split: u32 },
}

/// The candidates and the items of all the forks on the way to a node, one after another.
#[derive(Default)]
pub(crate) struct Lists {
    pub candidates: Vec<Candidate>,
    pub items: Vec<ItemId>,
}
