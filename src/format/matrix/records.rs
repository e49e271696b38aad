//! The lines of a table, each split into cells.

use super::cells::{Marks, Value, declared_separator, whole_number};
use crate::format::cover_file::splitter::{Cells, Splitter};
use crate::format::cover_file::{ITEM_LIMIT, over_limit};
use crate::format::text::{InputError, KeptLine, Line, Lines, csv_cell, quoted};
use std::fmt::Display;

/// The most line ends within the quotes of one row.
const BREAK_LIMIT: usize = 100;

#[derive(Clone)]
pub struct Record {
    pub line: KeptLine,
    pub cells: Cells,
    pub values: Vec<Value>,
}

impl Record {
    /// The next line that has something in it.
    pub fn next(lines: &mut Lines, splitter: &mut Splitter) -> Result<Option<Self>, InputError> {
        while let Some(line) = lines.next_line()? {
            if is_filler(line.text) {
                continue;
            }
            let (mut record, mut breaks) = (Self::of(line, splitter), 0);
            while record.cells.end_in_quotes() && !is_comment(record.text()) {
                let mut line = record.line.get();
                let next = lines.next_line()?.filter(|_| breaks < BREAK_LIMIT);
                let next = next.ok_or_else(|| line.error("a quote is not closed"))?;
                let text = format!("{}{}{}", line.text, splitter.line_end, next.text);
                line.text = &text;
                (record, breaks) = (Self::of(line, splitter), breaks + 1);
            }
            if record.values.len() > ITEM_LIMIT {
                return Err(record.error(over_limit(ITEM_LIMIT, "columns")));
            } else if record.filled_end() > 0 {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn of(line: Line<'_>, splitter: &mut Splitter) -> Self {
        let cells = splitter.split(line.text);
        Self { line: line.keep(), values: cells.iter().map(Value::of).collect(), cells }
    }

    pub fn text(&self) -> &str {
        self.line.get().text
    }

    /// The row as a solution shows it. A `'` keeps a spreadsheet from taking text for a formula.
    pub fn shown(&self, separator: u8) -> String {
        let is_amount =
            |text: &str| text.chars().all(|it| it.is_ascii_digit() || ".,eE $€£¥₹".contains(it));
        let is_formula = |cell: &str| match cell.strip_prefix(['+', '-']) {
            Some(rest) => !is_amount(&rest.replacen("e-", "", 1).replacen("e+", "", 1)),
            None => cell.starts_with(['=', '@']),
        };
        if !self.cells.iter().any(is_formula) {
            return self.text().trim_matches(' ').replace('\r', "\n");
        }
        let shown = |cell: &str| {
            let mark = if is_formula(cell) { "'" } else { "" };
            csv_cell(&format!("{mark}{cell}"), separator).replace('\r', "\n")
        };
        Vec::from_iter(self.cells.iter().map(shown)).join(&char::from(separator).to_string())
    }

    pub fn value(&self, column: usize) -> Value {
        self.values.get(column).copied().unwrap_or(Value::Blank)
    }

    /// The weight in a cell, which is 0 if that is empty.
    pub fn weight(&self, column: usize) -> Result<u32, InputError> {
        let cell = self.cells.get(column);
        let cause = || format!("{} is not a weight: a whole number from 0", quoted(cell));
        let weight = if matches!(cell, "" | "-") { Some(0) } else { whole_number(cell) };
        weight.ok_or_else(|| self.error_at(column, cause()))
    }

    /// Takes the numbers in some columns for marks, as weights are.
    pub fn mark_numbers(&mut self, marks: Marks, is_weighted: impl Fn(usize) -> bool) {
        for (_, value) in self.values.iter_mut().enumerate().filter(|(at, _)| is_weighted(*at)) {
            match value {
                Value::Zero(Marks::Bits) => *value = Value::Zero(marks),
                Value::One(Marks::Bits) | Value::Number => *value = Value::One(marks),
                _ => {}
            }
        }
    }

    /// One past the last cell that is not blank.
    pub fn filled_end(&self) -> usize {
        self.values.iter().rposition(|value| *value != Value::Blank).map_or(0, |last| last + 1)
    }

    pub fn has(&self, marks: Marks) -> bool {
        self.values.iter().any(|value| value.is(marks))
    }

    pub fn error(&self, cause: impl Display) -> InputError {
        self.line.get().error(cause)
    }

    /// A fault in one cell.
    pub fn error_at(&self, column: usize, cause: impl Display) -> InputError {
        let (mut place, mut rest) = (self.text(), self.text());
        for cell in self.cells.iter().take(column + 1) {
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
