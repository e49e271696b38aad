//! Sudoku as plain text.
//!
//! Each line is `scanned` once. The `parser` says which piece the first lines are: a `record`,
//! `rows`, words or `damage`. If it has looked for a line that has not come yet, it is asked again.

mod damage;
mod parser;
mod record;
mod rows;
mod scanned;
mod sums;

use super::{Collector, Entry, PuzzleDraft, Reader, RuleKind, Spelling, words};
use crate::format::text::{InputError, Lines};
use parser::{Context, GridLayout, Passage};
use record::TableRow;
use scanned::{Ahead, Scanned};
use std::time::Duration;

pub const LINE_LIMIT: usize = 1 << 20;
/// A file with so many lines before any puzzle has none.
const LONGEST_PREAMBLE: u64 = 10_000;
/// While lines keep coming, an unfinished passage is parsed again only after this many more.
const BATCH: usize = 32;

const NO_PUZZLE: &str = "no Sudoku found: expected a puzzle on a line, or a row on a line, \
                         of size 4, 6, 8, 9, 12, 16 or 25";

#[derive(Default)]
pub struct Text {
    ahead: Vec<Scanned>,
    context: Context,
    /// The number before the first puzzle.
    count: Option<u64>,
    preamble: u64,
    /// Once there has been SadMan's `[Puzzle]`: whether this section is a player's progress.
    is_progress: Option<bool>,
    /// The file's first puzzle is a line with givens enough to need no further rules.
    starts_plainly: bool,
}

impl Text {
    pub fn new(settings: &Reader) -> Self {
        let size = settings.given_size();
        let sixteen = size.map(|size| if size == 4 { GridLayout::Line } else { GridLayout::Rows });
        let context = Context { size: size.unwrap_or(9), sixteen, ..Context::default() };
        Self { context, ..Self::default() }
    }

    /// Takes a line, and gives its length; `None` at the end.
    #[inline]
    pub fn read(
        &mut self,
        lines: &mut Lines,
        collector: &mut Collector,
    ) -> Result<Option<usize>, InputError> {
        let Some(line) = lines.next_line()? else { return Ok(None) };
        let text = line.text.as_bytes();
        let settings = &collector.finisher.settings;
        if self.is_skipped(text) {
            return Ok(Some(text.len() + 1));
        } else if self.ahead.is_empty()
            && let Some(grid) = record::bare_puzzle(text, settings)
        {
            self.puzzle(PuzzleDraft::new(line.number, grid), Some(TableRow::default()), collector)?;
        } else {
            let scanned = Scanned::new(line, settings);
            self.preamble += u64::from(collector.puzzles == 0 && !scanned.is_gap());
            self.ahead.push(scanned);
            if self.ahead.len() == 1 || self.ahead.len().is_multiple_of(BATCH) {
                self.parse(collector, false)?;
            }
        }
        Ok((collector.puzzles > 0 || self.preamble <= LONGEST_PREAMBLE).then_some(text.len() + 1))
    }

    #[inline]
    fn is_skipped(&mut self, text: &[u8]) -> bool {
        if let [b'[', name @ .., b']'] = text.trim_ascii()
            && let [name] = &words::of(name)[..]
            && (name == "puzzle" || self.is_progress.is_some())
        {
            self.is_progress = Some(words::is_in("state pencilmarks solution colours", name));
        }
        self.is_progress == Some(true)
    }

    /// Called when the pipe pauses. Gives how long the held puzzle should wait for rules below it.
    pub fn pause(&mut self, collector: &mut Collector) -> Result<Option<Duration>, InputError> {
        self.parse(collector, false)?;
        let expects_rules = collector.has_met_rules || !self.ahead.is_empty();
        let milliseconds = match (expects_rules, collector.writer_waits) {
            (false, true) => 0,
            (false, false) if self.starts_plainly => 100,
            _ => 1000,
        };
        // Several lines that are not yet a grid may be the puzzle's map.
        let may_release = collector.is_holding() && self.ahead.len() <= 1;
        Ok(may_release.then_some(Duration::from_millis(milliseconds)))
    }

