//! The text format of Knuth's DLX programs: a line of items, then an option a line.

mod audience;
mod item;
mod limits;
mod parser;
mod read;
mod write;

pub use read::Reader;
pub use write::{Costs, WhatIf, write, write_whole};
