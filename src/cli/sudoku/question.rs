//! Asking one question of one puzzle, on whichever thread.

use crate::cli::error::Status;
use crate::format::sudoku::{Answer, Puzzle};
use crate::sudoku::{Grid, Shape, Solver, Unanswered, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    First,
    /// Solve, and say whether there are other solutions.
    Solve,
    DemandUnique,
    Count {
        limit: Option<u64>,
    },
    Deduce,
    Rate,
    /// The puzzle is only to be drawn.
    Nothing,
}

impl Question {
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

/// The status that an answer earns, and what there is to say beside it.
///
/// The engine finds no solution where givens clash, so they are only looked at afterwards.
pub fn assess(answer: &Answer, puzzle: &Puzzle) -> (Status, Option<String>) {
    match answer {
        Answer::Unsolvable => (Status::NoSolution, Some(why_unsolvable(puzzle))),
        Answer::Count(count) if count.bits() == 0 => {
            (Status::Answered, plain_cause(puzzle).map(|_| why_unsolvable(puzzle)))
        }
        Answer::Multiple(first, Some(second)) => {
            let mut cells = first.cells().zip(second.digits());
            let differing =
                cells.find(|&((_, one), &other)| one != other).map(|((cell, one), &other)| {
                    let [one, other] = [one, other].map(|digit| puzzle.symbols().name(digit));
                    format!("several solutions: {cell} can be {one} or {other}")
                });
            (Status::NoSolution, differing)
        }
        _ => (Status::Answered, None),
    }
}

/// What is said of an unsolvable grid, given the clash of its givens if there is one.
pub fn no_solution(clash: Option<impl std::fmt::Display>) -> String {
    match clash {
        Some(clash) => format!("no solution: {clash}"),
        None => "no solution, though no two givens clash".to_owned(),
    }
}

fn plain_cause(puzzle: &Puzzle) -> Option<String> {
    let clash = puzzle.grid.clash().map(|it| it.describe(puzzle.symbols().name(it.digit)));
    clash.or_else(|| puzzle.grid.broken_rule())
}

fn why_unsolvable(puzzle: &Puzzle) -> String {
    let (grid, plain) = (&puzzle.grid, plain_cause(puzzle));
    let cause = no_solution(plain.as_ref());
    let (rows, columns) = (grid.shape().box_rows(), grid.shape().box_columns());
    let turned = Shape::new(columns, rows).and_then(|shape| Grid::new(shape, grid.digits()).ok());
    if puzzle.boxes_assumed() && turned.is_some_and(|turned| turned.clash().is_none()) {
        return format!(
            "{cause}; if the boxes are not {rows}x{columns}, say --box {columns}x{rows}"
        );
    }
    match plain {
        Some(_) => cause,
        None => cause + "; to see why, pipe its --emit-cover --case K to `dlx why`",
    }
}
