//! What a search is for. The tree is walked in one way, and the goal says what to make of it.

use super::Subproblem;
use crate::kernel::{Candidate, Residue};
use crate::problem::{ItemId, OptionId};
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// Where an open node stands.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The depth that its frame will have, if it gets one.
    pub depth: usize,
    /// Whether it is the first node of a subproblem, or of an independent part.
    pub is_first: bool,
    /// The effort that nodes like it have taken; infinite until one has finished.
    pub ahead: f32,
}

pub(crate) enum Arrival<'g> {
    Branch,
    /// The goal has dealt with the whole subtree.
    Done,
    /// The goal ruled out options, and what was then forced is a solution.
    Solved,
    /// No live option meets both groups of items, and together they are all the open ones.
    Split(&'g [ItemId], &'g [ItemId]),
}

pub(crate) trait Goal {
    /// `Break` pauses the search, with the solution still in the journal.
    fn solved(&mut self, taken: &[OptionId]) -> ControlFlow<()>;

    /// A subproblem has been loaded, in place of any earlier one, finished or not.
    fn begin(&mut self, _residue: &mut Residue<'_>) {}

    /// The subproblem is finished.
    fn end(&mut self, _subproblem: &Subproblem) {}

    /// Called between slices of the search.
    fn poll(&mut self) {}

    #[inline]
    fn arrive(&mut self, _residue: &mut Residue<'_>, _place: Place) -> Arrival<'_> {
        Arrival::Branch
    }

    /// Puts the options of the node that has just arrived in the order to try them in. Its frame
    /// keeps only the first `listed`.
    #[inline]
    fn arrange(&mut self, _candidates: &mut [Candidate], _listed: usize) {}

    /// The only one of a node's ways to follow, if not all.
    #[inline]
    fn single_way(&mut self, _ways: u32) -> Option<u32> {
        None
    }

    /// Whether the option at this place among those of the deepest frame is worth taking.
    #[inline]
    fn admits(&self, _way: u32) -> bool {
        true
    }

    /// The first part of a split is finished. Returns whether the second matters.
    fn between_parts(&mut self) -> bool {
        true
    }

    /// The frame at `depth` is finished.
    #[inline]
    fn leave(&mut self, _residue: &Residue<'_>, _depth: usize) {}

    /// Whether giving work to other threads could help now.
    #[cfg(feature = "parallel")]
    fn may_share(&self) -> bool {
        true
    }

    /// The effort after which a frame's untried ways join the `waiting` subproblems, if ever.
    fn patience(&self, _waiting: usize) -> Option<u64> {
        None
    }

    /// A cost that no solution is below, under the frame at `depth`. If `first` is given, the
    /// solution also has the frame's option at that place, or a later one.
    fn least_cost(&self, _depth: usize, _first: Option<u32>) -> u64 {
        0
    }

    /// Whether a subproblem is still worth a search.
    fn wants(&self, _subproblem: &Subproblem) -> bool {
        true
    }

    /// Some ways of the frame at `depth` have been given away.
    fn shared(&mut self, _depth: usize) {}

    /// The solutions that wait for the frame at `depth` to finish, to be added to its own. One
    /// past the last frame, those counted since.
    fn counted_before(&self, _depth: usize, _frames: usize) -> BigUint {
        BigUint::ZERO
    }

    /// The count of the first part of the split at `depth`.
    fn first_part(&self, _depth: usize) -> BigUint {
        BigUint::ZERO
    }
}
