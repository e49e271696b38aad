//! Sudoku of any box shape up to 25×25.

mod grid;
mod shape;

pub use grid::{Clash, Grid, GridError};
pub use shape::{Cell, Shape};
