//! Find the Pairs.

use crate::deadline::Deadline;
use crate::refused;
use crate::watch::{Answer, Limits, ask};
use dlx_puzzles::dlx::Deduction;
use dlx_puzzles::pairs::{Board, Content};
use pyo3::prelude::*;

/// A cell as the judge writes it: its number, 0 if that is forgotten, or -1 if it is unmarked.
type Mark = i32;

/// The board with every number that can be deduced; `None` if no pairing fits.
#[pyfunction]
pub fn deduce_pairs(
    py: Python<'_>,
    rows: Vec<Vec<Mark>>,
    limits: Limits,
) -> PyResult<Answer<Option<Vec<Vec<Mark>>>>> {
    let cells = rows.iter().flatten().map(|&mark| match mark {
        ..0 => Content::Unmarked,
        0 => Content::Forgotten,
        number => Content::Number(number.cast_unsigned()),
    });
    let board = Board::new(rows.len(), cells).map_err(refused)?;
    let size = rows.len().pow(3);
    let (cover, board) = Deadline(limits.deadline()).run(py, size, || (board.cover(), board))?;
    let (is_finished, deduction) = ask(py, &mut cover.solver(), &limits, |it| it.forced())?;
    let Deduction::Options(forced) = deduction else { return Ok((is_finished, None)) };
    let deduced = board.with(forced.into_iter().map(|option| *cover.value(option)));
    let mark = |content: &Content| match *content {
        Content::Forgotten => 0,
        Content::Unmarked => -1,
        Content::Number(number) => number.cast_signed(),
    };
    Ok((is_finished, Some(deduced.rows().map(|row| row.iter().map(mark).collect()).collect())))
}
