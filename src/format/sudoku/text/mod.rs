//! Sudoku as plain text.
//!
//! Each line is `scanned` once. The `parser` takes the first lines as a `record`, as `rows`, as
//! words or as `damage`, or asks for another line. The `collector` gives the rules to their puzzles.
//! A pause in a pipe decides nothing about a line. It only ends the wait for further rules.

mod collector;
mod damage;
mod parser;
mod record;
mod rows;
mod scanned;
mod sums;

use super::draft::Finisher;
use super::entry::Entry;
use super::hints::Hints;
use crate::format::text::{InputError, Lines};
use collector::Collector;
use parser::Parser;
use scanned::{Ahead, Scanned};
use std::time::Duration;

pub const LINE_LIMIT: usize = 1 << 20;
/// A file with so many lines before any puzzle has none.
const LONGEST_PREAMBLE: u64 = 10_000;
/// How long a puzzle in a silent pipe waits for rules below it.
const PATIENCE: Duration = Duration::from_secs(1);

const NO_PUZZLE: &str = "no Sudoku found: expected a puzzle on a line, or a row on a line, \
                         of size 4, 6, 8, 9, 12, 16 or 25";

pub struct Text {
    lines: Lines,
    hints: Hints,
    ahead: Vec<Scanned>,
    parser: Parser,
    pub bytes_read: u64,
    preamble: u64,
    /// Set at the end of the input, to any failure that ended it.
    ending: Option<Option<InputError>>,
    is_done: bool,
    /// Entries have been handed out since the last pause.
    has_news: bool,
    /// The writer has waited for an answer, so it will do so again.
    writer_waits: bool,
}

impl Text {
    /// Reads up to the first puzzle, and fails if there is none.
    pub fn new(mut lines: Lines, hints: &Hints) -> Result<Self, InputError> {
        lines.set_line_limit(LINE_LIMIT);
        let parser = Parser::new(Collector::new(Finisher::new(lines.file(), hints)));
        let mut text = Self {
            lines,
            hints: hints.clone(),
            ahead: Vec::new(),
            parser,
            bytes_read: 0,
            preamble: 0,
            ending: None,
            is_done: false,
            has_news: false,
            writer_waits: false,
        };
        text.fill();
        match text.parser.collector.ready.front() {
            Some(Err(refusal)) => Err(refusal.clone()),
            _ => Ok(text),
        }
    }

    #[inline]
    fn fill(&mut self) {
        while self.parser.collector.ready.is_empty() && !self.is_done {
            let has_ended = self.ending.is_some();
            let ahead = Ahead { lines: &self.ahead, has_ended, hints: &self.hints };
            if !self.ahead.is_empty()
                && let Ok(used) = self.parser.step(ahead)
            {
                self.ahead.drain(..used);
            } else if has_ended {
                self.finish();
            } else if let Err(failure) = self.read() {
                self.is_done = failure.interrupted;
                match failure.interrupted {
                    true => self.parser.collector.ready.push_back(Err(failure)),
                    false => self.ending = Some(Some(failure)),
                }
            }
            if let Some(refusal) = self.parser.refusal.take() {
                self.is_done = true;
                self.parser.collector.ready.push_back(Err(refusal));
            }
        }
    }

    /// Takes a line or a pause.
    #[inline]
    fn read(&mut self) -> Result<(), InputError> {
        if self.lines.pauses(Duration::ZERO)? && self.pause()? {
            return Ok(());
        }
        let Some(line) = self.lines.next_line()? else {
            self.ending = Some(None);
            return Ok(());
        };
        self.bytes_read += line.text.len() as u64 + 1;
        if !(self.ahead.is_empty() && self.parser.take_bare(line.number, line.text.as_bytes())) {
            let scanned = Scanned::new(line, &self.hints);
            self.preamble += u64::from(self.parser.collector.puzzles == 0 && !scanned.is_gap());
            self.ahead.push(scanned);
            if self.preamble > LONGEST_PREAMBLE {
                self.ending = Some(None);
            }
        }
        Ok(())
    }

    /// Hands out what a writer may be waiting for. Says whether there was anything.
    #[cold]
    fn pause(&mut self) -> Result<bool, InputError> {
        let collector = &mut self.parser.collector;
        let is_plain = self.writer_waits && !collector.has_met_rules && self.ahead.is_empty();
        // Several lines that are not yet a grid may be the puzzle's map.
        let may_release = collector.is_holding() && self.ahead.len() <= 1;
        if may_release && (is_plain || !self.has_news && self.lines.pauses(PATIENCE)?) {
            collector.finish_killer();
            collector.release();
            self.writer_waits = true;
        } else if !self.has_news {
            return Ok(false);
        }
        collector.ready.push_back(Ok(Entry::Pause));
        Ok(true)
    }

    fn finish(&mut self) {
        self.is_done = true;
        let Parser { collector, count, size, .. } = &mut self.parser;
        let (left_over, puzzles) = (collector.finish(), collector.puzzles);
        let wrong_count = count.filter(|&count| count != puzzles && count != *size as u64);
        let last_word = match (self.ending.take().flatten(), left_over) {
            (Some(failure), _) => Some(Err(failure)),
            (None, Some(fault)) if puzzles == 0 => Some(Err(fault.and("no Sudoku found"))),
            (None, Some(fault)) => Some(Ok(Entry::Damaged(fault))),
            (None, None) if puzzles == 0 => Some(Err(self.lines.error(NO_PUZZLE))),
            (None, None) => wrong_count.map(|count| {
                let cause = format!("it starts with a count of {count}, but has {puzzles}");
                Ok(Entry::Warning(self.lines.error(cause)))
            }),
        };
        collector.ready.extend(last_word);
    }
}

impl Iterator for Text {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.fill();
        let item = self.parser.collector.ready.pop_front();
        self.has_news = !matches!(item, Some(Ok(Entry::Pause)));
        item
    }
}
