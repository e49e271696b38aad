//! Holding a run to the memory that the process really has left, whatever its methods expect to use.

use std::sync::Arc;

/// Tells how many more bytes the process may take.
pub(crate) type Gauge = Arc<dyn Fn() -> usize + Send + Sync>;

/// What must be given up, in rising order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pressure {
    None,
    /// The memo stops growing.
    High,
    /// A method is dismissed too.
    Critical,
}

impl Pressure {
    /// From the bytes that are free now, and those that were free when the search began.
    pub fn of(free: usize, free_at_first: usize) -> Self {
        if free < free_at_first / 16 {
            Self::Critical
        } else if free < free_at_first / 8 {
            Self::High
        } else {
            Self::None
        }
    }
}
