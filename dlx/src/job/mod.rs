//! The jobs that a solver does, and the driver that keeps one of them going.

mod deduce;
mod driver;
mod estimate;
mod swaps;

pub(crate) use deduce::Doubt;
pub(crate) use driver::Driver;
pub use estimate::{Approximation, Estimate};
