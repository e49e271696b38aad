//! The command line from outside. One target, with a module for each area, links once.

mod cover;
mod long_runs;
mod process;
mod support;
mod tile;
