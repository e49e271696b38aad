//! The lines of a table, each split into cells.

use super::cells::{Marks, Value, declared_separator, splitter_for, values};
use crate::format::cover_file::splitter::Splitter;
use crate::format::cover_file::{Head, ITEM_LIMIT, OPTION_LIMIT, over_limit};
use crate::format::text::{InputError, KeptLine, Lines};
use std::fmt::Display;

/// The most lines above the first row, comments aside.
const PREAMBLE_LIMIT: usize = 10;
/// The most line ends within the quotes of one row.
const BREAK_LIMIT: usize = 100;

pub struct Record {
    pub line: KeptLine,
    pub values: Vec<Value>,
}

impl Record {
    pub fn text(&self) -> &str {
        self.line.get().text
    }

    pub fn value(&self, column: usize) -> Value {
        self.values.get(column).copied().unwrap_or(Value::Blank)
    }

    /// One past the last cell that is not blank.
    pub fn filled_end(&self) -> usize {
        self.values.iter().rposition(|value| *value != Value::Blank).map_or(0, |last| last + 1)
    }

    pub fn has(&self, marks: Marks) -> bool {
        self.values.iter().any(|value| value.marks() == Some(marks))
    }

    pub fn cells(&self, splitter: &mut Splitter) -> Vec<String> {
        splitter.cells(self.text()).map(str::to_owned).collect()
    }

    pub fn cell(&self, column: usize, splitter: &mut Splitter) -> String {
        splitter.cells(self.text()).nth(column).unwrap_or("").to_owned()
    }

    /// A fault in one cell.
    pub fn error_at(
        &self,
        column: usize,
        splitter: &mut Splitter,
        cause: impl Display,
    ) -> InputError {
        let (mut place, mut rest) = (self.text(), self.text());
        for cell in splitter.cells(self.text()).take(column + 1) {
            let Some(start) = rest.find(cell) else { continue };
            (place, rest) = (&rest[start..], &rest[start + cell.len()..]);
        }
        self.line.get().error_at(place, cause)
    }
}

/// Whether the line starts as a comment does. A row's label may too.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_ascii_start();
    text.starts_with('#') || text.starts_with("//")
}

/// Whether the line is an empty row, a Markdown fence, or Excel's `sep=`.
pub fn is_filler(text: &str) -> bool {
    text.bytes().all(|byte| b",; \t\"".contains(&byte))
        || text.trim_ascii_start().starts_with("```")
        || declared_separator(text).is_some()
}

/// All the lines that have something in them, and the splitter that made their cells.
pub fn read(lines: &mut Lines) -> Result<(Vec<Record>, Splitter), InputError> {
    let head = Head::of(lines)?;
    let mut texts = head.texts();
    if texts.iter().any(|text| !is_comment(text) && Value::of(text) != Value::Blank) {
        let rows = texts.iter().filter(|text| !is_comment(text)).count();
        // One line that is no comment may be the header of rows that all look like comments.
        texts.retain(|text| rows == 1 || !is_comment(text));
    }
    let mut splitter = splitter_for(&texts);
    let (mut records, mut has_marks, mut lines_above) = (Vec::new(), false, 0);
    while let Some(line) = lines.next_line()? {
        if is_filler(line.text) {
            continue;
        }
        let mut record = Record { line: line.keep(), values: values(&mut splitter, line.text) };
        let is_comment = is_comment(line.text);
        if splitter.is_in_quotes() && !is_comment {
            record = joined(&record, lines, &mut splitter)?;
        }
        let line = record.line.get();
        has_marks |= record.values.iter().any(|value| value.marks().is_some());
        lines_above += usize::from(!has_marks && !is_comment && record.filled_end() > 1);
        if lines_above > PREAMBLE_LIMIT {
            return Err(line.error(super::NO_ROWS));
        } else if record.values.len() > ITEM_LIMIT {
            return Err(line.error(over_limit(ITEM_LIMIT, "columns")));
        } else if records.len() > OPTION_LIMIT {
            return Err(line.error(over_limit(OPTION_LIMIT, "rows")));
        } else if record.filled_end() > 0 {
            records.push(record);
        }
    }
    Ok((records, splitter))
}

/// A row with line ends in a quoted cell, as one line.
fn joined(
    start: &Record,
    lines: &mut Lines,
    splitter: &mut Splitter,
) -> Result<Record, InputError> {
    let mut text = start.text().to_owned();
    for _ in 0..BREAK_LIMIT {
        let Some(next) = lines.next_line()? else { break };
        text.extend([" ", next.text]);
        let values = values(splitter, &text);
        if !splitter.is_in_quotes() {
            let mut line = start.line.get();
            line.text = &text;
            return Ok(Record { line: line.keep(), values });
        }
    }
    Err(start.line.get().error("a quote is not closed"))
}
