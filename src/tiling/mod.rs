//! Packing polyominoes and polycubes into a board.
//!
//! Each cell of the board is an item, each kind of piece is an item that is covered as many times
//! as the piece is used, and each way to put a piece on the board is an option. [`Rules`] allow gaps,
//! and place pieces in advance.
//!
//! ```
//! use dlx_puzzles::tiling::{Piece, Puzzle, Shape};
//!
//! let domino = Piece::new("D", Shape::cuboid(1, 2, 1)?)?.any_number();
//! let puzzle = Puzzle::new(Shape::cuboid(4, 4, 1)?, [domino])?;
//! let problem = puzzle.cover();
//!
//! let first = problem.solutions().next().unwrap();
//! assert_eq!(puzzle.tiles(&first).len(), 8);
//! assert_eq!(problem.count(), 36u32.into());
//! assert_eq!(puzzle.count_distinct(&mut problem.solver())?.finished(), Some(9u32.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod by_cell;
mod cover;
mod distinct;
mod error;
mod gaps;
mod limits;
mod motion;
mod piece;
mod placements;
mod puzzle;
mod rules;
mod sets;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;

pub use error::{Obstacle, PuzzleError};
pub use piece::Piece;
pub use placements::Placement;
pub use puzzle::{Puzzle, Tile};
pub use rules::Rules;
pub use shape::{Cell, Shape};
