//! A grid of digits, and the clashes among them.

use super::rules::{Cage, sums_of};
use super::{Cell, Rules, Shape};
use std::fmt;

/// A puzzle or its solution: a digit from 1 to the grid's size in each cell, or 0 for none,
/// under some [`Rules`].
///
/// ```
/// use dlx_puzzles::sudoku::{Grid, Shape};
///
/// let mut digits = [0; 81];
/// (digits[0], digits[4]) = (7, 7);
/// let clash = Grid::new(Shape::CLASSIC, digits)?.clash().unwrap();
/// assert_eq!(clash.to_string(), "row 1 has 7 twice, in columns 1 and 5");
/// # Ok::<(), dlx_puzzles::sudoku::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(super) rules: Rules,
    pub(super) digits: Vec<u8>,
}

/// Why some digits make no [`Grid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// There is not one digit for each cell.
    #[error("the grid has {found} cells, not {expected}")]
    CellCount {
        /// The cells of the shape.
        expected: usize,
        /// The digits that were given.
        found: usize,
    },
    /// The digit in this cell is above the grid's size.
    #[error("the digit in {0} is too large for the grid")]
    DigitTooLarge(Cell),
}

impl Grid {
    /// The grid with these digits, row by row. They may clash.
    ///
    /// # Errors
    /// If there is not one digit for each cell, or one is above the shape's size.
    pub fn new(shape: Shape, digits: impl Into<Vec<u8>>) -> Result<Self, GridError> {
        Self::with_rules(Rules::new(shape), digits)
    }

    /// The same under other rules than those of plain Sudoku. Its solutions carry them too.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    #[inline]
    pub fn with_rules(rules: Rules, digits: impl Into<Vec<u8>>) -> Result<Self, GridError> {
        let shape = rules.shape();
        let digits = digits.into();
        let size = shape.size();
        if digits.len() != size * size {
            return Err(GridError::CellCount { expected: size * size, found: digits.len() });
        }
        // The greatest digit is found without a branch for each cell.
        let is_too_large = |&digit: &u8| usize::from(digit) > size;
        let greatest = Some(digits.iter().fold(0, |most, &digit| digit.max(most)));
        match greatest.filter(is_too_large).and_then(|_| digits.iter().position(is_too_large)) {
            Some(index) => Err(GridError::DigitTooLarge(shape.cell(index))),
            None => Ok(Self { rules, digits }),
        }
    }

    /// The shape of its boxes.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.rules.shape()
    }

    /// The rules that it is to be solved by.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The same digits under changed rules, whose shape must stay the same.
    pub(crate) fn change_rules<E>(
        self,
        change: impl FnOnce(Rules) -> Result<Rules, E>,
    ) -> Result<Self, E> {
        Ok(Self { rules: change(self.rules)?, digits: self.digits })
    }

    /// The digit of every cell, row by row.
    #[inline]
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The digits of each row, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.digits.chunks_exact(self.shape().size())
    }

    /// Every cell with its digit, row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Cell, u8)> {
        self.digits.iter().enumerate().map(|(index, &digit)| (self.shape().cell(index), digit))
    }

    /// A digit that stands twice in a row, or else in a column, a box or region, a diagonal or a
    /// cage; of several, the one that is met first when reading row by row.
    pub fn clash(&self) -> Option<Clash> {
        let rules = &self.rules;
        let region = if rules.regions().is_some() { "region" } else { "box" };
        let in_diagonal = |which: usize| {
            self.clash_within("diagonal", |cell| rules.diagonals_of(cell)[which].then_some(0))
        };
        let in_cage = |cells: &[usize]| {
            let position = |cell: Cell| cell.row * self.shape().size() + cell.column;
            self.clash_within("cage", |cell| cells.contains(&position(cell)).then_some(0))
        };
        self.clash_within("row", |cell| Some(cell.row))
            .or_else(|| self.clash_within("column", |cell| Some(cell.column)))
            .or_else(|| self.clash_within(region, |cell| Some(rules.region_of(cell))))
            .or_else(|| (0..2).filter(|_| rules.has_diagonals()).find_map(in_diagonal))
            .or_else(|| rules.cages().iter().find_map(|cage| in_cage(&cage.cells)))
    }

    fn clash_within(
        &self,
        within: &'static str,
        unit_of: impl Fn(Cell) -> Option<usize>,
    ) -> Option<Clash> {
        let mut seen = [0_u32; Shape::MAX_SIZE];
        let (second, digit) = self.cells().find(|&(cell, digit)| {
            let Some(seen) = unit_of(cell).map(|unit| &mut seen[unit]) else { return false };
            digit != 0 && std::mem::replace(seen, *seen | 1 << digit) & 1 << digit != 0
        })?;
        let (first, _) =
            self.cells().find(|&(cell, held)| held == digit && unit_of(cell) == unit_of(second))?;
        Some(Clash { digit, cells: [first, second], within })
    }

    /// Why the cages or the pencilmarks plainly leave no solution, if they do.
    pub fn broken_rule(&self) -> Option<String> {
        let shape = self.shape();
        let cages = self.rules.cages();
        let size = shape.size();
        let total = cages.iter().map(|cage| cage.sum as usize).sum::<usize>();
        let is_filled = cages.iter().map(|cage| cage.cells.len()).sum::<usize>() == size * size;
        let due = size * size * (size + 1) / 2;
        if is_filled && total != due {
            return Some(format!("the cages fill the grid, but add up to {total}, not {due}"));
        }
        let is_missed = |cage: &&Cage| {
            let givens = cage.cells.iter().map(|&cell| u32::from(self.digits[cell]));
            let blanks = givens.clone().filter(|&digit| digit == 0).count() as u32;
            let rest = cage.sum.checked_sub(givens.sum());
            rest.is_none_or(|rest| !sums_of(blanks, 1..=size as u32).contains(&rest))
        };
        if let Some(Cage { sum, cells }) = cages.iter().find(is_missed) {
            return Some(format!(
                "the cage at {} cannot add up to {sum} with its givens",
                shape.cell(cells[0])
            ));
        }
        let is_bare = |&cell: &usize| !(1..=size as u8).any(|it| self.rules.allows(cell, it));
        (0..size * size).find(is_bare).map(|cell| format!("{} has no candidate", shape.cell(cell)))
    }
}

