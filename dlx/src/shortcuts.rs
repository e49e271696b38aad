//! The common searches as one call each, on one thread and without limits.

use crate::outcome::{Deduction, Outcome, SearchError, Step};
use crate::problem::{OptionId, Problem};
use crate::solution::Solution;
use crate::solver::Solver;
use num_bigint::BigUint;
use std::iter::FusedIterator;

/// Searching. But for [`solver`](Self::solver), these run on one thread until they are done, and
/// panic if memory runs out.
impl<V> Problem<V> {
    /// A [`Solver`], for assumptions, limits, threads and progress.
    pub fn solver(&self) -> Solver<V> {
        Solver::new(self)
    }

    /// Every solution once, each found only when it is asked for. Their order is not promised.
    pub fn solutions(&self) -> Solutions<V> {
        Solutions(self.solver())
    }

    /// The exact number of solutions; see [`Solver::count`].
    ///
    /// ```
    /// let mut builder = dlx::Problem::builder();
    /// for coin in 0..100 {
    ///     let coin = builder.primary(format!("coin {coin}"));
    ///     builder.option().item(coin).add()?; // heads
    ///     builder.option().item(coin).add()?; // tails
    /// }
    /// assert_eq!(builder.build()?.count(), dlx::BigUint::from(2u32).pow(100));
    /// # Ok::<(), dlx::BuildError>(())
    /// ```
    pub fn count(&self) -> BigUint {
        answer(self.solver().count())
    }

    /// A cheapest solution, if there is any; see [`Solver::best`].
    pub fn best(&self) -> Option<Solution<V>> {
        answer(self.solver().best(1)).pop()
    }

    /// The options that are in every solution, by rising id; `None` if there is no solution.
    /// [`value`](Self::value) gives your own value for each.
    pub fn forced(&self) -> Option<Vec<OptionId>> {
        match answer(self.solver().forced()) {
            Deduction::Options(options) => Some(options),
            Deduction::Unsolvable => None,
        }
    }
}

fn answer<T>(result: Result<Outcome<T>, SearchError>) -> T {
    result.unwrap_or_else(|error| panic!("{error}")).finished().expect("the solver has no limits")
}

/// The iterator of [`Problem::solutions`].
#[derive(Debug)]
#[must_use = "iterators are lazy, and search only when they are used"]
pub struct Solutions<V = ()>(Solver<V>);

impl<V> Iterator for Solutions<V> {
    type Item = Solution<V>;

    fn next(&mut self) -> Option<Solution<V>> {
        match self.0.step().unwrap_or_else(|error| panic!("{error}")) {
            Step::Solution(solution) => Some(solution.clone()),
            Step::Finished | Step::Stopped => None,
        }
    }
}

impl<V> FusedIterator for Solutions<V> {}
