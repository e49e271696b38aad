//! Cells, and the sets of them that boards and pieces are.

use super::{PuzzleError, limits};

/// A square of a flat shape, or a cube of a solid one. Each coordinate counts from 0.
///
/// Rows run down the page and columns to the right. Layer 0 lies on the table, and the others are
/// stacked on it. Cells are ordered as they are read: by layer, then row, then column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The layer; 0 throughout a flat shape.
    pub layer: usize,
    /// The row.
    pub row: usize,
    /// The column.
    pub column: usize,
}

impl Cell {
    /// The cell at these coordinates.
    pub fn new(row: usize, column: usize, layer: usize) -> Self {
        Self { layer, row, column }
    }

    pub(super) fn axes(self) -> [usize; 3] {
        [self.row, self.column, self.layer]
    }

    pub(super) fn from_axes([row, column, layer]: [usize; 3]) -> Self {
        Self { layer, row, column }
    }
}

/// A set of cells, not empty. It may have holes, and need not be connected.
///
/// ```
/// use dlx_puzzles::tiling::{Cell, Shape};
///
/// let square = Shape::cuboid(3, 3, 1)?;
/// let ring = Shape::new(square.cells().iter().copied().filter(|&c| c != Cell::new(1, 1, 0)))?;
/// assert_eq!((ring.cells().len(), ring.rows(), ring.layers()), (8, 3, 1));
/// # Ok::<(), dlx_puzzles::tiling::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// Rising, with none twice.
    cells: Vec<Cell>,
    /// One more than the highest row, column and layer.
    extent: [usize; 3],
}

impl Shape {
    /// The most that a shape's rows × columns × layers may be.
    pub const MAX_VOLUME: usize = limits::MAX_VOLUME;

    /// The shape of these cells, in any order. A repeated cell counts once.
    ///
    /// # Errors
    /// [`PuzzleError::EmptyShape`] or [`PuzzleError::ShapeTooLarge`].
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Result<Self, PuzzleError> {
        let shape = Self::unchecked(cells.into_iter().collect());
        check_extent(shape.extent).map(|()| shape)
    }

    /// A full box; with one layer, a rectangle.
    ///
    /// # Errors
    /// [`PuzzleError::EmptyShape`] or [`PuzzleError::ShapeTooLarge`].
    pub fn cuboid(rows: usize, columns: usize, layers: usize) -> Result<Self, PuzzleError> {
        let extent = [rows, columns, layers];
        check_extent(extent)?;
        Self::new(cells_within(extent))
    }

    /// The cells, in rising order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// One more than the highest row.
    pub fn rows(&self) -> usize {
        self.extent[0]
    }

    /// One more than the highest column.
    pub fn columns(&self) -> usize {
        self.extent[1]
    }

    /// One more than the highest layer.
    pub fn layers(&self) -> usize {
        self.extent[2]
    }

    pub(super) fn extent(&self) -> [usize; 3] {
        self.extent
    }

    /// Where `cell` is in [`Self::cells`].
    pub(super) fn position(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    /// For cells that are known to be within the limits, such as those of a turned shape.
    pub(super) fn unchecked(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        cells.dedup();
        let extent = [0, 1, 2].map(|axis| {
            cells.iter().map(|cell| cell.axes()[axis].saturating_add(1)).max().unwrap_or(0)
        });
        Self { cells, extent }
    }

    /// The shape slid up against row, column and layer 0. The cells keep their positions.
    pub(super) fn cornered(&self) -> Self {
        let gap = [0, 1, 2]
            .map(|axis| self.cells.iter().map(|cell| cell.axes()[axis]).min().unwrap_or(0));
        let slide = |cell: &Cell| Cell::from_axes([0, 1, 2].map(|a| cell.axes()[a] - gap[a]));
        Self::unchecked(self.cells.iter().map(slide).collect())
    }
}

/// The cells of a full box, in rising order.
pub(super) fn cells_within([rows, columns, layers]: [usize; 3]) -> impl Iterator<Item = Cell> {
    (0..rows * columns * layers)
        .map(move |at| Cell::new(at / columns % rows, at % columns, at / columns / rows))
}

fn check_extent(extent: [usize; 3]) -> Result<(), PuzzleError> {
    match extent.into_iter().fold(1, usize::saturating_mul) {
        0 => Err(PuzzleError::EmptyShape),
        1..=Shape::MAX_VOLUME => Ok(()),
        _ => Err(PuzzleError::ShapeTooLarge),
    }
}
