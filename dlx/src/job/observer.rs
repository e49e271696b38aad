//! A view of a search for the best from another thread.

use crate::checkpoint::{Checkpoint, Saved, SavedState};
use crate::lock::lock;
use crate::problem::Problem;
use crate::question::Ranking;
use crate::schedule::Bulletin;
use crate::solution::Solution;
use std::fmt;
use std::sync::{Arc, Mutex};

/// What a solver shares with its observers.
#[derive(Default)]
pub(crate) struct Observed {
    pub bulletin: Arc<Bulletin>,
    /// The search for the best as it began, or as it was last saved.
    state: Mutex<Option<Arc<SavedState>>>,
}

impl Observed {
    pub fn set_state(&self, state: SavedState) {
        let state = Some(Arc::new(state));
        *lock(&self.state) = state;
    }
}

/// Tells what a [`best`](crate::Solver::best) has found, on any thread and at any moment, whatever
/// the search is doing. Get one from [`Solver::observer`](crate::Solver::observer).
///
/// With it, a program can keep to a time limit without waiting for the search to return, and has
/// something to show if the search fails for want of memory.
pub struct Observer<V = ()> {
    pub(crate) problem: Problem<V>,
    pub(crate) observed: Arc<Observed>,
}

impl<V> Observer<V> {
    /// The cheapest solution so far.
    pub fn best(&self) -> Option<Solution<V>> {
        let (_, options) = self.observed.bulletin.read().incumbent?;
        Some(Solution::new(&self.problem, &options))
    }

    /// A cost that no solution is below.
    pub fn lower_bound(&self) -> u64 {
        self.observed.bulletin.read().lower_bound
    }

    /// The solver's last checkpoint of this search, or else its start, with the cheapest solution
    /// so far. `None` until a [`best`](crate::Solver::best) has begun.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let state = lock(&self.observed.state).clone()?;
        let mut state = SavedState::clone(&state);
        let incumbent = self.observed.bulletin.read().incumbent;
        if let (Saved::Best { backlog, .. }, Some((_, options))) = (&mut state.saved, incumbent) {
            let solutions = backlog.total.solutions().chain([&options[..]]);
            backlog.total = Ranking::without_costs(solutions.map(<[_]>::to_vec).collect());
        }
        Some(Checkpoint::new(&self.problem.matrix, state))
    }
}

impl<V> Clone for Observer<V> {
    fn clone(&self) -> Self {
        Self { problem: self.problem.clone(), observed: Arc::clone(&self.observed) }
    }
}

impl<V> fmt::Debug for Observer<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").field("problem", &self.problem).finish_non_exhaustive()
    }
}
