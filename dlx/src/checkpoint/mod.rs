//! A count or a search for the best, saved so that it can be resumed anywhere.
//!
//! `state` is the form in memory, and `validation` checks it against a problem. `stored` and the
//! `version_*` modules are the forms on disk.

mod state;
#[cfg(feature = "serde")]
mod stored;
mod validation;
#[cfg(feature = "serde")]
mod version_1;
#[cfg(feature = "serde")]
mod version_2;
#[cfg(feature = "serde")]
mod version_3;

pub(crate) use state::{Saved, SavedState, Setting};

use crate::problem::{Matrix, OptionId};
use crate::shard::Shard;
use std::fmt;
use std::sync::Arc;

/// The state of a [`count`](crate::Solver::count) or a [`best`](crate::Solver::best): the result
/// so far and the subproblems that are left.
///
/// It refers only to options and items, so it resumes on any CPU, kernel and number of threads.
/// With the `serde` feature it can be stored, and every later release reads what was stored.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(into = "stored::StoredCheckpoint", try_from = "stored::StoredCheckpoint")
)]
pub struct Checkpoint {
    fingerprint: u128,
    state: SavedState,
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("fingerprint", &self.fingerprint)
            .field("is_finished", &self.is_finished())
            .finish_non_exhaustive()
    }
}

/// Why a [`Checkpoint`] was refused. The solver is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// Its fingerprint is not this problem's.
    #[error("the checkpoint is of another problem")]
    OtherProblem,
    /// It names an option or a primary item that the problem does not have, or holds a solution
    /// that is not valid.
    #[error(
        "the checkpoint is damaged: it names an option, item or solution that the problem lacks"
    )]
    Damaged,
}

impl Checkpoint {
    pub(crate) fn new(matrix: &Matrix, state: SavedState) -> Self {
        Self { fingerprint: matrix.fingerprint(), state }
    }

    /// Supplies the assumptions and the shard that the saved search had, unless the checkpoint
    /// holds them itself. One from before release 0.3 does not, and otherwise resumes without the
    /// methods that need them. If the search had different ones, the answer will be wrong.
    #[must_use]
    pub fn or_within(
        mut self,
        taken: &[OptionId],
        ruled_out: &[OptionId],
        shard: Option<Shard>,
    ) -> Self {
        let setting = || Setting { taken: taken.to_vec(), ruled_out: ruled_out.to_vec(), shard };
        self.state.setting.get_or_insert_with(setting);
        self
    }

    /// Whether nothing is left to search, so that resuming gives the answer at once.
    pub fn is_finished(&self) -> bool {
        match &self.state.saved {
            Saved::Count(backlog) => backlog.is_done(),
            Saved::Best { backlog, .. } => backlog.is_done(),
        }
    }

    /// The saved state, once it has been checked against the problem.
    pub(crate) fn open(self, matrix: &Arc<Matrix>) -> Result<SavedState, ResumeError> {
        if self.fingerprint != matrix.fingerprint() {
            return Err(ResumeError::OtherProblem);
        }
        if validation::is_valid(&self.state, matrix) {
            Ok(self.state)
        } else {
            Err(ResumeError::Damaged)
        }
    }
}

#[cfg(feature = "serde")]
impl From<Checkpoint> for stored::StoredCheckpoint {
    fn from(checkpoint: Checkpoint) -> Self {
        Self::new(checkpoint.fingerprint, &checkpoint.state)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<stored::StoredCheckpoint> for Checkpoint {
    type Error = String;

    fn try_from(stored: stored::StoredCheckpoint) -> Result<Self, String> {
        let (fingerprint, state) = stored.read()?;
        Ok(Self { fingerprint, state })
    }
}
