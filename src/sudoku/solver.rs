//! The questions that can be asked of a puzzle.

use super::{Grid, Rules, Shape};
use dlx::{BigUint, Deduction, Difficulty, OptionId, Outcome, Problem, SearchError, Step};

/// Answers one puzzle after another, of any shapes and rules. Keep one for each thread: the cover and the
/// memory are reused, and a puzzle's givens are only options taken in advance.
///
/// Clashing givens are no error: such a puzzle has no solution, and [`Grid::clash`] says why.
#[derive(Debug)]
pub struct Solver {
    pub(super) engine: dlx::Solver<()>,
    givens: Vec<OptionId>,
    ruled_out: Vec<OptionId>,
    /// Whose cover the engine holds; `None` when it is some other problem.
    loaded: Option<Rules>,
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
        let engine = shape.cover().solver();
        let loaded = Some(Rules::new(shape));
        Self { engine, givens: Vec::new(), ruled_out: Vec::new(), loaded }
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
        self.next_solution()
    }

    /// After [`first`](Self::first), another solution of that puzzle at each call, until there is
    /// none left. A call that was stopped can be repeated.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn next_solution(&mut self) -> Result<Option<Grid>, Unanswered> {
        let Some(rules) = &self.loaded else { return Ok(None) };
        Ok(step(&mut self.engine)?.map(|options| Grid::filled_by(rules, options)))
    }

    /// Every solution, each found when it is asked for. An error is the last item.
    pub fn solutions(
        &mut self,
        puzzle: &Grid,
    ) -> impl Iterator<Item = Result<Grid, Unanswered>> + use<'_> {
        self.pose(puzzle);
        let mut has_failed = false;
        std::iter::from_fn(move || {
            let next = if has_failed { None } else { self.next_solution().transpose() };
            has_failed |= matches!(next, Some(Err(_)));
            next
        })
    }

    /// Solves the puzzle, and searches on until it has a second solution or knows there is none.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn unique(&mut self, puzzle: &Grid) -> Result<Verdict, Unanswered> {
        let Some(first) = self.first(puzzle)? else { return Ok(Verdict::Unsolvable) };
        Ok(match self.next_solution()? {
            None => Verdict::Unique(first),
            Some(second) => Verdict::Multiple([first, second]),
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
        while found < limit && step(&mut self.engine)?.is_some() {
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
            Deduction::Options(shared) => Some(Grid::filled_by(&puzzle.rules, &shared)),
        })
    }

    /// The least reasoning that solves the puzzle, or shows that it has no solution. Forced options
    /// are a Sudoku's naked and hidden singles, and blocked ones are its locked candidates.
    ///
    /// # Errors
    /// If the engine is stopped or fails.
    pub fn rate(&mut self, puzzle: &Grid) -> Result<Difficulty, Unanswered> {
        self.pose(puzzle);
        finished(self.engine.difficulty()?)
    }

    /// Whether some solution does not have `digit` in the cell at position `cell`.
    pub(super) fn is_solvable_without(
        &mut self,
        puzzle: &Grid,
        cell: usize,
        digit: u8,
    ) -> Result<bool, Unanswered> {
        self.load(&puzzle.rules);
        let cover = self.engine.problem();
        puzzle.write_givens(cover, &mut self.givens);
        self.ruled_out.extend(cover.option(cell * puzzle.shape().size() + usize::from(digit) - 1));
        self.engine.assume(&self.givens, &self.ruled_out);
        self.ruled_out.pop();
        Ok(step(&mut self.engine)?.is_some())
    }

    fn pose(&mut self, puzzle: &Grid) {
        self.load(&puzzle.rules);
        puzzle.write_givens(self.engine.problem(), &mut self.givens);
        self.engine.assume(&self.givens, &self.ruled_out);
    }

    /// Gives the engine the cover of these rules, and lists what their pencilmarks rule out.
    #[inline]
    fn load(&mut self, rules: &Rules) {
        if self.loaded.as_ref() != Some(rules) {
            if !self.loaded.replace(rules.clone()).is_some_and(|old| old.shares_cover_with(rules)) {
                self.engine.reset(&rules.cover());
            }
            rules.write_ruled_out(self.engine.problem(), &mut self.ruled_out);
        }
    }

    /// Turns to another cover that starts with the placements, within the rules' pencilmarks.
    pub(super) fn pose_in(&mut self, cover: &Problem, rules: &Rules) {
        self.loaded = None;
        self.engine.reset(cover);
        rules.write_ruled_out(cover, &mut self.ruled_out);
        self.engine.assume(&[], &self.ruled_out);
    }
}

fn step(engine: &mut dlx::Solver<()>) -> Result<Option<&[OptionId]>, Unanswered> {
    match engine.step()? {
        Step::Solution(solution) => Ok(Some(solution.options())),
        Step::Finished => Ok(None),
        Step::Stopped => Err(Unanswered::Stopped),
    }
}

pub(super) fn finished<T>(outcome: Outcome<T>) -> Result<T, Unanswered> {
    outcome.finished().ok_or(Unanswered::Stopped)
}
