//! What every filter is given, and what it gives back.

use crate::cutoff::Cutoff;
use crate::kernel::Residue;
use crate::problem::{Matrix, OptionId};
use crate::tuning::{Technique, Tuning};

/// Looks at an open residue that has just been examined, and rules out options or refutes it.
pub(crate) trait Filter {
    fn technique(&self) -> Technique;

    /// About the effort of a run, or `None` if the filter can do nothing here.
    fn price(&self, residue: &Residue<'_>) -> Option<u64>;

    /// The share of the search's effort that it may take even if it saves nothing.
    fn share(&self, tuning: &Tuning) -> f64 {
        tuning.idle_share
    }

    /// It must add its effort to the residue's, and note its run there.
    fn run(&mut self, residue: &mut Residue<'_>, request: &Request, advice: &mut Advice)
    -> Finding;
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// The number of frames above the node.
    pub depth: usize,
    /// Whether it is the first node of a subproblem, or of an independent part.
    pub is_first: bool,
    /// The effort that nodes like it have taken; infinite until one has finished.
    pub ahead: f32,
    /// If costs matter, a solution of the residue is wanted only if it costs less than this.
    pub cutoff: Option<Cutoff>,
    /// The effort after which the filter gives up, unless it is to run to its end.
    pub allowance: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Nothing,
    /// Options were ruled out or taken, so the residue must be examined.
    Narrowed,
    /// The residue has no solution that is wanted.
    Refuted,
    /// The filter has paused, so that the search can look at its limits. It left the residue as it
    /// was, and goes on when it is run on it again.
    Unfinished,
}

/// What the filters have learnt besides. All but the guide holds for one node.
#[derive(Default)]
pub(crate) struct Advice {
    /// A score for each option; the highest should be tried first. It is empty until there is one.
    pub guide: Vec<f32>,
    /// A solution of the residue as it stood when the filter began.
    pub cover: Option<Vec<OptionId>>,
    /// No solution of that residue costs less.
    pub lower_bound: u64,
    /// Whether every option that is still live is in some solution.
    pub is_exact: bool,
}

impl Advice {
    pub fn guide_for(&mut self, matrix: &Matrix) -> &mut [f32] {
        self.guide.resize(matrix.option_count(), 0.0);
        &mut self.guide
    }
}
