//! The geometry of a grid: its boxes and its cells.

use super::Cell;

/// The rows and columns of one box, which fix the size of the whole grid.
///
/// ```
/// use dlx_puzzles::sudoku::Shape;
///
/// assert_eq!(Shape::of_size(6), Shape::new(2, 3));
/// assert_eq!(Shape::CLASSIC.size(), 9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    box_rows: u8,
    box_columns: u8,
}

impl Shape {
    /// The 9×9 grid with 3×3 boxes.
    pub const CLASSIC: Self = Self { box_rows: 3, box_columns: 3 };

    /// The most rows that a grid can have.
    pub const MAX_SIZE: usize = 25;

    /// The shape with these boxes; `None` if a side is below 2 or a box has more than
    /// [`MAX_SIZE`](Self::MAX_SIZE) cells.
    pub fn new(box_rows: usize, box_columns: usize) -> Option<Self> {
        let fits = box_rows.saturating_mul(box_columns) <= Self::MAX_SIZE;
        (fits && box_rows.min(box_columns) >= 2)
            .then_some(Self { box_rows: box_rows as u8, box_columns: box_columns as u8 })
    }

    /// The usual shape of a grid of `size` rows: boxes as near to square as can be, and no taller
    /// than wide. `None` if no boxes divide the grid, or it is too large.
    pub fn of_size(size: usize) -> Option<Self> {
        let tallest = size.min(Self::MAX_SIZE).isqrt();
        let box_rows = (2..=tallest).rev().find(|&rows| size.is_multiple_of(rows))?;
        Self::new(box_rows, size / box_rows)
    }

    /// The shape of a grid of 2 to [`MAX_SIZE`](Self::MAX_SIZE) rows whose boxes are just its rows.
    /// It is for jigsaws of sizes such as 5 and 7. Without regions, its grids are Latin squares.
    pub fn without_boxes(size: usize) -> Option<Self> {
        let fits = (2..=Self::MAX_SIZE).contains(&size);
        fits.then_some(Self { box_rows: 1, box_columns: size as u8 })
    }

    /// The usual shape of this size if there is one, or else the one without boxes.
    pub fn any_of_size(size: usize) -> Option<Self> {
        Self::of_size(size).or(Self::without_boxes(size))
    }

    pub(crate) fn has_boxes(self) -> bool {
        self.box_rows > 1
    }

    /// The rows of one box.
    pub fn box_rows(self) -> usize {
        self.box_rows.into()
    }

    /// The columns of one box.
    pub fn box_columns(self) -> usize {
        self.box_columns.into()
    }

    /// The number of rows, of columns, of boxes and of digits.
    #[inline]
    pub fn size(self) -> usize {
        usize::from(self.box_rows * self.box_columns)
    }

    /// The cell at `index`, counting row by row.
    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell { row: index / self.size(), column: index % self.size() }
    }

    /// The box that holds `cell`, counting row by row.
    pub(super) fn box_of(self, cell: Cell) -> usize {
        cell.row / self.box_rows() * self.box_rows() + cell.column / self.box_columns()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_boxes_are_near_square_and_wide() {
        for (rows, columns) in [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (5, 5)] {
            assert_eq!(Shape::of_size(rows * columns), Shape::new(rows, columns));
        }
    }

    #[test]
    fn sizes_without_boxes_have_no_shape() {
        for size in [0, 1, 3, 7, 23, 26, 36, usize::MAX] {
            assert_eq!(Shape::of_size(size), None);
        }
        assert_eq!(Shape::new(1, 9), None);
        assert_eq!(Shape::new(usize::MAX, 2), None);
    }
}
