//! Find the Pairs: which forgotten numbers of an encoded board can be deduced.
//!
//! The cells of a square board are paired. One scan goes down each column in turn; at each cell
//! that has no mark yet, it marks that cell's partner with the next number, from 1. So number *k*
//! lies on the partner of the *k*-th unmarked cell, later in the scan. Some numbers are then
//! forgotten.
//!
//! ```
//! use dlx_puzzles::pairs::Board;
//! use dlx_puzzles::pairs::Content::{Forgotten, Number, Unmarked};
//!
//! let board = Board::new(2, [Unmarked, Unmarked, Forgotten, Forgotten])?;
//! let deduced = board.deduce().expect("a pairing fits");
//! assert!(deduced.rows().eq([[Unmarked, Unmarked], [Number(1), Number(2)]]));
//! # Ok::<(), dlx_puzzles::pairs::BoardError>(())
//! ```

mod board;
mod cover;

pub use crate::cell::Cell;
pub use board::{Board, BoardError, Content};
pub use cover::Pairing;
