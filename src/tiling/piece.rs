//! Pieces: their shape, how many there are and how they may move.

use super::motion::Motion;
use super::{PuzzleError, Shape, limits};
use std::ops::RangeInclusive;

/// A named shape, with how often it is used and how it may be moved.
///
/// A new piece is used exactly once, and may be rotated in any way that a solid thing can. So a
/// flat piece may be flipped into its mirror image, and a solid one may not.
///
/// ```
/// use dlx_puzzles::tiling::{Cell, Piece, Shape};
///
/// let cells = [(0, 1), (0, 2), (1, 0), (1, 1)].map(|(row, column)| Cell::new(row, column, 0));
/// let skew = Piece::new("S", Shape::new(cells)?)?.times(0..=3).without_flipping();
/// assert_eq!(skew.name(), "S");
/// # Ok::<(), dlx_puzzles::tiling::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    shape: Shape,
    pub(super) times: RangeInclusive<u32>,
    flips: bool,
    turns: bool,
}

impl Piece {
    /// The most cells that a piece may have.
    pub const MAX_CELLS: usize = limits::MAX_PIECE_CELLS;

    /// A piece whose name is 1 to 8 ASCII letters and digits.
    ///
    /// # Errors
    /// [`PuzzleError::BadName`] or [`PuzzleError::PieceTooLarge`].
    pub fn new(name: impl Into<String>, shape: Shape) -> Result<Self, PuzzleError> {
        let name = name.into();
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_plain || !(1..=limits::MAX_NAME).contains(&name.len()) {
            return Err(PuzzleError::BadName(name));
        }
        if shape.cells().len() > Self::MAX_CELLS {
            return Err(PuzzleError::PieceTooLarge(name));
        }
        Ok(Self { name, shape, times: 1..=1, flips: true, turns: true })
    }

    /// Uses the piece a number of times in `times`. An end of `u32::MAX` means no upper bound.
    #[must_use]
    pub fn times(self, times: RangeInclusive<u32>) -> Self {
        Self { times, ..self }
    }

    /// Uses the piece any number of times, or not at all.
    #[must_use]
    pub fn any_number(self) -> Self {
        self.times(0..=u32::MAX)
    }

    /// Keeps the same side up. That leaves the quarter turns on the table.
    #[must_use]
    pub fn without_flipping(self) -> Self {
        Self { flips: false, ..self }
    }

    /// Bars turning. That leaves the flip from left to right, like the page of a book.
    #[must_use]
    pub fn without_turning(self) -> Self {
        Self { turns: false, ..self }
    }

    /// The piece's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The piece's shape, as it was given.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Each different way that the piece may lie, in the corner, in rising order.
    pub(super) fn orientations(&self) -> Vec<Shape> {
        let shape = self.shape.cornered();
        let allowed = Motion::all().filter(|&motion| self.allows(motion));
        let mut orientations: Vec<_> = allowed.map(|motion| motion.shape(&shape)).collect();
        orientations.sort_unstable();
        orientations.dedup();
        orientations
    }

    fn allows(&self, motion: Motion) -> bool {
        motion.is_rotation()
            && (self.flips || motion.keeps_same_side_up())
            && (self.turns || [Motion::IDENTITY, Motion::FLIP].contains(&motion))
    }
}
