//! Checks that a checkpoint fits its problem, so that a damaged file gives an error and no panic.

use super::state::{Saved, SavedState};
use crate::path::Path;
use crate::problem::{ItemId, Matrix, OptionId};
use crate::snapshot::{Backlog, Piece};
use hashbrown::HashSet;
use std::sync::Arc;

/// Whether the problem has all the options and items that the state names, and its solutions hold.
pub(super) fn is_valid(state: &SavedState, matrix: &Arc<Matrix>) -> bool {
    // A search for the best also names fines, which only the priced matrix has.
    let matrix = &match state.saved {
        Saved::Count(_) => Arc::clone(matrix),
        Saved::Best { .. } => matrix.priced(),
    };
    let mut validator = Validator { matrix, checked_paths: HashSet::new() };
    let fits = match &state.saved {
        Saved::Count(backlog) => validator.backlog(backlog, &|_, _| true),
        Saved::Best { backlog, .. } => validator.backlog(backlog, &|ranking, role| {
            ranking.solutions().all(|options| is_solution(matrix, options, role))
        }),
    };
    let is_own = |option: &OptionId| option.index() < matrix.option_count();
    let mut assumed = state.setting.iter().flat_map(|it| it.taken.iter().chain(&it.ruled_out));
    fits && assumed.all(is_own)
}

/// What the solutions in a value are solutions of.
#[derive(Clone, Copy)]
enum Role {
    /// The whole problem.
    Answer,
    /// Some of its independent parts.
    Parts,
}

struct Validator<'c> {
    matrix: &'c Matrix,
    /// The identities of the paths that have been checked. Paths have common beginnings, and
    /// checking those again would take quadratic time.
    checked_paths: HashSet<usize>,
}

impl Validator<'_> {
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
            path.split_last().filter(|_| self.checked_paths.insert(path.identity()))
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

/// Whether the options are a solution. For [`Role::Parts`] it is not known which items they must
/// cover, so lower bounds are not checked.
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
