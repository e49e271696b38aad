//! Which solutions a run is about, and so which methods are sound for it.

use crate::path::Path;
use crate::problem::OptionId;

#[derive(Clone)]
pub(crate) enum Scope {
    /// All those of one subproblem, even if the work that is left has been cut into pieces.
    Whole(Path),
    /// Those of some `pieces` of a subproblem. A resumed count has no need to list its pieces.
    Shard { enclosing: Path, pieces: Vec<Path> },
    /// Nothing is known but the work that is left.
    Unknown,
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        self.whole().is_some()
    }

    pub fn is_enclosed(&self) -> bool {
        self.enclosing().is_some()
    }

    pub fn has_region(&self) -> bool {
        self.region(None).is_some()
    }

    /// The subproblem whose answer is the run's answer.
    pub fn whole(&self) -> Option<&Path> {
        match self {
            Self::Whole(path) => Some(path),
            _ => None,
        }
    }

    /// A subproblem that has all the run's solutions. If it has none, neither has the run.
    pub fn enclosing(&self) -> Option<&Path> {
        match self {
            Self::Whole(path) | Self::Shard { enclosing: path, .. } => Some(path),
            Self::Unknown => None,
        }
    }

    /// A subproblem whose solutions are all the run's: the one with this solution, or else any.
    pub fn region(&self, solution: Option<&[OptionId]>) -> Option<&Path> {
        let regions = match self {
            Self::Whole(path) => std::slice::from_ref(path),
            Self::Shard { pieces, .. } => pieces,
            Self::Unknown => &[],
        };
        let Some(solution) = solution else { return regions.first() };
        let options = solution.iter().copied().collect();
        regions.iter().find(|region| region.allows(&options))
    }
}
