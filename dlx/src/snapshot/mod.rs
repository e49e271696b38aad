//! Turning a paused search into subproblems, for checkpoints and for other threads.

mod backlog;
mod remainder;

#[cfg(feature = "serde")]
pub(crate) use backlog::Product;
pub(crate) use backlog::{Backlog, Lineage, Piece};
pub(crate) use remainder::Paused;
