//! The command and the library from outside. All areas are modules of one target, so it links once.

mod check;
mod controls;
mod costs;
mod cover;
mod cover_files;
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
mod rules;
mod side_by_side;
mod sudoku;
mod sudoku_variants;
mod support;
mod tables;
mod tile;
mod watchdog;
mod weights;
