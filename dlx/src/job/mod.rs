//! The jobs that a solver does, and the driver that keeps one of them going.

mod deduce;
mod difficulty;
mod driver;
mod estimate;
mod observer;
mod recorded;
mod swaps;
mod why;

pub(crate) use deduce::Doubt;
pub use difficulty::Difficulty;
pub(crate) use driver::Driver;
pub use estimate::{Approximation, Estimate, Unknown};
pub use observer::Observer;
pub use why::{Conflict, Parity, Shortage};
