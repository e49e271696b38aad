//! The files of the two judge problems.

pub mod egyptian;
mod integers;

pub use integers::{Integer, Integers};
