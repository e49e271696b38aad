//! What a reader hands out.

use super::symbols::Symbols;
use crate::format::text::InputError;
use crate::sudoku::{Grid, Rules};
use std::fmt::Display;
use std::sync::Arc;

#[derive(Debug)]
pub enum Entry {
    Puzzle(Puzzle),
    /// Something that was meant to be a puzzle. It takes a puzzle's place in the output.
    Damaged(InputError),
    Warning(InputError),
    /// The input has paused, and its writer may be waiting for the answers so far.
    Pause,
}

#[derive(Debug)]
pub struct Puzzle {
    pub grid: Grid,
    pub(super) line: u64,
    pub(super) origin: Arc<Origin>,
    pub(super) boxes_assumed: bool,
}

#[derive(Debug)]
pub(super) struct Origin {
    pub file: Arc<str>,
    pub symbols: Symbols,
}

impl Puzzle {
    pub fn symbols(&self) -> &Symbols {
        &self.origin.symbols
    }

    /// Whether the boxes could also lie the other way.
    pub fn boxes_assumed(&self) -> bool {
        self.boxes_assumed && self.grid.rules().regions().is_none()
    }

    /// The puzzle under changed rules, or else its damage.
    pub fn change_rules(self, change: impl FnOnce(Rules) -> Result<Rules, String>) -> Entry {
        let fault = self.remark("");
        match self.grid.change_rules(change) {
            Ok(grid) => Entry::Puzzle(Self { grid, ..self }),
            Err(cause) => Entry::Damaged(InputError { cause, ..fault }),
        }
    }

    /// A message about this puzzle, with its file and line.
    pub fn remark(&self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(&self.origin.file), cause).at_line(self.line)
    }
}
