//! A count or a search for the best, saved so that it can go on anywhere.

#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod version_1;
#[cfg(feature = "serde")]
mod version_2;
#[cfg(feature = "serde")]
mod version_3;

use crate::count::Count;
use crate::path::{Change, Path};
use crate::problem::{ItemId, Matrix, OptionId};
use crate::question::Ranking;
use crate::shard::Shard;
use crate::snapshot::{Backlog, Lineage, Piece};
use hashbrown::HashSet;
use std::fmt;
use std::sync::Arc;

/// The state of a [`count`](crate::Solver::count) or a [`best`](crate::Solver::best): the result
/// so far and the subproblems that are left.
///
/// It speaks only of options and items, so it resumes on any CPU, kernel and number of threads.
/// With the `serde` feature it can be stored, and every later release reads what was stored.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "stored::Checkpoint", try_from = "stored::Checkpoint"))]
pub struct Checkpoint {
    fingerprint: u128,
    state: State,
}

#[derive(Clone)]
pub(crate) struct State {
    pub saved: Saved,
    pub lineage: Lineage,
    /// Versions 1 and 2 do not hold it.
    pub setting: Option<Setting>,
}

/// The assumptions and the shard of a search.
#[derive(Clone, Default)]
pub(crate) struct Setting {
    pub taken: Vec<OptionId>,
    pub ruled_out: Vec<OptionId>,
    pub shard: Option<Shard>,
}

impl Setting {
    /// The subproblem that the assumptions leave.
    pub fn assumed(&self) -> Path {
        let taken = self.taken.clone();
        let ruled_out = self.ruled_out.clone();
        Path::default().then(Change { taken, ruled_out, settled: Vec::new() })
    }
}

#[derive(Clone)]
pub(crate) enum Saved {
    Count(Backlog<Count>),
    Best { top: usize, backlog: Backlog<Ranking> },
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
    /// It names an option or a primary item that the problem does not have, or a solution that is
    /// none.
    #[error(
        "the checkpoint is damaged: it names an option, item or solution that the problem lacks"
    )]
    Damaged,
}

impl Checkpoint {
    pub(crate) fn new(matrix: &Matrix, state: State) -> Self {
        Self { fingerprint: matrix.fingerprint(), state }
    }

    /// Says which assumptions and shard its search had, unless it holds them itself. A checkpoint
    /// from before release 0.3 does not, and then resumes without the methods that need them.
    /// The answer is wrong if they were others.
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

    pub(crate) fn open(self, matrix: &Arc<Matrix>) -> Result<State, ResumeError> {
        if self.fingerprint != matrix.fingerprint() {
            return Err(ResumeError::OtherProblem);
        }
        let matrix = &if let Saved::Best { .. } = self.state.saved {
            matrix.priced()
        } else {
            Arc::clone(matrix)
        };
        let mut check = Check { matrix, sound_paths: HashSet::new() };
        let fits = match &self.state.saved {
            Saved::Count(backlog) => check.backlog(backlog, &|_, _| true),
            Saved::Best { backlog, .. } => check.backlog(backlog, &|ranking, role| {
                ranking.solutions().all(|options| is_solution(matrix, options, role))
            }),
        };
        let is_own = |option: &OptionId| option.index() < matrix.option_count();
        let mut assumed =
            self.state.setting.iter().flat_map(|it| it.taken.iter().chain(&it.ruled_out));
        if fits && assumed.all(is_own) { Ok(self.state) } else { Err(ResumeError::Damaged) }
    }
}

/// What the solutions in a value are solutions of.
#[derive(Clone, Copy)]
enum Role {
    /// The whole problem.
    Answer,
    /// Some of its independent parts.
    Parts,
}

struct Check<'c> {
    matrix: &'c Matrix,
    /// The identities of the paths that have been checked.
    sound_paths: HashSet<usize>,
}

impl Check<'_> {
    fn backlog<V>(&mut self, backlog: &Backlog<V>, fits: &impl Fn(&V, Role) -> bool) -> bool {
        fits(&backlog.total, Role::Answer) && self.work(backlog, fits)
    }

    fn work<V>(&mut self, backlog: &Backlog<V>, fits: &impl Fn(&V, Role) -> bool) -> bool {
        backlog.pending.iter().all(|piece| self.piece(piece, fits))
            && backlog.products.iter().all(|product| {
                self.piece(&product.rest, fits)
                    && fits(&product.factor.total, Role::Parts)
                    && self.work(&product.factor, fits)
            })
    }

    fn piece<V>(&mut self, piece: &Piece<V>, fits: &impl Fn(&V, Role) -> bool) -> bool {
        self.path(&piece.subproblem.path) && piece.multiplier.iter().all(|it| fits(it, Role::Parts))
    }

    fn path(&mut self, mut path: &Path) -> bool {
        let is_primary = |item: &ItemId| {
            item.index() < self.matrix.item_count() && self.matrix.is_primary(*item)
        };
        while let Some((before, step)) =
            path.split_last().filter(|_| self.sound_paths.insert(path.identity()))
        {
            let mut options = step.taken.iter().chain(&step.ruled_out);
            if !options.all(|it| it.index() < self.matrix.option_count())
                || !step.settled.iter().all(is_primary)
            {
                return false;
            }
            path = before;
        }
        true
    }
}

/// Of some parts, all that can be asked is that the options do not clash.
fn is_solution(matrix: &Matrix, options: &[OptionId], role: Role) -> bool {
    let is_usable =
        |option: &OptionId| option.index() < matrix.option_count() && matrix.may_be_taken(*option);
    if !options.iter().all(is_usable)
        || options.iter().collect::<HashSet<_>>().len() < options.len()
    {
        return false;
    }
    let primary = matrix.items().filter(|&item| matrix.is_primary(item));
    matrix.fits(
        options,
        primary.map(|item| match (matrix.bounds(item), role) {
            ((need, room), Role::Answer) => (item, need, room),
            ((_, room), Role::Parts) => (item, 0, room),
        }),
    )
}
