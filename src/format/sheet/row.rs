//! One row of a sheet.

use super::cells::{CellId, CellKind};
use super::marks::Value;
use super::{RowEnd, Sheet, csv, numbers};
use crate::format::text::{InputError, Mention, Message};
use std::borrow::Cow;

/// Columns count from 0, and a cell beyond the last is empty.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    cells: &'a [CellId],
    index: usize,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn new(sheet: &'a Sheet, index: usize) -> Self {
        let start = index.checked_sub(1).map_or(0, |above| sheet.rows[above].cells);
        Self { sheet, cells: &sheet.cells[start..sheet.rows[index].cells], index }
    }

    /// Its place among the sheet's rows, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its line in a text file, or its number in a workbook.
    pub fn number(self) -> u64 {
        self.sheet.rows[self.index].number
    }

    /// The number of its cells. Only the lines of a text file can differ in that.
    pub fn len(self) -> usize {
        if self.sheet.has_lines() { self.cells.len() } else { self.sheet.width }
    }

    /// One past the last cell that is not empty.
    pub fn filled_end(self) -> usize {
        self.cells.iter().rposition(|&cell| cell != CellId::EMPTY).map_or(0, |last| last + 1)
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells.iter().filter(|&&cell| cell != CellId::EMPTY).count()
    }

    #[inline]
    pub fn id(self, column: usize) -> CellId {
        self.cells.get(column).copied().unwrap_or(CellId::EMPTY)
    }

    #[inline]
    pub fn text(self, column: usize) -> &'a str {
        self.sheet.distinct.text(self.id(column))
    }

    #[inline]
    pub fn kind(self, column: usize) -> CellKind {
        self.sheet.distinct.kind(self.id(column))
    }

    #[inline]
    pub fn value(self, column: usize) -> Value {
        self.sheet.distinct.value(self.id(column))
    }

    /// The cell's text on one line.
    pub fn name(self, column: usize) -> String {
        self.text(column).replace('\n', " ")
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |column| self.text(column))
    }

    pub fn values(self) -> impl Iterator<Item = Value> + Clone {
        (0..self.len()).map(move |column| self.value(column))
    }

    /// The row as a text file wrote it. It is empty for other sources.
    pub fn line(self) -> &'a str {
        let above = self.index.checked_sub(1).map_or(RowEnd::default(), |it| self.sheet.rows[it]);
        &self.sheet.lines[above.line..self.sheet.rows[self.index].line]
    }

    /// Whether it starts as a comment does. A row's label may too.
    pub fn is_like_comment(self) -> bool {
        let start = if self.sheet.has_lines() { self.line() } else { self.text(0) };
        !self.sheet.is_frame() && csv::is_comment(start)
    }

    /// The row as a solution shows it. A `'` keeps a spreadsheet from taking text for a formula.
    pub fn shown(self) -> Cow<'a, str> {
        if self.sheet.has_lines() && !self.texts().any(is_like_formula) {
            return self.line().trim_matches(' ').into();
        }
        let separator = self.sheet.separator();
        let mut line = String::new();
        for (column, text) in self.texts().enumerate() {
            line.extend((column > 0).then_some(char::from(separator)));
            line += &csv::cell(&as_text(text), separator);
        }
        line.into()
    }

    /// Its place, for a message about another row.
    pub fn place(self) -> Message {
        let InputError { line, place, .. } = self.error("");
        match line.filter(|_| self.is_in_frame()) {
            Some(line) => Mention::Line(line).into(),
            None => place.unwrap_or_default().into(),
        }
    }

    pub fn is_in_frame(self) -> bool {
        self.sheet.is_frame()
    }

    pub fn error(self, cause: impl Into<Message>) -> InputError {
        self.sheet.error_at(self.number(), None, cause)
    }

    pub fn error_at(self, column: usize, cause: impl Into<Message>) -> InputError {
        self.sheet.error_at(self.number(), Some(column), cause)
    }
}

/// The cell, escaped so that no spreadsheet runs it as a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    if is_like_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The cell without the escape that [`as_text`] has given it.
pub fn as_typed(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_like_formula(rest)).unwrap_or(cell)
}

#[inline]
fn is_like_formula(cell: &str) -> bool {
    match cell.as_bytes() {
        [b'=' | b'@', ..] => true,
        [b'+' | b'-', _, ..] => !numbers::is_number(cell),
        _ => false,
    }
}
