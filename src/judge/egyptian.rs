//! Egyptian Squares: a count, then that many squares of nine rows of nine digits.

use super::Integers;
use crate::format::text::{InputError, Lines};
use crate::sudoku::{Grid, Shape};
use std::io::{self, Write};

/// What stands in place of the rows of a square that has no solution.
pub const NO_SOLUTION: &str = "NO SOLUTION";

/// One square of the input.
#[derive(Debug)]
pub struct Square {
    /// From 1.
    pub number: u64,
    /// The line of its first digit.
    pub line: u64,
    /// Its givens.
    pub grid: Grid,
}

/// The squares of an input, one at a time. An error is the last item.
pub struct Squares {
    integers: Integers,
    declared: u64,
    read: u64,
    ended: bool,
}

impl Squares {
    /// Reads the count, and no more.
    ///
    /// # Errors
    /// If the count is missing, or is no count.
    pub fn new(lines: Lines) -> Result<Self, InputError> {
        const CASE: &str = "the count of squares";
        let mut integers = Integers::new(lines);
        let count = integers.next(CASE)?;
        let count = count.ok_or_else(|| integers.error(format_args!("{CASE} is missing")))?;
        let declared = u64::try_from(count.value).ok().filter(|_| count.value < i64::MAX);
        let declared = declared
            .ok_or_else(|| integers.error_at(count, format_args!("{CASE} cannot be {count}")))?;
        Ok(Self { integers, declared, read: 0, ended: false })
    }

    fn next_square(&mut self) -> Result<Option<Square>, InputError> {
        let Self { integers, declared, .. } = self;
        if self.read == *declared {
            let cause = format_args!("the count of squares is {declared}, but the input goes on");
            return integers.leftover(cause)?.map_or(Ok(None), Err);
        }
        self.read += 1;
        let number = self.read;
        let size = Shape::CLASSIC.size();
        let case = format_args!("square {number} of {declared}");
        let cells = integers.square(size, case)?;
        if let Some(&stray) = cells.iter().find(|cell| !(0..=size as i64).contains(&cell.value)) {
            return Err(integers.error_at(stray, format_args!("{case}: {stray} is not a digit")));
        }
        let digits: Vec<_> = cells.iter().map(|cell| cell.value as u8).collect();
        let grid = Grid::new(Shape::CLASSIC, digits).map_err(|error| integers.error(error))?;
        Ok(Some(Square { number, line: cells[0].line, grid }))
    }
}

impl Iterator for Squares {
    type Item = Result<Square, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let item = self.next_square().transpose();
        self.ended = !matches!(item, Some(Ok(_)));
        item
    }
}

/// The first line of an input file.
///
/// # Errors
/// If `out` fails.
pub fn write_count(out: &mut impl Write, squares: u64) -> io::Result<()> {
    writeln!(out, "{squares}")
}

/// One square of an input file.
///
/// # Errors
/// If `out` fails.
pub fn write_square(out: &mut impl Write, square: &Grid) -> io::Result<()> {
    square.rows().try_for_each(|row| {
        let digits: Vec<_> = row.iter().map(u8::to_string).collect();
        writeln!(out, "{}", digits.join(" "))
    })
}

/// The heading of the answer to square `number`.
fn heading(number: u64) -> String {
    format!("EGYPTIAN SQUARE #{number}")
}

/// Writes one answer, with the blank line that parts it from the one before.
///
/// # Errors
/// If `out` fails.
pub fn write_answer(out: &mut impl Write, number: u64, solution: Option<&Grid>) -> io::Result<()> {
    let gap = if number > 1 { "\n" } else { "" };
    writeln!(out, "{gap}{}\n", heading(number))?;
    let Some(solution) = solution else { return writeln!(out, "{NO_SOLUTION}") };
    solution.rows().try_for_each(|row| {
        row.iter().try_for_each(|digit| out.write_all(&[b' ', b'0' + digit]))?;
        writeln!(out)
    })
}
