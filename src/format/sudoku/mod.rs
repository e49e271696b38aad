//! Sudoku collections, in the layouts in which people have them.
//!
//! `detect` decides the `layout` from the first lines, by scoring all their `readings`. Then
//! `by_line` or `by_row` takes one line at a time, and asks `prose` about those it cannot read.

mod answer;
mod ascii;
mod blocks;
mod by_line;
mod by_row;
mod detect;
mod infer;
mod layout;
mod prose;
mod readings;
mod split;
mod symbols;
mod tally;
#[cfg(test)]
mod tests;
mod write;

pub use answer::{Answer, Style};
pub use symbols::Symbols;

use super::text::{InputError, Lines};
use by_line::ByLine;
use by_row::ByRow;
use dlx_puzzles::sudoku::{Grid, Shape};
use layout::{Cut, Layout, Unit};
use std::fmt::Display;
use std::sync::Arc;
use tally::{Found, Tally};

const LINE_LIMIT: usize = 1 << 20;

/// What the user has said about the input. The three must agree on the size.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub size: Option<usize>,
    pub boxes: Option<Shape>,
    pub symbols: Option<Symbols>,
}

impl Hints {
    /// The size according to each hint that was given.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + use<> {
        let symbols = self.symbols.as_ref().map(Symbols::size);
        [self.size, self.boxes.map(Shape::size), symbols].into_iter().flatten()
    }

    fn size(&self) -> Option<usize> {
        self.sizes().next()
    }
}

#[derive(Debug)]
pub enum Entry {
    Puzzle(Puzzle),
    /// Something that was meant to be a puzzle. It takes a puzzle's place in the output.
    Damaged(InputError),
    Warning(InputError),
}

#[derive(Debug)]
pub struct Puzzle {
    pub grid: Grid,
    line: u64,
    origin: Arc<Origin>,
}

#[derive(Debug)]
struct Origin {
    file: Arc<str>,
    layout: Layout,
}

impl Puzzle {
    pub fn symbols(&self) -> &Symbols {
        &self.origin.layout.symbols
    }

    /// Whether the boxes could also lie the other way.
    pub fn boxes_assumed(&self) -> bool {
        self.origin.layout.boxes_assumed
    }

    /// A message about this puzzle, with its file and line.
    pub fn remark(&self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(&self.origin.file), cause).at_line(self.line)
    }
}

/// The entries of one file, in order. An error means that it can be read no further.
pub struct Reader {
    lines: Lines,
    origin: Arc<Origin>,
    by_line: ByLine,
    by_row: ByRow,
    tally: Tally,
    scratch: Vec<u8>,
    bytes_read: u64,
    /// Set at the end of the input: what there is to say after the last puzzle.
    ending: Option<Option<Result<Entry, InputError>>>,
}

impl Reader {
    /// Decides the layout. It fails if there is no puzzle, or if two readings fit.
    pub fn new(mut lines: Lines, hints: &Hints) -> Result<Self, InputError> {
        lines.set_line_limit(LINE_LIMIT);
        let layout = detect::layout(&mut lines, hints)?;
        let file = Arc::clone(lines.file());
        Ok(Self {
            lines,
            tally: Tally::new(Arc::clone(&file)),
            origin: Arc::new(Origin { file, layout }),
            by_line: ByLine::default(),
            by_row: ByRow::default(),
            scratch: Vec::new(),
            bytes_read: 0,
            ending: None,
        })
    }

    /// About how far into the file it is.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    #[inline]
    fn advance(&mut self) {
        let Self { lines, origin, by_line, by_row, tally, scratch, bytes_read, ending } = self;
        let layout = &origin.layout;
        let failure = match lines.next_line() {
            Ok(Some(line)) => {
                *bytes_read += line.text.len() as u64 + 1;
                let text = ascii::simplify(line.text, scratch);
                return match (layout.unit, layout.cut) {
                    (Unit::Row, Cut::Separated(at)) => {
                        by_row.take(&line, text, (layout, at), tally)
                    }
                    _ => by_line.take(&line, text, layout, tally),
                };
            }
            Ok(None) => None,
            Err(failure) => Some(failure),
        };
        if failure.as_ref().is_none_or(|failure| !failure.interrupted) {
            by_row.finish(layout, tally);
        }
        *ending = Some(match failure {
            Some(failure) => Some(Err(failure)),
            None if tally.puzzles == 0 => Some(Err(lines.error("no Sudoku found"))),
            None => tally.check_count(layout.shape.size()).map(Entry::Warning).map(Ok),
        });
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match (self.tally.ready.pop_front(), &mut self.ending) {
                (Some(Found::Puzzle(line, grid)), _) => {
                    let origin = Arc::clone(&self.origin);
                    return Some(Ok(Entry::Puzzle(Puzzle { grid, line, origin })));
                }
                (Some(Found::Damaged(error)), _) => return Some(Ok(Entry::Damaged(error))),
                (None, Some(ending)) => return ending.take(),
                (None, None) => self.advance(),
            }
        }
    }
}
