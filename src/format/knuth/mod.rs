//! The text format of Knuth's DLX programs: a line of items, then an option a line.

mod write;

pub use write::write;
