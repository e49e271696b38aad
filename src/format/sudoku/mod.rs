//! Sudoku collections, in the layouts in which people have them.
//!
//! A file is `json` or `plain` text. For the latter, `detect` decides the `layout` from the first
//! lines, by scoring all their `readings`. Then `by_line` or `by_row` takes one line at a time,
//! and asks `prose` about those it cannot read. A variant's `rules` are taken out of the
//! lines before any of that, and the `tally` adds them to their puzzles.

mod answer;
mod ascii;
mod blocks;
mod by_line;
mod by_row;
mod detect;
mod entry;
mod hints;
mod infer;
mod json;
mod layout;
mod plain;
mod prose;
mod readings;
mod rules;
mod split;
mod strays;
pub mod svg;
mod symbols;
mod tally;
#[cfg(test)]
mod tests;
mod variants;
mod write;

pub use answer::{Answer, NewPuzzle, Style};
pub use entry::{Entry, Puzzle};
pub use hints::Hints;
pub use rules::Map;
pub use symbols::Symbols;
pub use write::write_puzzle;

use super::text::{InputError, Lines};
use json::{Json, Probe};
use plain::Plain;

/// The entries of one file, in order. An error takes no puzzle's place.
pub enum Reader {
    Plain(Box<Plain>),
    Json(Box<Json>),
}

impl Reader {
    /// Decides the layout. It fails if there is no puzzle, or if two readings fit.
    pub fn new(lines: Lines, hints: &Hints) -> Result<Self, InputError> {
        Ok(match Json::probe(lines, hints)? {
            Probe::Json(json) => Self::Json(json),
            Probe::Text(lines, near_miss) => {
                Self::Plain(Box::new(Plain::new(*lines, hints, near_miss)?))
            }
        })
    }

    /// About how far into the file it is.
    pub fn bytes_read(&self) -> u64 {
        match self {
            Self::Plain(plain) => plain.bytes_read,
            Self::Json(json) => json.bytes_read,
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Plain(plain) => plain.next(),
            Self::Json(json) => json.next(),
        }
    }
}
