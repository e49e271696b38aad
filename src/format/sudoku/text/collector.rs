//! Giving each rule to its puzzle, and holding a puzzle back while more may be said about it.

use crate::format::sudoku::draft::{Draft, Finisher, Kind, Rule};
use crate::format::sudoku::entry::Entry;
use crate::format::sudoku::written::Written;
use crate::format::text::InputError;
use crate::sudoku::{Cell, Shape};
use std::collections::VecDeque;

/// More rules than this for one puzzle are at fault already.
const MOST_RULES: usize = 2 * Shape::MAX_SIZE.pow(2);
/// How many grids with nothing between them are held back, in case a row was lost among them.
const LONGEST_RUN: usize = 1000;

const NO_GRID: &str = "these rules have no puzzle; write a grid above them, even an empty one";
const TOO_LATE: &str = "this came too late; the last answer was given without it";

pub struct Collector {
    pub finisher: Finisher,
    pub ready: VecDeque<Result<Entry, InputError>>,
    /// The last puzzle, and the grids before it that nothing parts from it.
    held: Vec<Draft>,
    /// How many there have been, damaged ones included.
    pub puzzles: u64,
    /// The file's first rule stood above its first puzzle, and so all do.
    rules_come_first: bool,
    /// Such rules of the next puzzle.
    waiting: Vec<Rule>,
    /// Titles that name a variant, since the last puzzle.
    titles: Vec<Rule>,
    /// Those that stood above earlier puzzles, and hold until others do.
    heading: Vec<Rule>,
    /// Some rule has stood on lines of its own.
    pub has_met_rules: bool,
    has_been_late: bool,
}

impl Collector {
    pub fn new(finisher: Finisher) -> Self {
        Self {
            finisher,
            ready: VecDeque::new(),
            held: Vec::new(),
            puzzles: 0,
            rules_come_first: false,
            waiting: Vec::new(),
            titles: Vec::new(),
            heading: Vec::new(),
            has_met_rules: false,
            has_been_late: false,
        }
    }

    #[inline]
    pub fn puzzle(&mut self, draft: Draft) {
        self.release();
        self.hold(draft);
    }

    /// Takes a grid that directly follows another.
    pub fn next_of_run(&mut self, draft: Draft) {
        if self.held.len() >= LONGEST_RUN {
            self.release();
        }
        self.hold(draft);
    }

    #[inline]
    fn hold(&mut self, mut draft: Draft) {
        if !self.titles.is_empty() {
            self.heading = std::mem::take(&mut self.titles);
        }
        if !self.waiting.is_empty() || !self.heading.is_empty() {
            draft.rules.extend(self.waiting.drain(..).chain(self.heading.iter().cloned()));
        }
        (self.puzzles, self.has_been_late) = (self.puzzles + 1, false);
        self.held.push(draft);
    }

    #[inline]
    pub fn release(&mut self) {
        for draft in self.held.drain(..) {
            self.ready.push_back(Ok(self.finisher.entry(draft)));
        }
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty() || filled_size(&self.waiting).is_some()
    }

    pub fn last_grid(&self) -> Option<&Written> {
        self.held.last()?.grid.as_ref().ok()
    }

    /// Spoils every grid of the run, since any of them may have lost or gained a row.
    pub fn spoil_run(&mut self, cause: &str) {
        for draft in &mut self.held {
            *draft = Draft::damaged(self.finisher.fault(draft.line, cause));
        }
    }

    /// Takes a rule that stands on lines of its own.
    pub fn rule(&mut self, rule: Rule) {
        self.has_met_rules = true;
        self.rules_come_first |= self.puzzles == 0;
        if !self.rules_come_first {
            // The titles since the puzzle were those of its rules.
            let titles = std::mem::take(&mut self.titles);
            return titles.into_iter().chain([rule]).for_each(|rule| self.amend(rule));
        }
        // Once cages have filled a grid, one that overlaps them starts the next killer.
        let is_caged = |cell| self.waiting.iter().any(|earlier| cells(earlier).contains(cell));
        if cells(&rule).iter().any(is_caged) {
            self.finish_killer();
        }
        self.waiting.append(&mut self.titles);
        self.waiting.extend((self.waiting.len() < MOST_RULES).then_some(rule));
    }

    /// Takes words that name a variant. They hold for the puzzles below them, and also for one that
    /// they directly follow, unless that had such a title above it.
    pub fn title(&mut self, rule: Rule, follows_puzzle: bool) {
        if follows_puzzle && self.heading.is_empty() {
            self.amend(rule.clone());
        }
        self.titles.extend((self.titles.len() < MOST_RULES).then_some(rule));
    }

    /// Adds the rule to the last puzzle.
    pub fn amend(&mut self, rule: Rule) {
        if let Some(draft) = self.held.last_mut() {
            draft.rules.extend((draft.rules.len() < MOST_RULES).then_some(rule));
        } else if !std::mem::replace(&mut self.has_been_late, true) {
            self.ready.push_back(Err(self.finisher.fault(rule.line, TOO_LATE)));
        }
    }

    /// Makes a puzzle without givens of waiting cages that fill a grid.
    pub fn finish_killer(&mut self) {
        if let Some(size) = filled_size(&self.waiting) {
            self.puzzle(Draft::new(self.waiting[0].line, Written::empty(size)));
        }
    }

    /// At the end of the input. Gives the fault of any rules that have no puzzle.
    pub fn finish(&mut self) -> Option<InputError> {
        self.finish_killer();
        if self.puzzles > 0 {
            // No puzzle follows these, so they can only be about the last.
            let is_unread = |rule: &mut Rule| matches!(rule.kind, Kind::Unreadable(_));
            let mut last_words = Vec::from_iter(self.waiting.extract_if(.., is_unread));
            last_words.append(&mut self.titles);
            last_words.into_iter().for_each(|rule| self.amend(rule));
        }
        self.release();
        let unread = self.waiting.iter().find_map(|rule| match &rule.kind {
            Kind::Unreadable(cause) => Some(self.finisher.fault(rule.line, cause)),
            _ => None,
        });
        unread.or_else(|| Some(self.finisher.fault(self.waiting.first()?.line, NO_GRID)))
    }
}

fn cells(rule: &Rule) -> &[Cell] {
    if let Kind::Cage(_, cells) = &rule.kind { cells } else { &[] }
}

/// The size of the grid that these cages fill, if they fill one.
fn filled_size(rules: &[Rule]) -> Option<usize> {
    let cells = || rules.iter().flat_map(cells);
    let size = cells().map(|cell| cell.row.max(cell.column)).max()? + 1;
    ((4..=Shape::MAX_SIZE).contains(&size) && cells().count() >= size * size).then_some(size)
}
