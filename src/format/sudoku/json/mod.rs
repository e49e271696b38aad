//! Sudoku in JSON, and in Python's and NumPy's `repr`, which are nearly JSON.
//!
//! A file is values one after another. Each is parsed whole, and `walk` accounts for all of it.

mod grid;
pub mod node;
mod walk;

use super::{Collector, PuzzleDraft, split, words};
use crate::format::text::{InputError, LINE_LIMIT, Lines};

/// The most containers within each other.
const DEPTH_LIMIT: usize = 128;

/// Lines up to the one on which all their brackets are closed.
struct Chunk {
    text: String,
    line: u64,
}

/// How many brackets are open after each one in `text`, if `depth` were before it.
fn depths(text: &str, mut depth: usize) -> impl Iterator<Item = usize> {
    let bytes = node::between_quotes(text).step_by(2).flat_map(str::bytes);
    bytes.filter(|byte| b"[{(]})".contains(byte)).map(move |byte| {
        depth = if b"[{(".contains(&byte) { depth + 1 } else { depth.saturating_sub(1) };
        depth
    })
}

/// The next chunk, or only its first line if `one_line` is set. An empty line is a chunk too, so
/// that a pause after it is seen.
fn chunk(lines: &mut Lines, one_line: bool) -> Result<Option<Chunk>, InputError> {
    let mut chunk = Chunk { text: String::new(), line: lines.number() + 1 };
    let mut depth = 0;
    while let Some(line) = lines.next_line()? {
        let text = if split::is_comment(line.text.as_bytes()) { "" } else { line.text };
        if chunk.text.len() > LINE_LIMIT {
            return Err(line.error(format!("a JSON value is over the limit of {LINE_LIMIT} bytes")));
        }
        depth = depths(text, depth).last().unwrap_or(depth);
        chunk.text.extend([text, "\n"]);
        // An opening bracket alone starts a value of many lines.
        if depth == 0 || one_line && chunk.line == line.number && text.trim_ascii().len() > 2 {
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
    let mut chunks = std::iter::from_fn(|| chunk(lines, false).transpose());
    let first = opens.then(|| chunks.find(|it| !matches!(it, Ok(it) if it.text.trim().is_empty())));
    lines.rewind();
    let Some(Chunk { text, .. }) = first.flatten().transpose()? else { return Ok(false) };
    let text = text.trim_ascii().trim_end_matches(',');
    // NumPy prints its rows without commas.
    let has_commas = text.contains(',') && !text.contains("]\n [") && !text.contains("]\n[");
    let has_long_string = text.split(['"', '\'']).skip(1).step_by(2).any(|it| it.len() >= 16);
    let is_more_than_a_row =
        depths(text, 0).max() > Some(1) || text.contains('\n') || text.matches(',').count() > 25;
    let is_list =
        text.ends_with([']', ')']) && (has_long_string || has_commas && is_more_than_a_row);
    Ok(if text.starts_with('{') { text.contains(':') } else { is_list || text.contains("\":") })
}

#[derive(Default)]
pub struct Json {
    /// Whether any value has spanned several lines. Until one does, a broken line spoils only its
    /// own puzzle.
    has_long_values: bool,
}

impl Json {
    /// Takes a value, and gives its length; `None` at the end.
    pub fn read(
        &mut self,
        lines: &mut Lines,
        collector: &mut Collector,
    ) -> Result<Option<usize>, InputError> {
        let one_line = collector.puzzles > 0 && !self.has_long_values;
        let Some(Chunk { text, line }) = chunk(lines, one_line)? else { return Ok(None) };
        self.has_long_values |= line < lines.number();
        let json = node::from_python(&text);
        let finisher = &collector.finisher;
        let is_words = !text.contains(|it: char| it.is_ascii_digit() || "[{\"".contains(it));
        let drafts = if is_words && words::of_text(text.as_bytes()).is_empty() {
            Ok(Vec::new())
        } else if depths(&json, 0).max() > Some(DEPTH_LIMIT) {
            Err(finisher.fault(line, format!("over the limit of {DEPTH_LIMIT} levels of brackets")))
        } else {
            walk::drafts(&json, line, finisher)
        };
        let drafts = match drafts {
            Err(fault) if one_line && !self.has_long_values => vec![PuzzleDraft::damaged(fault)],
            drafts => drafts?,
        };
        drafts.into_iter().for_each(|draft| collector.puzzle(draft, false));
        collector.release();
        Ok(Some(text.len()))
    }
}