/// One digit in two cells of a row, a column, a box, a region, a diagonal or a cage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The repeated digit.
    pub digit: u8,
    /// Where it stands, in reading order.
    pub cells: [Cell; 2],
    /// What holds both, if they share neither row nor column.
    within: &'static str,
}

impl Clash {
    /// The same sentence as its `Display`, for a grid in which the digit is written `symbol`.
    pub fn describe(&self, symbol: impl fmt::Display) -> String {
        let [first, second] = self.cells;
        let [(row, column), (other_row, other_column)] =
            self.cells.map(|cell| (cell.row + 1, cell.column + 1));
        if row == other_row {
            format!("row {row} has {symbol} twice, in columns {column} and {other_column}")
        } else if column == other_column {
            format!("column {column} has {symbol} twice, in rows {row} and {other_row}")
        } else {
            format!("a {} has {symbol} twice, in {first} and {second}", self.within)
        }
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(self.digit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clash(shape: Shape, fives: [usize; 2]) -> Option<String> {
        let mut digits = vec![0; shape.size().pow(2)];
        fives.into_iter().for_each(|index| digits[index] = 5);
        Grid::new(shape, digits).unwrap().clash().map(|clash| clash.to_string())
    }

    #[test]
    fn a_clash_names_its_row_column_or_box() {
        let named = |fives| clash(Shape::CLASSIC, fives).unwrap();
        assert_eq!(named([18, 22]), "row 3 has 5 twice, in columns 1 and 5");
        assert_eq!(named([1, 73]), "column 2 has 5 twice, in rows 1 and 9");
        assert_eq!(named([60, 80]), "a box has 5 twice, in row 7, column 7 and row 9, column 9");
    }

    #[test]
    fn boxes_follow_the_shape() {
        let [wide, tall] = [Shape::new(2, 3).unwrap(), Shape::new(3, 2).unwrap()];
        assert!(clash(wide, [0, 8]).is_some() && clash(tall, [0, 8]).is_none());
        assert!(clash(wide, [0, 13]).is_none() && clash(tall, [0, 13]).is_some());
    }

    #[test]
    fn wrong_digits_are_refused() {
        let short = Grid::new(Shape::CLASSIC, [0; 80]);
        assert_eq!(short, Err(GridError::CellCount { expected: 81, found: 80 }));
        let large = Grid::new(Shape::CLASSIC, [10; 81]);
        assert_eq!(large, Err(GridError::DigitTooLarge(Cell { row: 0, column: 0 })));
    }
}
