//! Why a puzzle is refused, and why a sound one plainly has no solution.

use super::limits::{MAX_NAME, MAX_PIECE_CELLS, MAX_PIECES, MAX_PLACED_CELLS, MAX_VOLUME};
use std::fmt;

/// Why a shape, a piece or a puzzle was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// A shape has no cell.
    #[error("the shape has no cell")]
    EmptyShape,
    /// A shape is beyond [`Shape::MAX_VOLUME`](super::Shape::MAX_VOLUME).
    #[error("rows × columns × layers is over the limit of {MAX_VOLUME}")]
    ShapeTooLarge,
    /// This is not 1 to 8 ASCII letters and digits.
    #[error("`{0}` cannot name a piece: use 1 to {MAX_NAME} ASCII letters and digits")]
    BadName(String),
    /// The piece of this name is beyond [`Piece::MAX_CELLS`](super::Piece::MAX_CELLS).
    #[error("piece `{0}` is over the limit of {MAX_PIECE_CELLS} cells")]
    PieceTooLarge(String),
    /// The piece of this name has a count whose lower bound is above its upper bound.
    #[error("the count of piece `{0}` has its lower bound above its upper bound")]
    EmptyCount(String),
    /// Two pieces have this name.
    #[error("two pieces are named `{0}`")]
    RepeatedName(String),
    /// The pieces are beyond [`Puzzle::MAX_PIECES`](super::Puzzle::MAX_PIECES).
    #[error("there are over {MAX_PIECES} pieces")]
    TooManyPieces,
    /// The placements are beyond [`Puzzle::MAX_PLACED_CELLS`](super::Puzzle::MAX_PLACED_CELLS).
    #[error(
        "the pieces have too many placements on this board: over {MAX_PLACED_CELLS} cells in all"
    )]
    TooManyPlacements,
    /// No piece has this name. The number, here and below, says which call of
    /// [`Rules::place`](super::Rules::place) is at fault, from 0.
    #[error("`{0}` is placed on the board, but no piece has that name")]
    UnknownPiece(String, usize),
    /// The cells are not all on the board, or the piece of this name may not lie so.
    #[error(
        "the cells given to piece `{0}` are not its shape, in a way that it may lie on the board"
    )]
    Misplaced(String, usize),
    /// The piece of this name is placed more often than its count allows.
    #[error("piece `{0}` is placed more often than its count allows")]
    PlacedTooOften(String, usize),
    /// The piece of this name is placed on a cell that an earlier one has.
    #[error("piece `{0}` is placed on top of another")]
    Overlap(String, usize),
}

/// A reason, found without a search, why a puzzle has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The piece of this name must be used, and fits nowhere on the board.
    FitsNowhere(String),
    /// No allowed choice of pieces has as many cells as the board.
    #[non_exhaustive]
    Area {
        /// The cells of the board.
        board: u64,
        /// The cells of the pieces that must be used.
        least: u64,
        /// The cells of all the pieces that fit somewhere; `None` if one comes in any number.
        most: Option<u64>,
    },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FitsNowhere(ref name) => write!(f, "piece `{name}` fits nowhere on the board"),
            Self::Area { board, least, most } => {
                write!(f, "the board has an area of {board}, but ")?;
                match most {
                    Some(0) => write!(f, "no piece can go on it"),
                    Some(most) if most == least => write!(f, "the pieces cover {most}"),
                    Some(most) if most < board => write!(f, "the pieces cover at most {most}"),
                    _ if least > board => write!(f, "the pieces cover at least {least}"),
                    _ => write!(f, "no choice of pieces adds up to that"),
                }
            }
        }
    }
}
