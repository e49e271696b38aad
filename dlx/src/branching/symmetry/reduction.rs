//! The result of breaking a symmetry: fewer subproblems, each of which stands for several.

use crate::path::Path;

/// A subproblem, each of whose solutions stands for `copies` solutions.
pub(crate) struct Mirror {
    pub path: Path,
    pub copies: usize,
    /// Its estimated share of the effort of all the subproblems.
    pub share: f64,
}

/// Subproblems that together stand for a residue.
pub(crate) struct Reduction {
    pub images: Vec<Mirror>,
    /// About how many times quicker they are to search than the residue.
    pub gain: f64,
}
