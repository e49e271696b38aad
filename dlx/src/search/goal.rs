//! What the search tells whoever it searches for, and what it asks.

use crate::cutoff::Cutoff;
use crate::kernel::Residue;
use crate::problem::OptionId;
use std::ops::ControlFlow;

/// Where an open node stands.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The number of frames above it.
    pub depth: usize,
    /// Whether it is the first node of a subproblem, or of an independent part.
    pub is_first: bool,
    /// Whether it is one half of an item's options, which no other way leads to.
    pub is_half: bool,
}

/// What kind of answer is wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wants {
    /// Whether the options' costs count against the cutoff. Otherwise they are all 0.
    pub costs: bool,
    /// Whether one solution is enough, so that a filter may offer one that the search would also find.
    pub just_one: bool,
}

pub(crate) trait Goal {
    /// Without this, every solution is wanted and [`Self::cutoff`] is never asked.
    const HAS_CUTOFF: bool;

    fn wants(&self) -> Wants;

    /// The options taken on the way to a solution must cost less than this.
    fn cutoff(&self) -> Cutoff;

    /// The first `taken` options that were taken, with `rest`, are a solution. `Break` pauses the
    /// search.
    fn solved(
        &mut self,
        residue: &mut Residue<'_>,
        taken: usize,
        rest: &[OptionId],
    ) -> ControlFlow<()>;

    /// Whether the goal has dealt with this open node without a search.
    fn knows(&mut self, residue: &mut Residue<'_>, place: Place) -> bool;

    /// Whether it has stopped half-way through the node that it last knew, and must see it again.
    fn has_paused(&self) -> bool {
        false
    }

    /// The node at `depth` falls into two parts.
    fn split(&mut self, residue: &Residue<'_>, depth: usize);

    /// The first part of the last split is finished. Returns whether the second matters.
    fn between_parts(&mut self) -> bool;

    /// The search leaves the node at `depth`. Unless `is_whole`, it has not seen all of its subtree.
    fn leave(&mut self, residue: &mut Residue<'_>, depth: usize, is_whole: bool);
}
