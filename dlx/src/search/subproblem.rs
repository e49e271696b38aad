//! A subproblem to search, and the one that the residue now holds.

use crate::filter::WarmStart;
use crate::kernel::Mark;
use crate::path::Path;
use std::sync::Arc;

/// A subproblem, with what is known about it.
#[derive(Clone, Default)]
pub(crate) struct Subproblem {
    pub path: Path,
    /// The least that the options of a solution can cost.
    pub lower_bound: u64,
    pub warm_start: Option<Arc<WarmStart>>,
}

impl From<Path> for Subproblem {
    fn from(path: Path) -> Self {
        Self { path, ..Self::default() }
    }
}

/// The changes that have been made.
#[derive(Default)]
pub(super) struct Loaded {
    pub path: Path,
    /// The journal's mark before each change.
    pub marks: Vec<Mark>,
}
