//! Sudoku in JSON of any layout, and in NumPy's `repr`, which is nearly JSON.
//!
//! The `syntax` gives events, in which `gather` finds whatever is meant as a `grid`. Only the
//! containers that are still open are kept, so a collection of any length is streamed.

mod container;
mod gather;
mod grid;
mod syntax;

use super::detect::PATIENCE;
use super::entry::{Entry, Origin, Puzzle};
use super::hints::Hints;
use super::infer;
use super::layout::Layout;
use super::variants;
use crate::format::text::{InputError, Lines, quoted};
use container::Find;
use gather::Gatherer;
use grid::Written;
use std::sync::Arc;
use std::time::Duration;
use syntax::Syntax;

/// The puzzles that are looked at to tell the symbols, and the bytes to tell JSON from text.
const PREFIX_PUZZLES: usize = 100;
const PREFIX_BYTES: u64 = 1 << 20;

pub enum Probe {
    Json(Box<Json>),
    /// The lines, to be read again.
    Text(Box<Lines>, Option<NearMiss>),
}

/// Why a file that began like JSON is none.
pub struct NearMiss {
    pub fault: InputError,
    /// It has records. Other brackets may well be a program's lists.
    pub is_meant: bool,
}

pub struct Json {
    lines: Lines,
    syntax: Syntax,
    gatherer: Gatherer,
    hints: Hints,
    /// One for each size and way of writing that has been met.
    origins: Vec<Arc<Origin>>,
    pub bytes_read: u64,
    paused: bool,
    /// Set at the end of the input: what there is to say after the last puzzle.
    ending: Option<Option<InputError>>,
}

impl Json {
    /// Reads the first lines, to see whether they are JSON with a puzzle in it.
    pub fn probe(mut lines: Lines, hints: &Hints) -> Result<Probe, InputError> {
        lines.mark();
        let mut json = Box::new(Self {
            lines,
            syntax: Syntax::default(),
            gatherer: Gatherer::new(hints.clone()),
            hints: hints.clone(),
            origins: Vec::new(),
            bytes_read: 0,
            paused: false,
            ending: None,
        });
        while json.ending.is_none()
            && json.gatherer.found.len() < PREFIX_PUZZLES
            && json.bytes_read < PREFIX_BYTES
            && !(json.lines.pauses(PATIENCE)? && json.is_after_a_puzzle())
        {
            json.advance();
        }
        let fault = json.ending.clone().flatten();
        if let Some(stop) = fault.clone().filter(|fault| fault.interrupted) {
            return Err(stop);
        }
        let is_meant = json.gatherer.has_met_a_key;
        let has_puzzles = !json.gatherer.found.is_empty();
        if has_puzzles && (fault.is_none() || json.syntax.is_cut_short) {
            json.lines.forget_mark();
            return Ok(Probe::Json(json));
        }
        let began = is_meant || json.syntax.is_nested();
        let near_miss = fault.filter(|_| began).map(|fault| NearMiss { fault, is_meant });
        json.lines.rewind();
        Ok(Probe::Text(Box::new(json.lines), near_miss))
    }

    fn is_after_a_puzzle(&self) -> bool {
        self.syntax.is_between_values() && !self.gatherer.found.is_empty()
    }

    fn advance(&mut self) {
        let ending = match self.lines.next_line() {
            Ok(Some(line)) => {
                self.bytes_read += line.text.len() as u64 + 1;
                match self.syntax.take(line, &mut self.gatherer) {
                    Ok(()) => return,
                    Err(fault) => Some(fault),
                }
            }
            Ok(None) => self.syntax.finish().map(|cause| self.lines.error(cause)),
            Err(failure) => Some(failure),
        };
        self.ending = Some(ending);
    }

    fn entry(&mut self, find: Find) -> Result<Puzzle, InputError> {
        let file = Arc::clone(self.lines.file());
        let fault = |line, cause: String| InputError::new(Arc::clone(&file), cause).at_line(line);
        let (puzzle, solutions) = match find {
            Find::Puzzle(puzzle, solutions) => (puzzle, solutions),
            Find::Fault(line, cause) => return Err(fault(line, cause)),
        };
        let origin = self.origin(&puzzle).map_err(|cause| fault(puzzle.line, cause))?;
        let layout = &origin.layout;
        let digits = |grid: &Written| {
            let digit = |cell: &[u8]| {
                layout.symbols.digit(cell).ok_or_else(|| {
                    let (cell, symbols) =
                        (quoted(&String::from_utf8_lossy(cell)), layout.symbols.span());
                    fault(grid.line, format!("{cell} is neither a blank nor one of {symbols}"))
                })
            };
            grid.cells.iter().map(digit).collect::<Result<Vec<_>, _>>()
        };
        let grid = layout.grid(digits(&puzzle)?);
        for solution in &solutions {
            if !digits(solution).is_ok_and(|it| variants::solves(&it, &grid, layout.boxes_assumed))
            {
                return Err(fault(solution.line, variants::NO_SOLUTION.to_owned()));
            }
        }
        Ok(Puzzle { grid, line: puzzle.line, origin })
    }

    /// The symbols and boxes of `grid`, going also by the grids like it that have been found.
    fn origin(&mut self, grid: &Written) -> Result<Arc<Origin>, String> {
        let size = grid.size;
        let reads = |origin: &&Arc<Origin>| {
            let symbols = &origin.layout.symbols;
            symbols.size() == size && grid.cells.iter().all(|cell| symbols.digit(cell).is_some())
        };
        if let Some(known) = self.origins.iter().find(reads) {
            return Ok(Arc::clone(known));
        }
        let others = self.gatherer.found.iter().take(PREFIX_PUZZLES).filter_map(Find::puzzle);
        let alike = others.filter(|other| other.size == size);
        let mut cells: Vec<Vec<_>> =
            [grid].into_iter().chain(alike).map(|it| it.cells.iter().collect()).collect();
        let symbols = match &self.hints.symbols {
            Some(symbols) => symbols.clone(),
            None => {
                let family = infer::family(&cells[..1], size, grid.is_separated);
                cells.retain(|cells| cells.iter().all(|cell| family.digit(cell).is_some()));
                infer::settle(family, &cells)?
            }
        };
        let layout = Layout::of_runs(symbols, &self.hints);
        let origin = Arc::new(Origin { file: Arc::clone(self.lines.file()), layout });
        self.origins.extend(reads(&&origin).then(|| Arc::clone(&origin)));
        Ok(origin)
    }
}

impl Iterator for Json {
    type Item = Result<Entry, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(find) = self.gatherer.found.pop_front() {
                return Some(Ok(self.entry(find).map_or_else(Entry::Damaged, Entry::Puzzle)));
            }
            if let Some(ending) = &mut self.ending {
                return ending.take().map(Err);
            }
            let pauses = if self.paused { Ok(false) } else { self.lines.pauses(Duration::ZERO) };
            self.paused = pauses == Ok(true);
            match pauses {
                Ok(true) => return Some(Ok(Entry::Pause)),
                Ok(false) => self.advance(),
                Err(failure) => self.ending = Some(Some(failure)),
            }
        }
    }
}