    /// Uses all that is left, and gives what remains to be said about the file.
    pub fn finish(
        &mut self,
        lines: &Lines,
        collector: &mut Collector,
    ) -> Result<Option<Entry>, InputError> {
        let parsed = self.parse(collector, true);
        let left_over = collector.finish();
        let puzzles = collector.puzzles;
        let count = self.count.filter(|&it| it != puzzles && it != self.context.size as u64);
        let warning = |count| format!("it starts with a count of {count}, but has {puzzles}");
        parsed.and(match left_over {
            Some(fault) if puzzles == 0 => Err(fault.and("no Sudoku found")),
            Some(fault) => Ok(Some(Entry::Damaged(fault))),
            None if puzzles == 0 => Err(lines.error(NO_PUZZLE)),
            None => Ok(count.map(|count| Entry::Warning(lines.error(warning(count))))),
        })
    }

    /// Consumes the lines whose meaning is already certain. After a refusal, no lines are left.
    fn parse(&mut self, collector: &mut Collector, has_ended: bool) -> Result<(), InputError> {
        while !self.ahead.is_empty() {
            let ahead = Ahead::new(&self.ahead, &collector.finisher.settings);
            let (piece, end) = parser::next(&ahead, &self.context);
            if ahead.fell_short() && !has_ended {
                break;
            }
            self.take(piece, collector).inspect_err(|_| self.ahead.clear())?;
            self.ahead.drain(..end);
        }
        Ok(())
    }

    fn take(&mut self, piece: Passage, collector: &mut Collector) -> Result<(), InputError> {
        let context = &mut self.context;
        let line = &self.ahead[0];
        match piece {
            Passage::Refusal(refusal) => return Err(refusal),
            Passage::Record(draft, row) => return self.puzzle(draft, Some(row), collector),
            Passage::Grid(draft) => return self.puzzle(draft, None, collector),
            Passage::Frame => return Ok(()),
            Passage::Gap => context.is_after_puzzle = false,
            // If the puzzles are numbered, the first number was no count.
            Passage::Number(number) => {
                self.count = (collector.puzzles == 0).then(|| self.count.unwrap_or(number));
            }
            Passage::Rules(rules) => rules.into_iter().for_each(|rule| collector.rule(rule)),
            Passage::Words(kinds) => {
                if context.row.is_none_or(|row| row.width == 0) && !line.columns.is_empty() {
                    context.header = record::header(line);
                }
                for rule in kinds.into_iter().map(|kind| kind.at(line.number())) {
                    match rule.kind {
                        RuleKind::Named(..) | RuleKind::Title(..) => {
                            collector.title(rule, context.is_after_puzzle)
                        }
                        _ => collector.rule(rule),
                    }
                }
            }
            Passage::LeftOver { last_line, puzzle } => {
                collector.spoil_run(last_line);
                puzzle.map_or(Ok(()), |draft| self.puzzle(draft, None, collector))?;
            }
        }
        self.context.is_in_run = false;
        Ok(())
    }

    /// `row` is there for a puzzle on one line.
    #[inline]
    fn puzzle(
        &mut self,
        draft: PuzzleDraft,
        row: Option<TableRow>,
        collector: &mut Collector,
    ) -> Result<(), InputError> {
        let context = &mut self.context;
        let finisher = &collector.finisher;
        if let Ok(grid) = &draft.grid {
            if collector.puzzles == 0 {
                // If the first puzzle has another size than was asked for, the setting is at fault
                // and not the puzzle.
                finisher
                    .settings
                    .check_size(grid.size)
                    .map_err(|it| finisher.fault(draft.line, it))?;
                self.starts_plainly = row.is_some() && 5 * grid.givens() > grid.cells.len();
            }
            match (grid.size, row) {
                (4, Some(_)) => context.sixteen = Some(GridLayout::Line),
                (16, None) => context.sixteen = Some(GridLayout::Rows),
                _ => {}
            }
            context.size = grid.size;
            context.has_figures = grid.spelling == Spelling::Digits
                || grid.cells.iter().any(|cell| matches!(cell, b'1'..=b'9'));
        }
        let starts_run = row.is_none() && draft.grid.is_ok();
        collector.puzzle(draft, context.is_in_run && row.is_none());
        context.is_in_run = starts_run;
        context.is_after_puzzle = true;
        context.row = row;
        context.puzzles = collector.puzzles;
        Ok(())
    }
}
