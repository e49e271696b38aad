//! The callbacks through which a search reports to its caller, and asks what is still wanted.

use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::kernel::Residue;
use crate::problem::OptionId;
use std::ops::ControlFlow;

/// An open node's position in the search tree.
#[derive(Clone, Copy)]
pub(crate) struct NodePosition {
    /// The number of frames above it.
    pub depth: usize,
    /// Whether it is the first node of a subproblem, or of an independent part.
    pub is_first: bool,
    /// Whether it is a branch of a `Fork::Halves`. No other path leads to its residue, so the memo
    /// need not keep it.
    pub is_half: bool,
}

/// What kind of answer is wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wants {
    /// Whether the options' costs count against the cutoff. Otherwise they are all 0.
    pub costs: bool,
    /// Whether one solution is enough. A filter may then report one that the search would meet
    /// again.
    pub just_one: bool,
}

/// What a search is run for. `Evaluator` implements it for every question.
///
/// The defaults are those of a bare search for every solution, with neither the memo nor parts.
pub(crate) trait Goal {
    /// Without this, every solution is wanted and [`Self::cutoff`] is never asked.
    const HAS_CUTOFF: bool = false;

    fn wants(&self) -> Wants {
        Wants::default()
    }

    /// A solution is wanted only if all the options on its path cost less than this.
    fn cutoff(&self) -> Cutoff {
        NO_CUTOFF
    }

    /// Reports a solution: the first `taken` of the residue's taken options, together with `rest`.
    /// Returning `Break` pauses the search.
    fn solved(
        &mut self,
        residue: &mut Residue<'_>,
        taken: usize,
        rest: &[OptionId],
    ) -> ControlFlow<()>;

    /// Offers an open node to the goal. Returns true if it needs no search, as after a memo hit.
    fn knows(&mut self, _residue: &mut Residue<'_>, _place: NodePosition) -> bool {
        false
    }

    /// Whether the goal paused in the last call of [`Self::knows`], and must be offered that node
    /// again.
    fn has_paused(&self) -> bool {
        false
    }

    /// The node at `depth` falls into two independent parts.
    fn split(&mut self, _residue: &Residue<'_>, _depth: usize) {}

    /// The first part of the last split is finished. Returns whether the second matters.
    fn between_parts(&mut self) -> bool {
        true
    }

    /// The search leaves the node at `depth`. Unless `is_whole`, it has not searched all of that
    /// node's subtree.
    fn leave(&mut self, _residue: &mut Residue<'_>, _depth: usize, _is_whole: bool) {}
}
