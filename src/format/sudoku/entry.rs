//! What a reader hands out.

use super::symbols::Symbols;
use crate::format::text::{InputError, Message};
use crate::sudoku::{Grid, Rules, Solver, Unanswered};
use std::sync::Arc;

/// One thing that was found in a file.
#[derive(Debug)]
pub enum Entry {
    /// A sound puzzle.
    Puzzle(Puzzle),
    /// A puzzle that must be [settled](Doubt::settle) once it has all its rules.
    Doubtful(Box<Doubt>),
    /// Something that was meant to be a puzzle. It takes a puzzle's place in the output.
    Damaged(InputError),
    /// Something odd, which takes no puzzle's place.
    Warning(InputError),
    /// The input has paused, and its writer may be waiting for the answers so far.
    Pause,
}

impl Entry {
    /// The entry with its puzzle under changed rules, or else that puzzle's damage.
    #[must_use]
    pub fn change_rules(self, change: impl FnOnce(Rules) -> Result<Rules, String>) -> Self {
        let changed = match self {
            Self::Puzzle(puzzle) => puzzle.change_rules(change).map(Self::Puzzle),
            Self::Doubtful(doubt) => {
                let Doubt { puzzle, fault } = *doubt;
                let changed = puzzle.change_rules(change);
                changed.map(|puzzle| Self::Doubtful(Box::new(Doubt { puzzle, fault })))
            }
            other => Ok(other),
        };
        changed.unwrap_or_else(Self::Damaged)
    }
}

/// A puzzle whose title seems to name a further rule, which it does not have.
#[derive(Debug)]
pub struct Doubt {
    /// The puzzle without that rule.
    pub puzzle: Puzzle,
    /// What is wrong, if the title matters.
    pub fault: InputError,
}

impl Doubt {
    /// The puzzle if it has exactly one solution, since no further rule can lead to another.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn settle(self, solver: &mut Solver) -> Result<Result<Puzzle, InputError>, Unanswered> {
        let is_unique = solver.count_up_to(&self.puzzle.grid, 2)? == 1;
        Ok(if is_unique { Ok(self.puzzle) } else { Err(self.fault) })
    }
}

/// A puzzle as a file gave it.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// Its givens and rules.
    pub grid: Grid,
    pub(super) line: u64,
    pub(super) origin: Arc<SharedOrigin>,
    pub(super) boxes_assumed: bool,
}

#[derive(Debug)]
pub(super) struct SharedOrigin {
    pub file: Arc<str>,
    pub symbols: Symbols,
}

impl Puzzle {
    /// How its digits were written.
    pub fn symbols(&self) -> &Symbols {
        &self.origin.symbols
    }

    /// Whether the boxes could also lie the other way.
    pub fn boxes_assumed(&self) -> bool {
        self.boxes_assumed && self.grid.rules().regions().is_none()
    }

    /// Givens that clash or break a rule, which show without a search that there is no solution.
    pub fn plain_fault(&self) -> Option<String> {
        let clash = self.grid.clash().map(|it| it.describe(self.symbols().name(it.digit)));
        clash.or_else(|| self.grid.broken_rule())
    }

    fn change_rules(
        self,
        change: impl FnOnce(Rules) -> Result<Rules, String>,
    ) -> Result<Self, InputError> {
        let fault = self.remark("");
        let grid = self.grid.change_rules(change).map_err(|cause| fault.because(cause))?;
        Ok(Self { grid, ..self })
    }

    /// A message about this puzzle, with its file and line.
    pub fn remark(&self, cause: impl Into<Message>) -> InputError {
        InputError::new(Arc::clone(&self.origin.file), cause).at_line(self.line)
    }
}
