//! An encoded board, and the checks that need no search.

use std::fmt;

/// What a cell of an encoded board shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// No mark: the scan reached this cell before its partner.
    Unmarked,
    /// A mark whose number is forgotten.
    Forgotten,
    /// A mark with its number, from 1.
    Number(u32),
}

/// Where a cell is. The fields count from 0; it is displayed counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.column + 1)
    }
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
    UnmarkedCount {
        /// How many there are.
        found: usize,
        /// Half of the cells.
        expected: usize,
    },
    /// A number is 0, or above the count of pairs.
    #[error("{number} at {place} is out of range")]
    OutOfRange {
        /// The number.
        number: u32,
        /// Where it is.
        place: Place,
    },
    /// Two cells have the same number.
    #[error("{number} appears twice, at {first} and at {second}")]
    Repeated {
        /// The number.
        number: u32,
        /// The earlier cell in the scan.
        first: Place,
        /// The later one.
        second: Place,
    },
    /// Number *k* has fewer than *k* unmarked cells before it in the scan.
    #[error("{number} at {place} comes before its partner in the scan")]
    BeforePartner {
        /// The number.
        number: u32,
        /// Where it is.
        place: Place,
    },
}

/// An encoded board: half of its cells are unmarked, and each number that it remembers appears
/// once, after its partner. Whether the forgotten cells can be paired too is left to the search.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    /// Row by row.
    cells: Vec<Cell>,
}

/// A marked cell, as the scan meets it.
pub(super) struct Mark {
    pub place: Place,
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
    pub fn new(size: usize, cells: impl IntoIterator<Item = Cell>) -> Result<Self, BoardError> {
        if !(2..=Self::MAX_SIZE).contains(&size) || !size.is_multiple_of(2) {
            return Err(BoardError::Size(size));
        }
        let board = Self { size, cells: cells.into_iter().take(size * size + 1).collect() };
        if board.cells.len() != size * size {
            return Err(BoardError::CellCount(size));
        }
        let found = board.cells.iter().filter(|&&cell| cell == Cell::Unmarked).count();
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
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks(self.size)
    }

    pub(super) fn pair_count(&self) -> usize {
        self.cells.len() / 2
    }

    pub(super) fn cell_mut(&mut self, place: Place) -> &mut Cell {
        assert!(place.row.max(place.column) < self.size, "{place} is off the board");
        &mut self.cells[place.row * self.size + place.column]
    }

    /// The marked cells, in the order of the scan.
    pub(super) fn marks(&self) -> impl Iterator<Item = Mark> {
        let mut unmarked = 0;
        (0..self.cells.len()).filter_map(move |step| {
            let place = Place { row: step % self.size, column: step / self.size };
            let number = match self.cells[place.row * self.size + place.column] {
                Cell::Unmarked => {
                    unmarked += 1;
                    return None;
                }
                Cell::Forgotten => None,
                Cell::Number(number) => Some(number),
            };
            Some(Mark { place, number, highest: unmarked })
        })
    }

    pub(super) fn check_numbers(&self) -> Result<(), BoardError> {
        let mut places = vec![None; self.pair_count()];
        let mut too_early = None;
        for Mark { place, number, highest } in self.marks() {
            let Some(number) = number else { continue };
            let slot = number.checked_sub(1).and_then(|index| places.get_mut(index as usize));
            let slot = slot.ok_or(BoardError::OutOfRange { number, place })?;
            if let Some(first) = slot.replace(place) {
                return Err(BoardError::Repeated { number, first, second: place });
            }
            if number > highest {
                too_early.get_or_insert(BoardError::BeforePartner { number, place });
            }
        }
        too_early.map_or(Ok(()), Err)
    }
}
