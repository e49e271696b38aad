//! Find the Pairs: boards, each after its size, until a size of 0.

use super::{Integer, Integers};
use crate::format::text::{InputError, Lines};
use crate::pairs::{Board, BoardError, Cell, Content};
use std::io::{self, Write};

/// The answer for a board that no pairing fits.
pub const NO_BOARD: &str = "-1";

const UNMARKED: i64 = -1;
const FORGOTTEN: i64 = 0;

/// One board of the input.
pub struct Case {
    /// Its rows.
    pub size: usize,
    /// The board, or why no encoding gives it. Then the answer is `-1`.
    pub board: Result<Board, InputError>,
    repair: Option<InputError>,
}

impl Case {
    /// What was repaired in it, and why it has no board.
    pub fn warnings(&self) -> impl Iterator<Item = &InputError> {
        self.repair.iter().chain(self.board.as_ref().err())
    }
}

/// What the file has shown so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MinusSigns {
    Unknown,
    Lost,
    Kept,
}

/// The cases of a file. It ends after its first error.
pub struct Cases {
    integers: Integers,
    cases: u64,
    minus_signs: MinusSigns,
    ended: bool,
}

impl Cases {
    /// Reads nothing until a case is asked for.
    pub fn new(lines: Lines) -> Self {
        let integers = Integers::new(lines);
        Self { integers, cases: 0, minus_signs: MinusSigns::Unknown, ended: false }
    }

    /// After the last case: a warning about the rest of the file, if it deserves one.
    ///
    /// # Errors
    /// If the rest cannot be read.
    pub fn finish(mut self) -> Result<Option<InputError>, InputError> {
        let leftover = self.integers.leftover("the text after the final 0 is ignored")?;
        Ok(leftover.or_else(|| (self.cases == 0).then(|| self.integers.error("there is no board"))))
    }

    fn read_case(&mut self) -> Result<Option<Case>, InputError> {
        let case = format!("case {}", self.cases + 1);
        let Some(header) = self.integers.next(&case)?.filter(|size| size.value != 0) else {
            return Ok(None);
        };
        let is_size = |size: &usize| size.is_multiple_of(2) && *size <= Board::MAX_SIZE;
        let Some(size) = usize::try_from(header.value).ok().filter(is_size) else {
            let most = Board::MAX_SIZE;
            let cause = format_args!("{case}: N must be even and from 2 to {most}, not {header}");
            return Err(self.integers.error_at(header, cause));
        };
        let mut numbers = self.integers.square(size, &case)?;
        let repair = self.restore_minus_signs(&mut numbers, &case)?;
        let board = self.board(size, header, &numbers, &case);
        self.cases += 1;
        Ok(Some(Case { size, board, repair }))
    }

    /// Gives a warning for the first board that it changes.
    fn restore_minus_signs(
        &mut self,
        numbers: &mut [Integer],
        case: &str,
    ) -> Result<Option<InputError>, InputError> {
        if let Some(&signed) = numbers.iter().find(|number| number.value == UNMARKED) {
            if self.minus_signs == MinusSigns::Lost {
                let cause = format_args!(
                    "{case}: this has a minus sign, so the ones of earlier boards may not have \
                     been -1; write -1 in each unmarked cell"
                );
                return Err(self.integers.error_at(signed, cause));
            }
            self.minus_signs = MinusSigns::Kept;
        }
        let first = numbers[0];
        let half = numbers.len() / 2;
        let ones = numbers.iter().filter(|number| number.value == 1).count();
        if self.minus_signs == MinusSigns::Kept || !(half..=half + 1).contains(&ones) {
            return Ok(None);
        }
        if ones > half {
            let cause = format_args!(
                "{case}: the minus signs look lost, and any of the {ones} ones could be the \
                 number 1; write -1 in each unmarked cell"
            );
            return Err(self.integers.error_at(first, cause));
        }
        numbers.iter_mut().filter(|number| number.value == 1).for_each(|one| one.value = UNMARKED);
        let news = std::mem::replace(&mut self.minus_signs, MinusSigns::Lost) != MinusSigns::Lost;
        let cause = format_args!(
            "{case}: the minus signs are lost; reading 1 as -1 in this board, and in later ones \
             like it"
        );
        Ok(news.then(|| self.integers.error_at(first, cause)))
    }

    fn board(
        &self,
        size: usize,
        header: Integer,
        numbers: &[Integer],
        case: &str,
    ) -> Result<Board, InputError> {
        let refusal = |at, reason: String| {
            self.integers.error_at(at, format_args!("{case}: no encoding gives this: {reason}"))
        };
        let pairs = numbers.len() as i64 / 2;
        let cells = numbers.iter().map(|&number| match number.value {
            UNMARKED => Ok(Content::Unmarked),
            FORGOTTEN => Ok(Content::Forgotten),
            value if (1..=pairs).contains(&value) => Ok(Content::Number(value as u32)),
            _ => Err(refusal(number, format!("{number} is out of the range -1 to {pairs}"))),
        });
        Board::new(size, cells.collect::<Result<Vec<_>, _>>()?).map_err(|error| {
            let number_at = |cell: Cell| numbers[cell.row * size + cell.column];
            match error {
                BoardError::Repeated { second: cell, .. }
                | BoardError::BeforePartner { cell, .. } => {
                    refusal(number_at(cell), error.to_string())
                }
                BoardError::UnmarkedCount { found, expected, .. } => {
                    refusal(header, format!("{expected} cells must be -1, not {found}"))
                }
                _ => refusal(header, error.to_string()),
            }
        })
    }
}

impl Iterator for Cases {
    type Item = Result<Case, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let case = if self.ended { None } else { self.read_case().transpose() };
        self.ended = !matches!(case, Some(Ok(_)));
        case
    }
}

/// One case's answer: the board, or `-1` if none fits, and a blank line.
///
/// # Errors
/// If `out` fails.
pub fn write_answer(out: &mut impl Write, answer: Option<&Board>) -> io::Result<()> {
    let Some(board) = answer else { return writeln!(out, "{NO_BOARD}\n") };
    write_rows(out, board)?;
    writeln!(out)
}

/// One case of an input file.
///
/// # Errors
/// If `out` fails.
pub fn write_case(out: &mut impl Write, board: &Board) -> io::Result<()> {
    writeln!(out, "{}", board.size())?;
    write_rows(out, board)
}

/// What follows the last case of an input file.
///
/// # Errors
/// If `out` fails.
pub fn write_end(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "0")
}

fn write_rows(out: &mut impl Write, board: &Board) -> io::Result<()> {
    for row in board.rows() {
        for (column, &cell) in row.iter().enumerate() {
            let value = match cell {
                Content::Unmarked => UNMARKED,
                Content::Forgotten => FORGOTTEN,
                Content::Number(number) => number.into(),
            };
            write!(out, "{value}{}", if column + 1 < row.len() { ' ' } else { '\n' })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
