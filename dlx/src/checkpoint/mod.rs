//! A count or a search for the best, saved so that it can go on anywhere.

#[cfg(feature = "serde")]
mod stored;

use crate::problem::{Matrix, OptionId};
use crate::search::{Backlog, Subproblem};

/// The state of a [`count`](crate::Solver::count) or a [`best`](crate::Solver::best): the result
/// so far and the subproblems that are left.
///
/// It speaks only of options and items, so it resumes on any CPU, kernel and number of threads.
/// With the `serde` feature it can be stored, and every later release reads what was stored.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "stored::Checkpoint", try_from = "stored::Checkpoint"))]
pub struct Checkpoint {
    fingerprint: u128,
    saved: Saved,
}

#[derive(Clone, Debug)]
pub(crate) enum Saved {
    Count(Backlog),
    Best { top: usize, found: Vec<Vec<OptionId>>, pending: Vec<Subproblem> },
}

/// Why a [`Checkpoint`] was refused. The solver is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// Its fingerprint is not this problem's.
    #[error("the checkpoint is of another problem")]
    OtherProblem,
    /// It names an option or a primary item that the problem does not have.
    #[error("the checkpoint is damaged: it names an option or item that the problem lacks")]
    Damaged,
}

impl Checkpoint {
    pub(crate) fn new(matrix: &Matrix, saved: Saved) -> Self {
        Self { fingerprint: matrix.fingerprint(), saved }
    }

    /// Whether nothing is left to search, so that resuming gives the answer at once.
    pub fn is_finished(&self) -> bool {
        match &self.saved {
            Saved::Count(backlog) => backlog.is_done(),
            Saved::Best { pending, .. } => pending.is_empty(),
        }
    }

    pub(crate) fn open(self, matrix: &Matrix) -> Result<Saved, ResumeError> {
        if self.fingerprint != matrix.fingerprint() {
            return Err(ResumeError::OtherProblem);
        }
        let fits = match &self.saved {
            Saved::Count(backlog) => backlog_fits(matrix, backlog),
            Saved::Best { found, pending, .. } => {
                found.iter().all(|options| options_fit(matrix, options))
                    && pending.iter().all(|it| subproblem_fits(matrix, it) && it.settled.is_empty())
            }
        };
        if fits { Ok(self.saved) } else { Err(ResumeError::Damaged) }
    }
}

fn backlog_fits(matrix: &Matrix, backlog: &Backlog) -> bool {
    backlog.pending.iter().all(|subproblem| subproblem_fits(matrix, subproblem))
        && (backlog.products.iter())
            .all(|it| subproblem_fits(matrix, &it.rest) && backlog_fits(matrix, &it.factor))
}

fn subproblem_fits(matrix: &Matrix, subproblem: &Subproblem) -> bool {
    options_fit(matrix, &subproblem.taken)
        && options_fit(matrix, &subproblem.ruled_out)
        && (subproblem.settled.iter())
            .all(|&item| item.index() < matrix.item_count() && matrix.is_primary(item))
}

fn options_fit(matrix: &Matrix, options: &[OptionId]) -> bool {
    options.iter().all(|option| option.index() < matrix.option_count())
}
