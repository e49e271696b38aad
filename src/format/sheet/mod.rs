//! Rows of typed cells, each with its place. CSV, a workbook and a data frame all become a
//! [`Sheet`], and the readers of matrices and tables see nothing else.

mod cells;
pub mod clock;
pub mod csv;
mod frame;
pub mod marks;
pub mod numbers;

pub mod repeats;
mod row;
pub mod splitter;
pub mod totals;
#[cfg(feature = "workbooks")]
pub mod workbook;

pub use cells::{CellId, CellKind, LIST_DIVIDER};
pub use frame::{Cell, Frame};
pub use row::{Row, as_text, as_typed};
#[cfg(feature = "workbooks")]
pub use workbook::read as read_workbook;

use crate::format::text::{InputError, Message};
use cells::Distinct;
use std::ops::Range;
use std::sync::Arc;

/// Where a sheet comes from, which decides how its places are named and its rows are printed.
#[derive(Clone, Debug)]
pub enum Origin {
    Text {
        separator: u8,
    },
    #[cfg_attr(not(feature = "workbooks"), expect(dead_code))]
    Workbook {
        sheet: String,
    },
    /// Its first row is the header, and its first column holds the rows' labels.
    Frame,
}

/// A cell that covers several. Rows go by their numbers, and columns count from 0.
#[derive(Clone, Debug)]
struct Merge {
    rows: Range<u64>,
    columns: Range<usize>,
}

/// Where a row's cells and its line end. They start where those of the row above end.
#[derive(Clone, Copy, Debug, Default)]
struct RowEnd {
    number: u64,
    cells: usize,
    line: usize,
}

#[derive(Debug)]
pub struct Sheet {
    file: Arc<str>,
    origin: Origin,
    distinct: Distinct,
    cells: Vec<CellId>,
    rows: Vec<RowEnd>,
    /// The rows as a text file wrote them.
    lines: String,
    /// The most cells in a row.
    width: usize,
    merges: Vec<Merge>,
    /// If rows and columns were swapped, the number that each column had as a row.
    former_rows: Option<Vec<u64>>,
}

impl Sheet {
    fn new(file: Arc<str>, origin: Origin) -> Self {
        Self {
            file,
            origin,
            distinct: Distinct::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            lines: String::new(),
            width: 0,
            merges: Vec::new(),
            former_rows: None,
        }
    }

    #[inline]
    fn push(&mut self, kind: CellKind, text: &str) {
        self.cells.push(self.distinct.id(kind, text));
    }

    /// The cells that were pushed since the last row ended.
    fn open_cells(&self) -> &[CellId] {
        &self.cells[self.rows.last().map_or(0, |row| row.cells)..]
    }

    /// Ends the row with this number. An empty one is dropped, unless it is a frame's.
    fn end_row(&mut self, number: u64, line: &str) {
        let open = self.open_cells();
        if !self.is_frame() && open.iter().all(|&cell| cell == CellId::EMPTY) {
            self.cells.truncate(self.cells.len() - open.len());
            return;
        }
        self.width = self.width.max(open.len());
        self.lines.push_str(line);
        self.rows.push(RowEnd { number, cells: self.cells.len(), line: self.lines.len() });
    }

    pub fn file(&self) -> &Arc<str> {
        &self.file
    }

    /// Its file, and its own name if that is a workbook.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Workbook { sheet } => format!("{}, sheet {sheet}", self.file),
            _ => self.file.to_string(),
        }
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row::new(self, index)
    }

    pub fn is_frame(&self) -> bool {
        matches!(self.origin, Origin::Frame)
    }

    /// What divides the cells of a printed row.
    pub fn separator(&self) -> u8 {
        match self.origin {
            Origin::Text { separator } if separator != b' ' || self.former_rows.is_none() => {
                separator
            }
            _ => b',',
        }
    }

    /// Whether only white space divides the cells, so that any sentence looks like a row.
    pub fn is_spaced(&self) -> bool {
        self.separator() == b' '
    }

    /// Whether the rows are lines of text, which may differ in length.
    fn has_lines(&self) -> bool {
        matches!(self.origin, Origin::Text { .. }) && self.former_rows.is_none()
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows.len()).map(|index| Row::new(self, index))
    }

    /// The sheet with these rows as its columns.
    pub fn transposed(&self, rows: &[Row<'_>]) -> Self {
        let mut swapped = Self::new(Arc::clone(&self.file), self.origin.clone());
        swapped.distinct = self.distinct.clone();
        swapped.former_rows = Some(rows.iter().map(|row| row.number()).collect());
        for column in 0..rows.first().map_or(0, |row| row.len()) {
            swapped.cells.extend(rows.iter().map(|row| row.id(column)));
            swapped.end_row(column as u64 + 1, "");
        }
        swapped
    }

    /// Refuses a merged cell that reaches a column that is read, in this row or below.
    pub fn check_merges(
        &self,
        first_row: u64,
        is_read: impl Fn(usize) -> bool,
    ) -> Result<(), InputError> {
        let is_filled = |merge: &&Merge| {
            let index = self.rows.binary_search_by_key(&merge.rows.start, |row| row.number);
            index.is_ok_and(|it| Row::new(self, it).id(merge.columns.start) != CellId::EMPTY)
        };
        let mut below = self.merges.iter().filter(|it| it.rows.end > first_row).filter(is_filled);
        match below.find(|it| (it.columns.start..it.columns.end.min(self.width)).any(&is_read)) {
            None => Ok(()),
            Some(merge) => Err(self.error_at(
                merge.rows.start,
                Some(merge.columns.start),
                "the cell is merged, and may stand for one cell or for all; \
                 unmerge it, and fill them in",
            )),
        }
    }

    /// A fault in the sheet as a whole.
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        InputError::new(Arc::clone(&self.file), cause)
    }

    /// A fault in the row of this number, or in one of its cells.
    #[cold]
    fn error_at(
        &self,
        number: u64,
        column: Option<usize>,
        cause: impl Into<Message>,
    ) -> InputError {
        let (row, column) = match &self.former_rows {
            None => (Some(number), column),
            Some(rows) => (column.and_then(|it| rows.get(it).copied()), Some(number as usize - 1)),
        };
        InputError {
            line: row,
            column: column.map(|column| column + 1),
            place: Some(self.place(row, column).into()),
            ..self.error(cause)
        }
    }

    /// A row, a column or a cell, in the words of the program that shows the sheet.
    fn place(&self, row: Option<u64>, column: Option<usize>) -> String {
        let letters = column.map(column_letters).unwrap_or_default();
        match (&self.origin, row, column) {
            (Origin::Workbook { sheet }, Some(row), Some(_)) => format!("{sheet}!{letters}{row}"),
            (Origin::Workbook { sheet }, Some(row), None) => format!("{sheet}, row {row}"),
            (Origin::Workbook { sheet }, None, _) => format!("{sheet}, column {letters}"),
            (_, Some(row), Some(_)) => format!("line {row}, column {letters}"),
            (_, Some(row), None) => format!("line {row}"),
            (_, None, _) => format!("column {letters}"),
        }
    }
}

#[cfg(not(feature = "workbooks"))]
pub fn read_workbook(_: &[u8], file: &Arc<str>, _: Option<&str>) -> Result<Sheet, InputError> {
    let cause = "this is a workbook or a zip archive, and this build reads none; save it as CSV, \
                 or build dlx-puzzles with its feature `workbooks`";
    Err(InputError::new(Arc::clone(file), cause))
}

/// `A` for column 0, and `AA` for column 26.
pub fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
