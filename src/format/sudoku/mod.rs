//! Sudoku collections, in the layouts in which people have them.
//!
//! A file is `json` if it starts as that does, and else `text`. Either makes a `draft` of each
//! puzzle: its grid as `written`, and all that was said about it. What is not used must be harmless
//! by its `words` or its `keys`, or it spoils the puzzle.

mod answer;
mod ascii;
mod cages;
mod draft;
mod entry;
mod hints;
mod json;
mod keys;
mod map;
mod marks;
mod split;
pub mod svg;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod token;
mod words;
mod write;
mod written;

pub use answer::{Answer, NewPuzzle, Style};
pub use entry::{Entry, Puzzle};
pub use hints::Hints;
pub use map::Map;
pub use symbols::Symbols;
pub use write::write_puzzle;

use super::text::{InputError, Lines};
use json::Json;
use text::Text;

/// The entries of one file, in order. An error takes no puzzle's place.
pub enum Reader {
    Text(Box<Text>),
    Json(Box<Json>),
}

impl Reader {
    /// Decides the layout. It fails if there is no puzzle, or if two readings fit.
    pub fn new(mut lines: Lines, hints: &Hints) -> Result<Self, InputError> {
        Ok(match json::is_json(&mut lines)? {
            true => Self::Json(Box::new(Json::new(lines, hints)?)),
            false => Self::Text(Box::new(Text::new(lines, hints)?)),
        })
    }

    /// About how far into the file it is.
    pub fn bytes_read(&self) -> u64 {
        match self {
            Self::Text(text) => text.bytes_read,
            Self::Json(json) => json.bytes_read,
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Text(text) => text.next(),
            Self::Json(json) => json.next(),
        }
    }
}
