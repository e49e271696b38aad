//! What every filter is given, and what it gives back.

use crate::cutoff::Cutoff;
use crate::kernel::Residue;
use crate::problem::{Matrix, OptionId};
use crate::tuning::{Technique, Tuning};

/// Looks at an open residue that has just been examined, and rules out options or refutes it.
pub(crate) trait Filter {
    fn technique(&self) -> Technique;

    /// The expected effort of a run, or `None` if the filter can do nothing here.
    fn expected_effort(&self, residue: &Residue<'_>) -> Option<u64>;

    /// The share of the search's effort that the filter may take even if it saves nothing.
    fn share(&self, tuning: &Tuning) -> f64 {
        tuning.idle_share
    }

    /// Runs the filter, which must add its effort to the residue's and note its run there.
    fn run(
        &mut self,
        residue: &mut Residue<'_>,
        request: &FilterRequest,
        advice: &mut Advice,
    ) -> Finding;
}

/// What the search tells a filter about the current node.
#[derive(Clone, Copy)]
pub(crate) struct FilterRequest {
    /// The number of frames above the node.
    pub depth: usize,
    /// Whether it is the first node of a subproblem, or of an independent part.
    pub is_first: bool,
    /// The forecast effort of the node's subtree. It is infinite until a similar node has finished.
    pub ahead: f32,
    /// If costs matter, a solution of the residue is wanted only if it costs less than this.
    pub cutoff: Option<Cutoff>,
    /// The effort after which the filter gives up. `None` lets it run to its end.
    pub allowance: Option<u64>,
}

/// What a run of a filter did to the residue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Nothing,
    /// Options were ruled out or taken, so the residue must be examined.
    Narrowed,
    /// The residue has no solution, or none below the cutoff.
    Refuted,
    /// The filter has paused so that the search can check its limits. The residue is unchanged, and
    /// the next run on it resumes the work.
    Unfinished,
}

/// By-products of filtering that help the search. The guide lasts from node to node, and the other
/// fields hold for one node only.
#[derive(Default)]
pub(crate) struct Advice {
    /// A score for each option, the highest to be tried first. Empty until a filter writes it.
    pub guide: Vec<f32>,
    /// A solution of the residue as it stood when the filter began.
    pub cover: Option<Vec<OptionId>>,
    /// No solution of that residue costs less.
    pub lower_bound: u64,
    /// Whether every option that is still live is in some solution.
    pub is_exact: bool,
}

impl Advice {
    /// The guide, with a place for every option of the matrix.
    pub fn guide_for(&mut self, matrix: &Matrix) -> &mut [f32] {
        self.guide.resize(matrix.option_count(), 0.0);
        &mut self.guide
    }
}
