//! Sudoku as plain text, streamed line by line.

use super::by_line::ByLine;
use super::by_row::ByRow;
use super::entry::{Entry, Origin};
use super::hints::Hints;
use super::json::NearMiss;
use super::layout::{Cut, Unit};
use super::strays::Strays;
use super::tally::Tally;
use super::{ascii, detect};
use crate::format::text::{InputError, Lines};
use std::sync::Arc;
use std::time::Duration;

pub const LINE_LIMIT: usize = 1 << 20;
/// How long rows that may belong with later ones wait for those in a pipe.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Plain {
    lines: Lines,
    origin: Arc<Origin>,
    by_line: ByLine,
    by_row: ByRow,
    strays: Strays,
    tally: Tally,
    scratch: Vec<u8>,
    pub bytes_read: u64,
    state: State,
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
        let mut tally = Tally::new(Arc::clone(&origin));
        if let Some(NearMiss { fault, is_meant: true }) = near_miss {
            tally.say(Ok(Entry::Warning(fault.and("so the file is read as plain text"))));
        }
        Ok(Self {
            lines,
            origin,
            by_line: ByLine::default(),
            by_row: ByRow::default(),
            strays: Strays::new(hints),
            tally,
            scratch: Vec::new(),
            bytes_read: 0,
            state: State::Flowing,
        })
    }

    /// Takes a line or a pause. Says whether the input goes on.
    #[inline]
    fn advance(&mut self) -> Result<bool, InputError> {
        let Self { lines, origin, by_line, by_row, strays, tally, scratch, bytes_read, state } =
            self;
        let layout = &origin.layout;
        let pause = match state {
            State::Flowing => lines.pauses(Duration::ZERO)?.then_some(State::Paused),
            State::Paused => lines.pauses(PATIENCE)?.then_some(State::Waiting),
            _ => None,
        };
        if let Some(pause) = pause {
            *state = pause;
            strays.pause(pause == State::Waiting, by_row, layout, tally);
            by_row.pause(pause == State::Waiting, layout, tally);
            tally.say(Ok(Entry::Pause));
            return Ok(true);
        }
        *state = State::Flowing;
        let Some(line) = lines.next_line()? else { return Ok(false) };
        *bytes_read += line.text.len() as u64 + 1;
        let text = ascii::simplify(line.text, scratch);
        match (layout.unit, layout.cut) {
            (Unit::Row, Cut::Separated(at)) => {
                strays.take(&line, text, by_row, (layout, at), tally)
            }
            _ => by_line.take(&line, text, layout, tally),
        }
        Ok(true)
    }

    fn end(&mut self, failure: Option<InputError>) {
        let Self { lines, origin, by_row, strays, tally, state, .. } = self;
        *state = State::Ended;
        if failure.as_ref().is_none_or(|failure| !failure.interrupted) {
            strays.finish(by_row, &origin.layout, tally);
            by_row.finish(&origin.layout, tally);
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
        while self.state != State::Ended && !self.tally.has_ready() {
            match self.advance() {
                Ok(true) => {}
                ending => self.end(ending.err()),
            }
        }
        self.tally.pop()
    }
}
