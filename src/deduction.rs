//! A deduction as a value, for a program that learns which is wanted only when it runs.

use dlx::{Deduction, ItemId, Outcome, SearchError, Solver};

/// The options that a deduction looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    /// Those that are in every solution.
    Forced,
    /// Those that are in none.
    Impossible,
}

impl Sought {
    /// Finds them among all options, or among those of one item.
    ///
    /// # Errors
    /// If the search fails.
    ///
    /// # Panics
    /// If the item is of another problem.
    pub fn deduce<V>(
        self,
        solver: &mut Solver<V>,
        item: Option<ItemId>,
    ) -> Result<Outcome<Deduction>, SearchError> {
        match (self, item) {
            (Self::Forced, None) => solver.forced(),
            (Self::Impossible, None) => solver.impossible(),
            (Self::Forced, Some(item)) => solver.forced_for(item),
            (Self::Impossible, Some(item)) => solver.impossible_for(item),
        }
    }
}
