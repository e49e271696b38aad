//! Puzzles as exact-cover problems, solved by the [`dlx`] engine.
//!
//! | puzzle | is a | its cover problem | its answers |
//! | --- | --- | --- | --- |
//! | [`sudoku`] | [`sudoku::Grid`] | [`sudoku::Shape::cover`], with [`sudoku::Grid::givens`] | [`sudoku::Solver`] |
//! | [`pairs`] | [`pairs::Board`] | [`pairs::Board::cover`] | [`pairs::Board::deduce`] |
//! | [`tiling`] | [`tiling::Puzzle`] | [`tiling::Puzzle::cover`] | [`tiling::Puzzle::tiles`] |
//!
//! In each module a `Cell` is a place on the board, counted from 0. No model reads or writes files;
//! [`text`] does that for puzzles, and [`cover`] for cover problems. [`batch`] solves many puzzles side by side.
//!
//! # Features
//! - `cli`, on by default: the `dlx` command. Without it, the library needs no argument parser,
//!   progress bar or signal handling.

// Some private code serves the command line alone, so only that build can tell what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

pub mod batch;
mod cell;
#[cfg(feature = "cli")]
mod cli;
pub mod cover;
mod deduction;
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
mod format;
mod lock;
pub mod pairs;
pub mod sudoku;
pub mod text;
pub mod tiling;

pub use deduction::Sought;

/// The engine, whose types these models take and return.
pub use dlx;

/// The `dlx` binary's way in. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main as run_command_line, memory_is_refused};

#[cfg(doctest)]
#[doc = include_str!("../docs/modelling.md")]
struct ModellingGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
