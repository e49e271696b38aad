//! The command line from outside. One target, with a module for each area, links once.

mod check;
mod controls;
mod costs;
mod cover;
mod egyptian;
mod encodings;
mod generate;
mod long_runs;
mod lost_work;
#[cfg(target_os = "linux")]
mod memory;
mod pairs;
mod pairs_oracle;
mod process;
mod programs;
mod questions;
mod release;
mod side_by_side;
mod sudoku;
mod sudoku_variants;
mod support;
mod tables;
mod tile;
mod watchdog;
mod weights;
