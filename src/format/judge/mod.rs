//! The files of the two judge problems.

pub mod egyptian;
mod integers;
pub mod pairs;
pub mod submission;
mod words;

pub use integers::{Integer, Integers};
