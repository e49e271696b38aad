//! The text format of Knuth's DLX programs: a line of items, then an option a line.

mod audience;
mod item;
mod limits;
mod parser;
mod slashes;
mod write;

pub use parser::{options_in, read};
pub use write::{WrittenCosts, write, write_whole};
