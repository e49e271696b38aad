//! The kinds of branching. A node's branches partition its solutions.

use crate::kernel::Candidate;
use crate::problem::ItemId;

/// How a node is divided. The *candidates* are the options that its frame lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fork {
    /// A single branch, which examines the subproblem as it stands.
    Root,
    /// An item takes exactly one of the candidates, and there is a branch for each.
    Exclusive,
    /// Branch `k` rules out the first `k` candidates, and takes the next if there is one. With one
    /// candidate, this is binary branching.
    Cumulative { branches: u32 },
    /// An item takes exactly one of the candidates: one of the first `split`, or one of the others.
    Halves { split: u32 },
    /// Two independent parts: the first `split` items alone, and then the others alone.
    Parts { split: u32 },
}

/// The candidates and the items of all the forks on the path to a node, as two stacks.
#[derive(Default)]
pub(crate) struct Lists {
    pub candidates: Vec<Candidate>,
    pub items: Vec<ItemId>,
}
