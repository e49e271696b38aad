//! Sudoku in every layout that `dlx sudoku` reads.
//!
//! [`Reader::read`] takes a whole file. [`Entries`] streams a collection, and goes on after a damaged puzzle.
//!
//! ```
//! use dlx_puzzles::sudoku::Solver;
//! use dlx_puzzles::text::sudoku::Reader;
//!
//! let file = Reader::new().read("small.txt", "1.....2..3.....4\n".as_bytes())?;
//! let (grid, symbols) = (&file.puzzles[0].grid, file.puzzles[0].symbols());
//! let solution = Solver::new(grid.shape()).first(grid)?.unwrap();
//! assert_eq!(symbols.line(&solution), "1243342143122134");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::format::sudoku::svg::{Drawing, svg_sheet};
pub use crate::format::sudoku::{
    Doubt, Entries, Entry, Map, Puzzle, Reader, Style, SudokuFile, Symbols,
};
