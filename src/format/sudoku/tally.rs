//! What has been found in a file, and whether that agrees with a count at its top.

use super::entry::{Entry, Origin, Puzzle};
use crate::format::text::InputError;
use crate::sudoku::Grid;
use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

pub enum Found {
    /// A grid, and the line on which it starts.
    Puzzle(u64, Grid),
    Damaged(InputError),
}

pub struct Tally {
    origin: Arc<Origin>,
    /// Found, and not yet handed out.
    ready: VecDeque<Result<Entry, InputError>>,
    /// All that were ever found, damaged ones included.
    pub puzzles: u64,
    declared: Option<u64>,
    /// The file's further rules stand above their puzzles, and not below them.
    rules_come_first: bool,
    /// The first such rule of the next puzzle.
    rule: Option<InputError>,
    /// The number of the last puzzle that was refused for a rule below it.
    refused: u64,
}

impl Tally {
    pub fn new(origin: Arc<Origin>) -> Self {
        Self {
            origin,
            ready: VecDeque::new(),
            puzzles: 0,
            declared: None,
            rules_come_first: false,
            rule: None,
            refused: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, found: Found) {
        self.count(match found {
            Found::Puzzle(line, grid) => {
                Entry::Puzzle(Puzzle { grid, line, origin: Arc::clone(&self.origin) })
            }
            Found::Damaged(error) => Entry::Damaged(error),
        });
    }

    /// Adds an entry that takes a puzzle's place.
    #[inline]
    pub fn count(&mut self, entry: Entry) {
        self.puzzles += 1;
        self.ready.push_back(Ok(self.rule.take().map_or(entry, Entry::Damaged)));
    }

    /// Adds what takes no puzzle's place.
    pub fn say(&mut self, item: Result<Entry, InputError>) {
        self.ready.push_back(item);
    }

    /// The last puzzle is held back, since a further rule may follow it.
    #[inline]
    pub fn has_ready(&self) -> bool {
        self.ready.len() > 1 || matches!(self.ready.front(), Some(Ok(Entry::Pause)))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Result<Entry, InputError>> {
        self.ready.pop_front()
    }

    /// Takes the fault of a line with a further rule, such as a cage, which spoils its puzzle.
    pub fn refuse_rule(&mut self, fault: InputError) {
        self.rules_come_first |= self.puzzles == 0;
        if self.rules_come_first {
            self.rule.get_or_insert(fault);
        } else if std::mem::replace(&mut self.refused, self.puzzles) < self.puzzles {
            match self.ready.back_mut() {
                Some(Ok(entry @ (Entry::Puzzle(_) | Entry::Damaged(_)))) => {
                    *entry = Entry::Damaged(fault);
                }
                _ => self.say(Err(fault.and("the last answer was given without it"))),
            }
        }
    }

    pub fn damaged_at(&mut self, line: u64, cause: impl Display) {
        self.push(Found::Damaged(self.fault(cause).at_line(line)));
    }

    fn fault(&self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(&self.origin.file), cause)
    }

    /// Takes a number that stands alone on a line. Says whether it makes sense there: as the
    /// count, as the number of the next puzzle, or as the 0 with which judges end their input.
    pub fn note_number(&mut self, number: u64) -> bool {
        if self.puzzles == 0 {
            self.declared.get_or_insert(number);
        } else if number > 0 {
            // The puzzles are numbered, so the first number was no count.
            self.declared = None;
        }
        self.puzzles == 0 || number == 0 || number == self.puzzles + 1
    }

    /// A warning, if the file began with a number that is neither its count nor its size.
    pub fn check_count(&self) -> Option<InputError> {
        let size = self.origin.layout.shape.size();
        let count =
            self.declared.filter(|count| ![0, self.puzzles, size as u64].contains(count))?;
        let cause = format!("it starts with a count of {count}, but has {}", self.puzzles);
        Some(self.fault(cause))
    }
}
