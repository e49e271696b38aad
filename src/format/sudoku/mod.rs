//! Sudoku collections, in the layouts in which people have them.
//!
//! A file is `json` if it starts as that does, and else `text`. Either makes a `draft` of each
//! puzzle: its grid as `written`, and all that was said about it. What is not used must be harmless
//! by its `words` or its `keys`, or it spoils the puzzle. The `collector` hands the puzzles out.
//! A pause in a pipe decides nothing about a line. It only ends the wait for further rules.

mod answer;
mod ascii;
mod cages;
mod collector;
mod draft;
mod entry;
mod file;
mod json;
mod keys;
mod map;
mod marks;
mod reader;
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

pub use answer::Style;
pub use entry::{Doubt, Entry, Puzzle};
pub use file::SudokuFile;
pub use json::node::Node;
pub use map::Map;
pub use reader::Reader;
pub use symbols::Symbols;

use super::text::{InputError, Lines};
use collector::Collector;
use draft::{Finisher, NamedVariant, PuzzleDraft, RuleKind, StatedRule};
use keys::Role;
use std::time::Duration;
use written::{Spelling, Written};

/// The entries of one file, in order. An error takes no puzzle's place.
pub struct Entries {
    lines: Lines,
    syntax: Syntax,
    collector: Collector,
    bytes_read: u64,
    is_done: bool,
    /// Entries have been handed out since the last pause.
    has_news: bool,
}

enum Syntax {
    Text(text::Text),
    Json(json::Json),
}

impl Entries {
    /// Reads up to the first puzzle. The lines keep the encoding that they were given.
    ///
    /// # Errors
    /// If there is no puzzle, or if two readings fit.
    pub fn new(mut lines: Lines, settings: &Reader) -> Result<Self, InputError> {
        let syntax = if json::is_json(&mut lines)? {
            Syntax::Json(json::Json::default())
        } else {
            lines.set_line_limit(text::LINE_LIMIT);
            Syntax::Text(text::Text::new(settings))
        };
        let collector = Collector::new(Finisher::new(lines.file(), settings));
        let mut reader =
            Self { lines, syntax, collector, bytes_read: 0, is_done: false, has_news: false };
        reader.fill();
        match reader.collector.ready.front() {
            Some(Err(refusal)) => Err(refusal.clone()),
            _ => Ok(reader),
        }
    }

    /// About how far into the file it is.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    #[inline]
    fn fill(&mut self) {
        while self.collector.ready.is_empty() && !self.is_done {
            match self.read() {
                Ok(Some(bytes)) => self.bytes_read += bytes as u64,
                ending => self.finish(ending.err()),
            }
        }
    }

    /// Takes a line, a JSON value or a pause, and gives its length; `None` at the end.
    #[inline]
    fn read(&mut self) -> Result<Option<usize>, InputError> {
        if self.lines.pauses(Duration::ZERO)? && self.pause()? {
            return Ok(Some(0));
        }
        match &mut self.syntax {
            Syntax::Text(text) => text.read(&mut self.lines, &mut self.collector),
            Syntax::Json(json) => json.read(&mut self.lines, &mut self.collector),
        }
    }

    /// Hands out what a writer may be waiting for. Says whether there was anything.
    #[cold]
    fn pause(&mut self) -> Result<bool, InputError> {
        let patience = match &mut self.syntax {
            Syntax::Text(text) => text.pause(&mut self.collector)?,
            Syntax::Json(_) => None,
        };
        // The earlier answers go out before any wait.
        let has_news = self.has_news || !self.collector.ready.is_empty();
        match patience {
            Some(time) if time.is_zero() || !has_news && self.lines.pauses(time)? => {
                self.collector.stop_waiting();
            }
            _ if !has_news => return Ok(false),
            _ => {}
        }
        self.collector.ready.push_back(Ok(Entry::Pause));
        Ok(true)
    }

    #[cold]
    fn finish(&mut self, failure: Option<InputError>) {
        self.is_done = true;
        let last_word = match &mut self.syntax {
            _ if failure.as_ref().is_some_and(|failure| failure.interrupted) => None,
            Syntax::Text(text) => text.finish(&self.lines, &mut self.collector).transpose(),
            Syntax::Json(_) => None,
        };
        self.collector.ready.extend(failure.map(Err).or(last_word));
    }
}

impl Iterator for Entries {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.fill();
        let item = self.collector.ready.pop_front();
        self.has_news = !matches!(item, Some(Ok(Entry::Pause)));
        item
    }
}
