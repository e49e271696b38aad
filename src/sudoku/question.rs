//! A question as a value, for asking the same of many puzzles.

use super::{Grid, Solver, Unanswered, Verdict};
use dlx::{BigUint, Difficulty};

/// What is to be found out about a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Some solution.
    First,
    /// Some solution, and whether there are others.
    Solve,
    /// The only solution, or else two that differ.
    DemandUnique,
    /// The number of solutions.
    Count {
        /// The search ends once it has found so many.
        limit: Option<u64>,
    },
    /// The digits that all solutions share.
    Deduce,
    /// What it takes to solve it.
    Rate,
    /// Nothing, as when the puzzle is only to be drawn.
    Nothing,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// A solution, with nothing known of others.
    Solved(Grid),
    /// The only solution.
    Unique(Grid),
    /// One of several solutions, and perhaps another.
    Multiple(Grid, Option<Grid>),
    /// The cells that all solutions share.
    Deduced(Grid),
    /// The exact number of solutions.
    Count(BigUint),
    /// The count has reached this limit.
    AtLeast(u64),
    /// There is no solution.
    Unsolvable,
    /// One in a list of solutions, and the number of its puzzle.
    Listed(Grid, u64),
    /// What it takes to solve the puzzle, unless it has several solutions.
    Rated(Option<Difficulty>),
    /// Nothing was asked.
    Unsolved,
}

impl Answer {
    /// The digits that it fills in.
    pub fn grid(&self) -> Option<&Grid> {
        match self {
            Self::Solved(grid) | Self::Unique(grid) | Self::Deduced(grid) => Some(grid),
            Self::Multiple(grid, _) | Self::Listed(grid, _) => Some(grid),
            _ => None,
        }
    }
}

impl Question {
    /// Asks it of `grid`.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn ask(self, solver: &mut Solver, grid: &Grid) -> Result<Answer, Unanswered> {
        Ok(match self {
            Self::First => solver.first(grid)?.map_or(Answer::Unsolvable, Answer::Solved),
            Self::Solve | Self::DemandUnique => match solver.unique(grid)? {
                Verdict::Unsolvable => Answer::Unsolvable,
                Verdict::Unique(solution) => Answer::Unique(solution),
                Verdict::Multiple([first, second]) => {
                    Answer::Multiple(first, (self == Self::DemandUnique).then_some(second))
                }
            },
            Self::Count { limit: None } => Answer::Count(solver.count(grid)?),
            Self::Count { limit: Some(limit) } => match solver.count_up_to(grid, limit)? {
                found if found == limit => Answer::AtLeast(limit),
                found => Answer::Count(found.into()),
            },
            Self::Deduce => solver.deduce(grid)?.map_or(Answer::Unsolvable, Answer::Deduced),
            Self::Rate => match solver.unique(grid)? {
                Verdict::Unsolvable => Answer::Unsolvable,
                Verdict::Unique(_) => Answer::Rated(Some(solver.rate(grid)?)),
                Verdict::Multiple(_) => Answer::Rated(None),
            },
            Self::Nothing => Answer::Unsolved,
        })
    }
}
