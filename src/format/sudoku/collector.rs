//! Giving each rule to its puzzle, and holding a puzzle back while more may be said about it.

use super::{Entry, Finisher, PuzzleDraft, StatedRule, cages};
use crate::format::text::InputError;
use crate::sudoku::Shape;
use std::collections::VecDeque;
use std::mem::{replace, take};

/// No valid puzzle has more rules than this, so no more need be kept.
const MOST_RULES: usize = 2 * Shape::MAX_SIZE.pow(2);
/// How many grids with nothing between them are held back, in case a row was lost among them.
const LONGEST_RUN: usize = 1000;

const NO_GRID: &str = "these rules have no puzzle; write a grid above them, even an empty one";
const TOO_LATE: &str = "this came too late; the last answer was given without it";

#[derive(Default)]
pub struct Collector {
    pub finisher: Finisher,
    pub ready: VecDeque<Result<Entry, InputError>>,
    /// The last puzzle, with any grids directly before it. Later lines may still change or spoil
    /// them.
    held: Vec<PuzzleDraft>,
    /// The number of puzzles so far, damaged ones included.
    pub puzzles: u64,
    /// Whether rules stand above their puzzles in this file, as its first rule did.
    rules_come_first: bool,
    /// The rules that stand above the next puzzle, which has not been read yet.
    waiting: Vec<StatedRule>,
    /// Titles that name a variant, since the last puzzle.
    titles: Vec<StatedRule>,
    /// The titles above earlier puzzles. They apply until a new title replaces them.
    heading: Vec<StatedRule>,
    /// Some rule has stood on lines of its own.
    pub has_met_rules: bool,
    /// Whether the program that feeds the pipe has waited for an answer. If so, it is expected to
    /// wait again.
    pub writer_waits: bool,
    /// The last answer was for cages whose grid could still have come.
    lacked_grid: bool,
    has_been_late: bool,
}

impl Collector {
    pub fn new(finisher: Finisher) -> Self {
        Self { finisher, ..Self::default() }
    }

    /// `is_in_run` says that it is a grid that directly follows another.
    #[inline]
    pub fn puzzle(&mut self, mut draft: PuzzleDraft, is_in_run: bool) {
        if take(&mut self.lacked_grid) {
            self.too_late(draft.line);
        }
        if !is_in_run || self.held.len() >= LONGEST_RUN {
            self.release();
        }
        if !self.titles.is_empty() {
            self.heading = take(&mut self.titles);
        }
        if !self.waiting.is_empty() || !self.heading.is_empty() {
            draft.rules.extend(self.waiting.drain(..).chain(self.heading.iter().cloned()));
        }
        self.puzzles += 1;
        self.has_been_late = false;
        self.held.push(draft);
    }

    #[inline]
    pub fn release(&mut self) {
        for draft in self.held.drain(..) {
            self.ready.push_back(Ok(self.finisher.entry(draft)));
        }
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty() || cages::bare_killer(&self.waiting).is_some()
    }

    /// Hands out the held puzzles because the pipe has paused. A later line that would have changed
    /// them is an error.
    pub fn stop_waiting(&mut self) {
        self.lacked_grid = self.finish_killer();
        self.writer_waits = true;
        self.release();
    }

    fn too_late(&mut self, line: u64) {
        if !replace(&mut self.has_been_late, true) {
            self.ready.push_back(Err(self.finisher.fault(line, TOO_LATE)));
        }
    }

    /// Spoils every grid of the run that ends at `line`, since any may have lost or gained a row.
    pub fn spoil_run(&mut self, line: u64) {
        let cause = format!("a row is missing or extra between here and line {line}");
        for draft in &mut self.held {
            *draft = PuzzleDraft::damaged(self.finisher.fault(draft.line, &cause));
        }
        if self.held.is_empty() {
            self.too_late(line);
        }
    }

    /// Takes a rule that stands on lines of its own.
    pub fn rule(&mut self, rule: StatedRule) {
        self.has_met_rules = true;
        self.rules_come_first |= self.puzzles == 0;
        if !self.rules_come_first {
            // The titles since the puzzle were those of its rules.
            return take(&mut self.titles).into_iter().chain([rule]).for_each(|it| self.amend(it));
        }
        // Once cages have filled a grid, one that overlaps them starts the next killer.
        let is_caged = |cell| self.waiting.iter().any(|earlier| earlier.cells().contains(cell));
        if rule.cells().iter().any(is_caged) {
            self.finish_killer();
        } else if take(&mut self.lacked_grid) && rule.cells().is_empty() {
            self.too_late(rule.line);
        }
        self.waiting.append(&mut self.titles);
        self.waiting.extend((self.waiting.len() < MOST_RULES).then_some(rule));
    }

    /// Takes words that name a variant. They hold for the puzzles below them, and also for one that
    /// they directly follow, unless that had such a title above it.
    pub fn title(&mut self, rule: StatedRule, follows_puzzle: bool) {
        if follows_puzzle && self.heading.is_empty() {
            self.amend(rule.clone());
        }
        self.titles.extend((self.titles.len() < MOST_RULES).then_some(rule));
    }

    fn amend(&mut self, rule: StatedRule) {
        match self.held.last_mut() {
            Some(draft) => draft.rules.extend((draft.rules.len() < MOST_RULES).then_some(rule)),
            None => self.too_late(rule.line),
        }
    }

    /// Makes a puzzle of the waiting cages, if they fill a grid. Says whether they did.
    fn finish_killer(&mut self) -> bool {
        cages::bare_killer(&self.waiting).map(|killer| self.puzzle(killer, false)).is_some()
    }

    /// At the end of the input. Gives the fault of any rules that have no puzzle.
    pub fn finish(&mut self) -> Option<InputError> {
        self.finish_killer();
        if self.puzzles > 0 {
            // No puzzle follows these faulty rules, so they must belong to the last puzzle.
            let faults = Vec::from_iter(self.waiting.extract_if(.., |it| it.fault().is_some()));
            faults.into_iter().chain(take(&mut self.titles)).for_each(|rule| self.amend(rule));
        }
        self.release();
        let rule = self.waiting.iter().find(|it| it.fault().is_some()).or(self.waiting.first())?;
        Some(
            self.finisher.fault(rule.line, rule.fault().cloned().unwrap_or_else(|| NO_GRID.into())),
        )
    }
}
