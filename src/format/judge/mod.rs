//! The files of the two judge problems.

mod integers;

pub use integers::{Integer, Integers};
