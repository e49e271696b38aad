//! The questions that can be asked of a puzzle.

use super::{Grid, Shape};
use dlx::{BigUint, Deduction, OptionId, Outcome, SearchError, Step};

/// Answers one puzzle after another, of any shapes. Keep one for each thread: the cover and the
/// memory are reused, and a puzzle's givens are only options taken in advance.
///
/// Clashing givens are no error: such a puzzle has no solution, and [`Grid::clash`] says why.
#[derive(Debug)]
pub struct Solver {
    pub(super) engine: dlx::Solver<()>,
    givens: Vec<OptionId>,
    /// Whose cover the engine holds; `None` when it is some other problem.
    pub(super) loaded: Option<Shape>,
}

/// Whether a puzzle has no solution, one, or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has none.
    Unsolvable,
    /// This is the only one.
    Unique(Grid),
    /// Here are two, and there may be more.
    Multiple([Grid; 2]),
}

/// Why a question got no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unanswered {
    /// The engine met its stop flag, deadline or node limit.
    #[error("the search was stopped")]
    Stopped,
    /// The engine could not search.
    #[error(transparent)]
    Search(#[from] SearchError),
}

impl Solver {
    /// A solver that is ready for puzzles of this shape.
    pub fn new(shape: Shape) -> Self {
        Self { engine: shape.cover().solver(), givens: Vec::new(), loaded: Some(shape) }
    }

    /// The engine, for its settings and statistics. Do not give it another problem.
    pub fn engine(&mut self) -> &mut dlx::Solver<()> {
        &mut self.engine
    }

    /// Some solution, if there is one.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn first(&mut self, puzzle: &Grid) -> Result<Option<Grid>, Unanswered> {
        self.pose(puzzle);
        Ok(self.next_solution()?.map(|options| Grid::filled_by(puzzle.shape, options)))
    }

    /// Solves the puzzle, and searches on until it has a second solution or knows there is none.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn unique(&mut self, puzzle: &Grid) -> Result<Verdict, Unanswered> {
        let Some(first) = self.first(puzzle)? else { return Ok(Verdict::Unsolvable) };
        Ok(match self.next_solution()? {
            None => Verdict::Unique(first),
            Some(options) => Verdict::Multiple([first, Grid::filled_by(puzzle.shape, options)]),
        })
    }

    /// The exact number of solutions.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn count(&mut self, puzzle: &Grid) -> Result<BigUint, Unanswered> {
        self.pose(puzzle);
        finished(self.engine.count()?)
    }

    /// The number of solutions, or `limit` as soon as that many are found.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn count_up_to(&mut self, puzzle: &Grid, limit: u64) -> Result<u64, Unanswered> {
        self.pose(puzzle);
        let mut found = 0;
        while found < limit && self.next_solution()?.is_some() {
            found += 1;
        }
        Ok(found)
    }

    /// The digits that all solutions share, with 0 elsewhere; `None` if there is no solution.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn deduce(&mut self, puzzle: &Grid) -> Result<Option<Grid>, Unanswered> {
        self.pose(puzzle);
        Ok(match finished(self.engine.forced()?)? {
            Deduction::Unsolvable => None,
            Deduction::Options(shared) => Some(Grid::filled_by(puzzle.shape, &shared)),
        })
    }

    fn pose(&mut self, puzzle: &Grid) {
        if self.loaded.replace(puzzle.shape) != Some(puzzle.shape) {
            self.engine.reset(&puzzle.shape.cover());
        }
        puzzle.write_givens(self.engine.problem(), &mut self.givens);
        self.engine.assume(&self.givens, &[]);
    }

    fn next_solution(&mut self) -> Result<Option<&[OptionId]>, Unanswered> {
        match self.engine.step()? {
            Step::Solution(solution) => Ok(Some(solution.options())),
            Step::Finished => Ok(None),
            Step::Stopped => Err(Unanswered::Stopped),
        }
    }
}

pub(super) fn finished<T>(outcome: Outcome<T>) -> Result<T, Unanswered> {
    outcome.finished().ok_or(Unanswered::Stopped)
}
