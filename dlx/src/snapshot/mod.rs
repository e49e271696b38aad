//! Turning a paused search into subproblems, for checkpoints and for other threads.

mod backlog;
mod remainder;

pub(crate) use backlog::{Backlog, Piece, Product};
pub(crate) use remainder::Paused;
