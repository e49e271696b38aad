//! Sudoku of any box shape, up to 25×25, plain or with further [`Rules`].
//!
//! ```
//! use dlx_puzzles::sudoku::{Grid, Shape, Solver, Verdict};
//!
//! let shape = Shape::of_size(4).unwrap();
//! let puzzle = Grid::new(shape, [1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4])?;
//! let Verdict::Unique(solution) = Solver::new(shape).unique(&puzzle)? else { panic!() };
//! assert_eq!(solution.rows().next().unwrap(), [1, 2, 4, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cages;
mod cover;
mod generator;
mod grid;
mod question;
mod repair;
mod rules;
mod shape;
mod solver;
mod sums;
#[cfg(test)]
mod tests;

pub use crate::cell::Cell;
pub use generator::{GenerateError, Generated, Generator, Symmetry};
pub use grid::{Clash, Grid, GridError};
pub use question::{Answer, Question};
pub use repair::{Change, Repair};
pub use rules::{RuleError, Rules};
pub use shape::Shape;
pub use solver::{Solver, Unanswered, Verdict};
