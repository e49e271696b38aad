//! Puzzles as exact-cover problems, solved by the [`dlx`] engine.

pub mod pairs;
pub mod sudoku;
pub mod tiling;

#[cfg(doctest)]
#[doc = include_str!("../docs/modelling.md")]
struct ModellingGuide;
