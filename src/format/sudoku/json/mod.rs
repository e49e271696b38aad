//! Sudoku in JSON, and in Python's and NumPy's `repr`, which are nearly JSON.
//!
//! A file is values one after another. Each is parsed whole, and `walk` accounts for all of it.

mod grid;
mod node;
mod walk;

use super::draft::{Draft, Finisher};
use super::entry::Entry;
use super::hints::Hints;
use super::{split, words};
use crate::format::text::{InputError, LINE_LIMIT, Lines};
use std::collections::VecDeque;
use std::time::Duration;

pub struct Json {
    lines: Lines,
    finisher: Finisher,
    ready: VecDeque<Draft>,
    pub bytes_read: u64,
    /// Every value so far has had one line, so a broken line costs only itself.
    has_a_value_a_line: Option<bool>,
    is_paused: bool,
    is_done: bool,
}

/// Lines up to the one on which all their brackets are closed.
struct Chunk {
    text: String,
    line: u64,
    deepest: usize,
}

/// The next chunk, or only its first line if `one_line` is set. An empty line is an empty chunk,
/// so that a pause after it is seen.
fn chunk(lines: &mut Lines, one_line: bool) -> Result<Option<Chunk>, InputError> {
    let (mut chunk, mut depth) = (Chunk { text: String::new(), line: 0, deepest: 0 }, 0_usize);
    while let Some(line) = lines.next_line()? {
        let text = if split::is_comment(line.text.as_bytes()) { "" } else { line.text };
        if chunk.text.is_empty() && text.trim_ascii().is_empty() {
            return Ok(Some(chunk));
        } else if chunk.text.len() > LINE_LIMIT {
            return Err(line.error(format!("a JSON value is over the limit of {LINE_LIMIT} bytes")));
        } else if chunk.text.is_empty() {
            chunk.line = line.number;
        }
        let (mut in_string, mut is_escaped) = (false, false);
        for byte in text.bytes() {
            match byte {
                b'"' if !is_escaped => in_string = !in_string,
                b'[' | b'{' | b'(' if !in_string => depth += 1,
                b']' | b'}' | b')' if !in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            (is_escaped, chunk.deepest) = (byte == b'\\' && !is_escaped, chunk.deepest.max(depth));
        }
        chunk.text.extend([text, "\n"]);
        // An opening bracket alone starts a value of many lines.
        if depth == 0 || one_line && chunk.text.trim_ascii().len() > 2 && chunk.line == line.number
        {
            break;
        }
    }
    Ok((!chunk.text.is_empty()).then_some(chunk))
}

/// Whether the file starts with a record, or with a list of more than one row. The lines are left
/// to be read again.
pub fn is_json(lines: &mut Lines) -> Result<bool, InputError> {
    lines.mark();
    let mut opens = false;
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim_ascii();
        if !text.is_empty() && !split::is_comment(text.as_bytes()) {
            opens = text.starts_with(['{', '[']) || text.starts_with("array(");
            break;
        }
    }
    lines.rewind();
    lines.mark();
    let mut first = None;
    while opens && let Some(next) = chunk(lines, false)? {
        if !next.text.is_empty() {
            first = Some(next);
            break;
        }
    }
    lines.rewind();
    Ok(first.is_some_and(|Chunk { text, deepest, .. }| {
        let text = text.trim_ascii().trim_end_matches(',');
        let has_commas = text.contains(',') && !text.contains("]\n [") && !text.contains("]\n[");
        let has_long_string = text.split(['"', '\'']).skip(1).step_by(2).any(|it| it.len() >= 16);
        let is_more_than_a_row =
            deepest > 1 || text.contains('\n') || text.matches(',').count() > 25;
        match text.starts_with('{') {
            true => text.contains(':'),
            false => {
                text.ends_with([']', ')']) && (has_long_string || has_commas && is_more_than_a_row)
                    || text.contains("\":")
            }
        }
    }))
}

impl Json {
    /// Reads up to the first puzzle, and fails if there is none.
    pub fn new(lines: Lines, hints: &Hints) -> Result<Self, InputError> {
        let finisher = Finisher::new(lines.file(), hints);
        let mut json = Self {
            lines,
            finisher,
            ready: VecDeque::new(),
            bytes_read: 0,
            has_a_value_a_line: None,
            is_paused: false,
            is_done: false,
        };
        while json.ready.is_empty() && !json.is_done {
            json.read()?;
        }
        if json.ready.is_empty() {
            Err(json.lines.error("no Sudoku found in this JSON"))
        } else {
            Ok(json)
        }
    }

    fn read(&mut self) -> Result<(), InputError> {
        let one_line = self.has_a_value_a_line == Some(true);
        let Some(Chunk { text, line, .. }) = chunk(&mut self.lines, one_line)? else {
            self.is_done = true;
            return Ok(());
        };
        if text.is_empty() {
            return Ok(());
        }
        self.bytes_read += text.len() as u64;
        let is_one_line = line == self.lines.number();
        self.has_a_value_a_line = Some(is_one_line && self.has_a_value_a_line != Some(false));
        let is_remark = !text.contains(|it: char| it.is_ascii_digit() || "[{\"".contains(it));
        if is_remark && words::of_text(text.as_bytes()).is_empty() {
            return Ok(());
        }
        match walk::drafts(&node::from_python(text), line, &self.finisher) {
            Ok(drafts) => self.ready.extend(drafts),
            Err(fault) if one_line && is_one_line => self.ready.push_back(Draft::damaged(fault)),
            Err(fault) => return Err(fault),
        }
        Ok(())
    }
}

impl Iterator for Json {
    type Item = Result<Entry, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.is_done {
            let pauses = if self.is_paused { Ok(false) } else { self.lines.pauses(Duration::ZERO) };
            self.is_paused = pauses == Ok(true);
            if self.is_paused {
                return Some(Ok(Entry::Pause));
            } else if let Err(failure) = pauses.and_then(|_| self.read()) {
                self.is_done = true;
                return Some(Err(failure));
            }
        }
        Some(Ok(self.finisher.entry(self.ready.pop_front()?)))
    }
}
