//! What makes the search fast beyond Algorithm X: one technique a file.

mod adjacency;
pub(crate) mod bound;
pub(crate) mod frontier;
pub(crate) mod matching;
pub(crate) mod memo;
pub(crate) mod parts;
pub(crate) mod restarts;
