//! The native half of the Python package: `dlx_engine._native`.
//!
//! It speaks in positions and tuples, and is private to the Python half in dlx_engine/, which has
//! the classes, checks and docstrings that users see. dlx_engine/_native.pyi lists what is here.

mod best;
mod build;
mod costs;
mod cover;
mod deadline;
mod distinct;
mod exit;
mod files;
mod frames;
mod grid;
mod listing;
mod pairs;
mod questions;
mod rules;
mod source;
mod spelling;
mod sudoku;
mod tiling;
mod watch;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The `ValueError` for bad input.
fn refused(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        build::build,
        cover::Cover,
        distinct::DistinctPackings,
        exit::prepare_for_exit,
        files::read_cover,
        frames::{cell_name, read_frame},
        grid::{Grid, read_grids},
        pairs::deduce_pairs,
        questions::{Objective, Solutions, count, count_by_option, deduce, estimate, sample, why},
        rules::{plain_number, read_rules},
        sudoku::{GridSolutions, count_grid, generate_grids, rate_grid, repair_grid, solve_grids},
        tiling::{Packings, Puzzle},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
