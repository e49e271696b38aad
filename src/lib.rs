//! Puzzles as exact-cover problems, solved by the [`dlx`] engine.
//!
//! | puzzle | is a | its cover problem | its answers |
//! | --- | --- | --- | --- |
//! | [`sudoku`] | [`sudoku::Grid`] | [`sudoku::Shape::cover`], with [`sudoku::Grid::givens`] | [`sudoku::Solver`] |
//! | [`pairs`] | [`pairs::Board`] | [`pairs::Board::cover`] | [`pairs::Board::deduce`] |
//! | [`tiling`] | [`tiling::Puzzle`] | [`tiling::Puzzle::cover`] | [`tiling::Puzzle::tiles`] |
//!
//! In each of these a `Cell` is a place on the board, counted from 0. No model reads or writes files.
//! The other modules do that, and the `dlx` command, the Python package and the web page use nothing else.
//!
//! | module | its job |
//! | --- | --- |
//! | [`cover`] | reading and writing cover files, tables, rules files and 0/1 programs |
//! | [`cost`] | decimal costs and penalties |
//! | [`answer`] | solutions, counts and conflicts in a cover file's own terms |
//! | [`stored`] | checkpoints, and the records of shards |
//! | [`text`] | lines and faults; Sudoku and tiling files, and their pictures |
//! | [`judge`] | the files of the two judge problems |
//! | [`batch`] | many puzzles side by side |
//!
//! # Features
//! All are on by default.
//! - `cli`: the `dlx` command, with its argument parser, progress bar and signal handling. It turns on `flags` and `parallel`.
//! - `flags`: the module of that name, with the command's flags for reading a problem.
//! - `parallel`: threads, in the engine and in [`batch`]. Without it the library starts no thread.
//! - `workbooks`: reading xlsx and ods, and writing xlsx. Without it a workbook is refused.

pub mod answer;
pub mod batch;
mod cell;
pub mod cost;
pub mod cover;
mod deduction;
#[cfg(feature = "flags")]
pub mod flags;
mod format;
pub mod judge;
pub mod pairs;
pub mod stored;
pub mod sudoku;
pub mod text;
pub mod tiling;

pub use deduction::Sought;

/// The engine, whose types these models take and return.
pub use dlx;

#[cfg(doctest)]
#[doc = include_str!("../docs/modelling.md")]
struct ModellingGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
