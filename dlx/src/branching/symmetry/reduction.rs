//! The result of breaking a symmetry: fewer subproblems, each of which stands for several.

use crate::path::Path;

/// A subproblem whose solutions each stand for so many.
pub(crate) struct Mirror {
    pub path: Path,
    pub copies: usize,
    /// Its share of the work of them all.
    pub share: f64,
}

/// Subproblems that stand for a residue, and about how many times as quick they are to search.
pub(crate) struct Reduction {
    pub images: Vec<Mirror>,
    pub gain: f64,
}
