//! What has been found in a file: its puzzles, each with its rules, and how many there should be.

use super::entry::{Entry, Origin, Puzzle};
use super::hints::Hints;
use super::layout::Layout;
use super::rules::{self, Kind, Rule};
use super::{Symbols, variants};
use crate::format::text::InputError;
use crate::sudoku::{Grid, Shape};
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
    /// Such rules of the next puzzle.
    rules: Vec<Rule>,
    /// The number of the last puzzle that was refused for a rule below it.
    refused: u64,
    hints: Hints,
}

impl Tally {
    pub fn new(origin: Arc<Origin>, hints: &Hints) -> Self {
        Self {
            origin,
            ready: VecDeque::new(),
            puzzles: 0,
            declared: None,
            rules_come_first: false,
            rules: Vec::new(),
            hints: hints.clone(),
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
        self.ready.push_back(Ok(entry));
        if !self.rules.is_empty() {
            std::mem::take(&mut self.rules).into_iter().for_each(|rule| self.amend_last(rule));
        }
    }

    /// Adds a puzzle that the file's layout did not read, and that has the usual symbols.
    pub fn push_whole(&mut self, line: u64, grid: Grid) {
        let symbols = Symbols::characters('1', grid.shape().size());
        let origin = Origin {
            file: Arc::clone(&self.origin.file),
            layout: Layout::of_runs(symbols, &self.hints),
        };
        self.count(Entry::Puzzle(Puzzle { grid, line, origin: Arc::new(origin) }));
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

    /// The next entry, once it has all its rules.
    #[inline]
    pub fn pop(&mut self) -> Option<Result<Entry, InputError>> {
        match self.pop_unchecked()? {
            Ok(Entry::Puzzle(puzzle)) if !puzzle.grid.shape().has_boxes() => {
                let is_mapped =
                    puzzle.grid.rules().regions().is_some() || self.hints.size.is_some();
                let cause = "no boxes divide a grid of this size, so it needs a map of regions";
                Some(Ok(if is_mapped {
                    Entry::Puzzle(puzzle)
                } else {
                    Entry::Damaged(puzzle.remark(cause))
                }))
            }
            item => Some(item),
        }
    }

    /// The next entry, to which another tally may still add rules.
    #[inline]
    pub fn pop_unchecked(&mut self) -> Option<Result<Entry, InputError>> {
        self.ready.pop_front()
    }

    /// Takes a rule that stands on lines of its own.
    pub fn take_rule(&mut self, rule: Rule) {
        self.rules_come_first |= self.puzzles == 0;
        if !self.rules_come_first {
            return self.amend_last(rule);
        }
        // Once cages have filled a grid, one that overlaps them starts the next killer.
        let is_caged = |cell| self.rules.iter().any(|earlier| earlier.cells().contains(cell));
        if rule.cells().iter().any(is_caged) && self.has_whole_killer() {
            self.finish_rules();
        }
        // More than a rule for each cell is a fault already.
        self.rules.extend((self.rules.len() <= 2 * Shape::MAX_SIZE.pow(2)).then_some(rule));
    }

    /// Whether the rules that wait for a grid are cages enough to fill one.
    pub fn has_whole_killer(&self) -> bool {
        rules::shape_filled_by(&self.rules).is_some()
    }

    /// Makes a puzzle without givens of the rules that no grid has followed.
    pub fn finish_rules(&mut self) {
        let Some(&Rule { line, .. }) = self.rules.first() else { return };
        if let Some(size) = rules::shape_filled_by(&self.rules).map(Shape::size) {
            let grid = Grid::new(self.hints.shape(size), vec![0; size * size]);
            return self.push_whole(line, grid.expect("there is a blank for each cell"));
        }
        self.rules.retain(|rule| matches!(rule.kind, Kind::Unreadable(_)));
        self.damaged_at(line, variants::NO_PUZZLE);
    }

    /// Adds the rule to the last puzzle. The first rule that is at fault spoils the puzzle.
    pub fn amend_last(&mut self, rule: Rule) {
        let fault = match self.ready.pop_back() {
            Some(Ok(Entry::Puzzle(puzzle))) => {
                match rule.add_to(puzzle.grid, |cause| self.fault(cause)) {
                    Ok(grid) => return self.say(Ok(Entry::Puzzle(Puzzle { grid, ..puzzle }))),
                    Err(fault) => Ok(Entry::Damaged(fault)),
                }
            }
            Some(Ok(Entry::Damaged(damage))) if self.refused < self.puzzles => match rule.fault() {
                Some(cause) => Ok(Entry::Damaged(self.fault(cause).at_line(rule.line))),
                None => return self.say(Ok(Entry::Damaged(damage))),
            },
            last => {
                self.ready.extend(last);
                if self.refused == self.puzzles && self.puzzles > 0 {
                    return;
                }
                let cause = "this rule came too late; the last answer was given without it";
                Err(self.fault(cause).at_line(rule.line))
            }
        };
        self.refused = self.puzzles;
        self.say(fault);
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
