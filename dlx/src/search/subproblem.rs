//! A subproblem to search, and the one that the residue now holds.

use crate::filter::WarmStart;
use crate::kernel::JournalMark;
use crate::path::Path;
use std::sync::Arc;

/// A subproblem, with what is known about it.
#[derive(Clone, Default)]
pub(crate) struct Subproblem {
    pub path: Path,
    /// No solution of the subproblem costs less than this.
    pub lower_bound: u64,
    /// A basis for the simplex to start from.
    pub warm_start: Option<Arc<WarmStart>>,
}

impl From<Path> for Subproblem {
    fn from(path: Path) -> Self {
        Self { path, ..Self::default() }
    }
}

/// The path whose changes the residue now holds, one a level.
#[derive(Default)]
pub(super) struct Loaded {
    pub path: Path,
    /// The journal's mark before each change.
    pub marks: Vec<JournalMark>,
}
