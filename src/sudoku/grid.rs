//! A grid of digits, and the clashes among them.

use super::{Cell, Shape};
use std::fmt;

/// A puzzle or its solution: a digit from 1 to the grid's size in each cell, or 0 for none.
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
    pub(super) shape: Shape,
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
        let (digits, size) = (digits.into(), shape.size());
        if digits.len() != size * size {
            return Err(GridError::CellCount { expected: size * size, found: digits.len() });
        }
        match digits.iter().position(|&digit| usize::from(digit) > size) {
            Some(index) => Err(GridError::DigitTooLarge(shape.cell(index))),
            None => Ok(Self { shape, digits }),
        }
    }

    /// The shape of its boxes.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The digit of every cell, row by row.
    #[inline]
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The digits of each row, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.digits.chunks_exact(self.shape.size())
    }

    /// Every cell with its digit, row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Cell, u8)> {
        self.digits.iter().enumerate().map(|(index, &digit)| (self.shape.cell(index), digit))
    }

    /// A digit that stands twice in a row, or else in a column, or else in a box; of several, the
    /// one that is met first when reading row by row.
    pub fn clash(&self) -> Option<Clash> {
        self.clash_within(|cell| cell.row)
            .or_else(|| self.clash_within(|cell| cell.column))
            .or_else(|| self.clash_within(|cell| self.shape.box_of(cell)))
    }

    fn clash_within(&self, unit_of: impl Fn(Cell) -> usize) -> Option<Clash> {
        let mut seen = [0_u32; Shape::MAX_SIZE];
        let (second, digit) = self.cells().find(|&(cell, digit)| {
            let seen = &mut seen[unit_of(cell)];
            digit != 0 && std::mem::replace(seen, *seen | 1 << digit) & 1 << digit != 0
        })?;
        let (first, _) =
            self.cells().find(|&(cell, held)| held == digit && unit_of(cell) == unit_of(second))?;
        Some(Clash { digit, cells: [first, second] })
    }
}

/// One digit in two cells of a row, a column or a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The repeated digit.
    pub digit: u8,
    /// Where it stands, in reading order.
    pub cells: [Cell; 2],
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
            format!("a box has {symbol} twice, in {first} and {second}")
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
