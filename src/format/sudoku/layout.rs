//! What has been decided about a file, and the reading of one line by it.

use super::ascii;
use super::hints::Hints;
use super::split::{Span, Split};
use super::symbols::Symbols;
use crate::format::text::{InputError, Line, quoted};
use crate::sudoku::{Grid, Shape};

#[derive(Debug)]
pub struct Layout {
    pub unit: Unit,
    pub cut: Cut,
    pub shape: Shape,
    /// The boxes are not square, and nothing said which way they lie.
    pub boxes_assumed: bool,
    pub symbols: Symbols,
    /// Those of [`RULE_MARKS`] that the file uses as blanks.
    pub rule_marks_as_blanks: Vec<u8>,
}

/// The blanks with which people also draw lines.
pub const RULE_MARKS: [u8; 3] = *b"-_*";

/// What one line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Puzzle,
    Row,
}

impl Unit {
    pub fn cells(self, size: usize) -> usize {
        match self {
            Self::Puzzle => size * size,
            Self::Row => size,
        }
    }
}

/// Where in a line the cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// In one unbroken run, among other fields.
    Run(Columns),
    Separated(Window),
}

/// What else stands on a line whose puzzle is one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// Most lines have a second grid, such as the solution.
    pub second_grid: bool,
    /// The delimiter of a table, and how many of them each of its rows has at least.
    pub table: Option<(u8, usize)>,
}

/// The cells of a line that belong to the puzzle; the rest are labels or empty margins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub split: Split,
    pub width: usize,
    pub offset: usize,
}

/// Why a line gave no digits.
pub enum Misfit {
    CellCount { found: usize, expected: usize },
    Symbol(Span),
}

impl Layout {
    /// A puzzle on each line, as one run of these symbols.
    pub fn of_runs(symbols: Symbols, hints: &Hints) -> Self {
        let shape = hints.shape(symbols.size());
        Self {
            unit: Unit::Puzzle,
            cut: Cut::Run(Columns::default()),
            shape,
            boxes_assumed: hints.boxes.is_none() && shape.box_rows() != shape.box_columns(),
            symbols,
            rule_marks_as_blanks: Vec::new(),
        }
    }

    /// The cells that a line must have.
    pub fn cells_in_line(&self) -> usize {
        self.unit.cells(self.shape.size())
    }

    /// The digits of a line of separated cells.
    pub fn digits_in(&self, window: Window, text: &[u8]) -> Result<Vec<u8>, Misfit> {
        let cells = window.split.cells(text);
        if cells.len() != window.width {
            return Err(Misfit::CellCount { found: cells.len(), expected: window.width });
        }
        let cells = cells.into_iter().skip(window.offset).take(self.cells_in_line());
        cells.map(|at| self.symbols.digit(&text[at.clone()]).ok_or(Misfit::Symbol(at))).collect()
    }

    /// Whether one cell is all that is wrong with a line, and it has givens enough to be no title.
    pub fn has_one_bad_cell(&self, window: Window, text: &[u8]) -> bool {
        let cells = window.split.cells(text);
        let inside = cells.iter().skip(window.offset).take(self.cells_in_line());
        let digits: Vec<_> =
            inside.filter_map(|at| self.symbols.digit(&text[at.clone()])).collect();
        let givens = digits.iter().filter(|&&digit| digit > 0).count();
        cells.len() == window.width && digits.len() + 1 == self.cells_in_line() && givens >= 2
    }

    /// Whether a line that reads as nothing but blanks is really a drawn line.
    pub fn is_rule(&self, text: &[u8]) -> bool {
        let draws = |byte| RULE_MARKS.contains(byte) && !self.rule_marks_as_blanks.contains(byte);
        !text.iter().any(u8::is_ascii_alphanumeric) && text.iter().any(draws)
    }

    /// The grid of digits that were read by this layout.
    #[inline]
    pub fn grid(&self, digits: Vec<u8>) -> Grid {
        Grid::new(self.shape, digits).expect("the layout gives a digit for each cell")
    }

    #[cold]
    pub fn explain(&self, misfit: Misfit, line: &Line) -> InputError {
        let what = if self.unit == Unit::Row { "row" } else { "puzzle" };
        match misfit {
            Misfit::CellCount { found: 0, expected } => {
                line.error(format_args!("expected a {what} of {expected} cells"))
            }
            Misfit::CellCount { found, expected } => {
                line.error(format_args!("the {what} should have {expected} cells, but has {found}"))
            }
            Misfit::Symbol(span) => {
                let (cell, symbols) = (ascii::original(line, span), self.symbols.span());
                let cause = format!("{} is neither a blank nor one of {symbols}", quoted(cell));
                line.error_at(cell, cause)
            }
        }
    }
}
