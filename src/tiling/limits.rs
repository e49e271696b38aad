//! The limits of a puzzle, for the checks and for their messages.

pub(super) const MAX_VOLUME: usize = 100_000;
pub(super) const MAX_PIECE_CELLS: usize = 1000;
pub(super) const MAX_NAME: usize = 8;
pub(super) const MAX_PIECES: usize = 1000;
pub(super) const MAX_PLACED_CELLS: usize = 20_000_000;
