//! An encoded board, and the checks that need no search.

use super::Cell;

/// What a cell of an encoded board shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// No mark: the scan reached this cell before its partner.
    Unmarked,
    /// A mark whose number is forgotten.
    Forgotten,
    /// A mark with its number, from 1.
    Number(u32),
}

/// Why no encoding gives these cells.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// This size is odd, 0, or above [`Board::MAX_SIZE`].
    #[error("the size must be an even number from 2 to {max}, not {0}", max = Board::MAX_SIZE)]
    Size(usize),
    /// The cells do not fill a square of this size exactly.
    #[error("a board of size {0} has {cells} cells", cells = .0 * .0)]
    CellCount(usize),
    /// The unmarked cells are not half of the board.
    #[error("{expected} cells must be unmarked, not {found}")]
    #[non_exhaustive]
    UnmarkedCount {
        /// How many there are.
        found: usize,
        /// Half of the cells.
        expected: usize,
    },
    /// A number is 0, or above the count of pairs.
    #[error("{number} at {cell} is out of range")]
    #[non_exhaustive]
    OutOfRange {
        /// The number.
        number: u32,
        /// Where it is.
        cell: Cell,
    },
    /// Two cells have the same number.
    #[error("{number} appears twice, at {first} and at {second}")]
    #[non_exhaustive]
    Repeated {
        /// The number.
        number: u32,
        /// The earlier cell in the scan.
        first: Cell,
        /// The later one.
        second: Cell,
    },
    /// Number *k* has fewer than *k* unmarked cells before it in the scan.
    #[error("{number} at {cell} comes before its partner in the scan")]
    #[non_exhaustive]
    BeforePartner {
        /// The number.
        number: u32,
        /// Where it is.
        cell: Cell,
    },
}

/// An encoded board: half of its cells are unmarked, and each number that it remembers appears
/// once, after its partner. Whether the forgotten cells can be paired too is left to the search.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    /// Row by row.
    cells: Vec<Content>,
}

/// A marked cell, as the scan meets it.
pub(super) struct MarkedCell {
    pub cell: Cell,
    pub number: Option<u32>,
    /// The unmarked cells before it, which is the highest number that it can have.
    pub highest: u32,
}

impl Board {
    /// The most rows that a board may have.
    pub const MAX_SIZE: usize = 64;

    /// A board of `size` rows and columns, from its cells row by row.
    ///
    /// # Errors
    /// The first [`BoardError`] that applies.
    pub fn new(size: usize, cells: impl IntoIterator<Item = Content>) -> Result<Self, BoardError> {
        if !(2..=Self::MAX_SIZE).contains(&size) || !size.is_multiple_of(2) {
            return Err(BoardError::Size(size));
        }
        let board = Self { size, cells: cells.into_iter().take(size * size + 1).collect() };
        if board.cells.len() != size * size {
            return Err(BoardError::CellCount(size));
        }
        let found = board.cells.iter().filter(|&&content| content == Content::Unmarked).count();
        if found != board.pair_count() {
            return Err(BoardError::UnmarkedCount { found, expected: board.pair_count() });
        }
        board.check_numbers()?;
        Ok(board)
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Content]> {
        self.cells.chunks(self.size)
    }

    pub(super) fn pair_count(&self) -> usize {
        self.cells.len() / 2
    }

    pub(super) fn content_mut(&mut self, cell: Cell) -> &mut Content {
        assert!(cell.row.max(cell.column) < self.size, "{cell} is off the board");
        &mut self.cells[cell.row * self.size + cell.column]
    }

    /// The marked cells, in the order of the scan.
    pub(super) fn marks(&self) -> impl Iterator<Item = MarkedCell> {
        let mut unmarked = 0;
        (0..self.cells.len()).filter_map(move |step| {
            let cell = Cell { row: step % self.size, column: step / self.size };
            let number = match self.cells[cell.row * self.size + cell.column] {
                Content::Unmarked => {
                    unmarked += 1;
                    return None;
                }
                Content::Forgotten => None,
                Content::Number(number) => Some(number),
            };
            Some(MarkedCell { cell, number, highest: unmarked })
        })
    }

    pub(super) fn check_numbers(&self) -> Result<(), BoardError> {
        let mut seen_at = vec![None; self.pair_count()];
        let mut too_early = None;
        for MarkedCell { cell, number, highest } in self.marks() {
            let Some(number) = number else { continue };
            let slot = number.checked_sub(1).and_then(|index| seen_at.get_mut(index as usize));
            let slot = slot.ok_or(BoardError::OutOfRange { number, cell })?;
            if let Some(first) = slot.replace(cell) {
                return Err(BoardError::Repeated { number, first, second: cell });
            }
            if number > highest {
                too_early.get_or_insert(BoardError::BeforePartner { number, cell });
            }
        }
        too_early.map_or(Ok(()), Err)
    }
}
