//! What an answer means for the exit status, and what is said beside it.

use crate::cli::error::Status;
use dlx_puzzles::sudoku::{Answer, Grid, Shape};
use dlx_puzzles::text::sudoku::Puzzle;

/// The status that an answer earns, and what there is to say beside it.
///
/// The engine finds no solution where givens clash, so they are only looked at afterwards.
pub fn assess(answer: &Answer, puzzle: &Puzzle) -> (Status, Option<String>) {
    match answer {
        Answer::Unsolvable => (Status::NoSolution, Some(why_unsolvable(puzzle))),
        Answer::Count(count) if count.bits() == 0 => {
            (Status::Answered, puzzle.plain_fault().map(|_| why_unsolvable(puzzle)))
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

fn why_unsolvable(puzzle: &Puzzle) -> String {
    let grid = &puzzle.grid;
    let plain = puzzle.plain_fault();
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
