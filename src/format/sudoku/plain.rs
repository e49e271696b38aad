//! Sudoku as plain text, streamed line by line.

use super::by_line::ByLine;
use super::by_row::ByRow;
use super::entry::{Entry, Origin};
use super::hints::Hints;
use super::json::NearMiss;
use super::layout::{Cut, Unit};
use super::rules::{Kind, Rule, Sieve, Sifted};
use super::strays::Strays;
use super::tally::{Found, Tally};
use super::{ascii, detect};
use crate::format::text::{InputError, Line, Lines};
use std::sync::Arc;
use std::time::Duration;

pub const LINE_LIMIT: usize = 1 << 20;
/// How long rows that may belong with later ones wait for those in a pipe.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Plain {
    lines: Lines,
    sieve: Sieve,
    puzzles: Puzzles,
    scratch: Vec<u8>,
    pub bytes_read: u64,
    state: State,
}

/// What makes puzzles of the sifted lines.
struct Puzzles {
    origin: Arc<Origin>,
    by_line: ByLine,
    by_row: ByRow,
    strays: Strays,
    tally: Tally,
    /// Some rule has stood on lines of its own, so more may follow any puzzle.
    has_met_rules: bool,
}

impl Puzzles {
    #[inline]
    fn take_line(&mut self, line: &Line, text: &[u8]) {
        let Self { origin, by_line, by_row, strays, tally, .. } = self;
        match (origin.layout.unit, origin.layout.cut) {
            (Unit::Row, Cut::Separated(at)) => {
                strays.take(line, text, by_row, (&origin.layout, at), tally)
            }
            _ => by_line.take(line, text, &origin.layout, tally),
        }
    }

    fn take(&mut self, sifted: Sifted<'_>) {
        match sifted {
            Sifted::Line(line, text) => self.take_line(&line, text),
            Sifted::Rule(rule) => {
                self.has_met_rules = true;
                self.end_grid(Some(&rule)).take_rule(rule);
            }
            Sifted::Beside(rule) => self.end_grid(Some(&rule)).amend_last(rule),
            Sifted::Whole(line, Ok(grid)) => self.end_grid(None).push_whole(line, grid),
            Sifted::Whole(_, Err(fault)) => self.end_grid(None).push(Found::Damaged(fault)),
        }
    }

    /// Reports the rows so far, since a rule or a whole puzzle follows them.
    fn end_grid(&mut self, rule: Option<&Rule>) -> &mut Tally {
        let Self { origin, by_row, strays, tally, .. } = self;
        if let Some(Rule { kind: Kind::Regions(map), .. }) = rule {
            strays.expect_size(map.size);
        }
        strays.finish(by_row, &origin.layout, tally);
        by_row.finish_before_rule(&origin.layout, tally);
        tally
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Flowing,
    /// The input has paused, and all that was sure has been reported.
    Paused,
    /// The pause has lasted, and the rest has been reported too.
    Waiting,
    Ended,
}

impl Plain {
    pub fn new(
        mut lines: Lines,
        hints: &Hints,
        near_miss: Option<NearMiss>,
    ) -> Result<Self, InputError> {
        lines.set_line_limit(LINE_LIMIT);
        let layout = detect::layout(&mut lines, hints).map_err(|refusal| match &near_miss {
            Some(NearMiss { fault: InputError { line: Some(line), cause, .. }, .. }) => {
                refusal.and(format_args!("and line {line} is {cause}"))
            }
            _ => refusal,
        })?;
        let origin = Arc::new(Origin { file: Arc::clone(lines.file()), layout });
        let mut tally = Tally::new(Arc::clone(&origin), hints);
        if let Some(NearMiss { fault, is_meant: true }) = near_miss {
            tally.say(Ok(Entry::Warning(fault.and("so the file is read as plain text"))));
        }
        let puzzles = Puzzles {
            origin,
            by_line: ByLine::default(),
            by_row: ByRow::default(),
            strays: Strays::new(hints),
            tally,
            has_met_rules: false,
        };
        let (sieve, scratch) = (Sieve::new(hints), Vec::new());
        Ok(Self { lines, sieve, puzzles, scratch, bytes_read: 0, state: State::Flowing })
    }

    /// Takes a line or a pause. Says whether the input goes on.
    #[inline]
    fn advance(&mut self) -> Result<bool, InputError> {
        let Self { lines, sieve, puzzles, scratch, bytes_read, state } = self;
        let pause = match state {
            State::Flowing => lines.pauses(Duration::ZERO)?.then_some(State::Paused),
            State::Paused => lines.pauses(PATIENCE)?.then_some(State::Waiting),
            _ => None,
        };
        if let Some(pause) = pause {
            *state = pause;
            self.pause(pause == State::Waiting);
            return Ok(true);
        }
        *state = State::Flowing;
        let Some(line) = lines.next_line()? else { return Ok(false) };
        *bytes_read += line.text.len() as u64 + 1;
        let text = ascii::simplify(line.text, scratch);
        match sieve.lets_through(text) {
            true => puzzles.take_line(&line, text),
            false => sieve.take(line, text, &mut |sifted| puzzles.take(sifted)),
        }
        Ok(true)
    }

    fn pause(&mut self, lasted: bool) {
        // A pipe may fall silent for a moment among a puzzle's cages, or within its pencilmarks.
        if !lasted && (self.puzzles.has_met_rules || self.sieve.is_within_rules()) {
            return;
        }
        self.sieve.finish(&mut |sifted| self.puzzles.take(sifted));
        let Puzzles { origin, by_row, strays, tally, .. } = &mut self.puzzles;
        strays.pause(lasted, by_row, &origin.layout, tally);
        by_row.pause(lasted, &origin.layout, tally);
        if tally.has_whole_killer() {
            tally.finish_rules();
        }
        tally.say(Ok(Entry::Pause));
    }

    fn end(&mut self, failure: Option<InputError>) {
        let goes_on = failure.as_ref().is_none_or(|failure| !failure.interrupted);
        if goes_on {
            self.sieve.finish(&mut |sifted| self.puzzles.take(sifted));
        }
        let Self { lines, puzzles: Puzzles { origin, by_row, strays, tally, .. }, state, .. } =
            self;
        *state = State::Ended;
        if goes_on {
            strays.finish(by_row, &origin.layout, tally);
            by_row.finish(&origin.layout, tally);
            tally.finish_rules();
        }
        let last_word = match failure {
            Some(failure) => Some(Err(failure)),
            None if tally.puzzles == 0 => Some(Err(lines.error("no Sudoku found"))),
            None => tally.check_count().map(Entry::Warning).map(Ok),
        };
        last_word.into_iter().for_each(|item| tally.say(item));
    }
}

impl Iterator for Plain {
    type Item = Result<Entry, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.state != State::Ended && !self.puzzles.tally.has_ready() {
            match self.advance() {
                Ok(true) => {}
                ending => self.end(ending.err()),
            }
        }
        self.puzzles.tally.pop()
    }
}
