//! What has been found in a file, and whether that agrees with a count at its top.

use crate::format::text::InputError;
use dlx_puzzles::sudoku::Grid;
use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

pub enum Found {
    /// A grid, and the line on which it starts.
    Puzzle(u64, Grid),
    Damaged(InputError),
}

pub struct Tally {
    file: Arc<str>,
    /// Found, and not yet handed out.
    pub ready: VecDeque<Found>,
    /// All that were ever found, damaged ones included.
    pub puzzles: u64,
    declared: Option<u64>,
}

impl Tally {
    pub fn new(file: Arc<str>) -> Self {
        Self { file, ready: VecDeque::new(), puzzles: 0, declared: None }
    }

    #[inline]
    pub fn push(&mut self, found: Found) {
        self.puzzles += 1;
        self.ready.push_back(found);
    }

    pub fn damaged_at(&mut self, line: u64, cause: impl Display) {
        self.push(Found::Damaged(InputError::new(Arc::clone(&self.file), cause).at_line(line)));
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

    /// A warning, if the file began with a number that is neither its count nor its `size`.
    pub fn check_count(&self, size: usize) -> Option<InputError> {
        let count =
            self.declared.filter(|count| ![0, self.puzzles, size as u64].contains(count))?;
        let cause = format!("it starts with a count of {count}, but has {}", self.puzzles);
        Some(InputError::new(Arc::clone(&self.file), cause))
    }
}
