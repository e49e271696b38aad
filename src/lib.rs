//! Puzzles as exact-cover problems, solved by the [`dlx`] engine.

pub mod pairs;
pub mod sudoku;
