//! The two judge problems, for the Files tab.

use crate::fault::Fault;
use crate::update::{self, Output};
use dlx_puzzles::judge::{egyptian, pairs};
use dlx_puzzles::sudoku::{Shape, Solver};
use dlx_puzzles::text::{InputError, Lines};
use std::io::Write;
use std::sync::Arc;

pub fn egyptian(lines: Lines) -> Result<(), Fault> {
    let name = Arc::clone(lines.file());
    let mut out = Output::default();
    let mut solver = Solver::new(Shape::CLASSIC);
    for square in egyptian::Squares::new(lines)? {
        let square = square?;
        let solution = solver.first(&square.grid)?;
        if solution.is_none() {
            let clash = square.grid.clash().map(|clash| format!(": {clash}"));
            let cause =
                format!("square {}: no solution{}", square.number, clash.unwrap_or_default());
            update::warn(&InputError::new(Arc::clone(&name), cause).at_line(square.line));
        }
        egyptian::write_answer(&mut out, square.number, solution.as_ref())?;
        out.flush()?;
    }
    Ok(())
}

pub fn pairs(lines: Lines) -> Result<(), Fault> {
    let mut out = Output::default();
    let mut cases = pairs::Cases::new(lines);
    for case in cases.by_ref() {
        let case = case?;
        case.warnings().for_each(update::warn);
        let answer = case.board.ok().and_then(|board| board.deduce());
        pairs::write_answer(&mut out, answer.as_ref())?;
        out.flush()?;
    }
    cases.finish()?.iter().for_each(update::warn);
    Ok(())
}
