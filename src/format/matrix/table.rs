//! The rows of a matrix, kept sparse until it is known which columns are items.

use super::cells::{Cell, Shape, Splitter, Value};
use super::preamble::{Candidate, Header, not_a_bit};
use crate::format::cover_file::{ITEM_LIMIT, OPTION_LIMIT, Warnings, over_limit};
use crate::format::text::{InputError, Line};
use std::sync::Arc;

pub struct Table {
    splitter: Splitter,
    header: Option<Header>,
    /// The fewest cells of a row: blank ones at the end may be missing.
    narrowest: usize,
    /// For each column, whether any of its cells is filled.
    filled: Vec<bool>,
    /// The columns before this one are a margin, or row labels under a blank corner.
    first: usize,
    first_column: FirstColumn,
    /// For each column, the first line on which it is blank.
    blank_on: Vec<Option<u64>>,
    writes_zeros: bool,
    /// The columns of all 1s, row after row.
    ones: Vec<u32>,
    /// For each row, its line and where its 1s end.
    rows: Vec<(u64, usize)>,
}

/// What has been seen in the column that may hold row labels.
#[derive(Default)]
struct FirstColumn {
    any_blank: bool,
    zeros: usize,
    ones: usize,
    others: usize,
    first_other: Option<InputError>,
    out_of_order: bool,
    last_number: Option<u64>,
}

impl FirstColumn {
    fn note(&mut self, cell: &Cell<'_>, line: Line<'_>) {
        match cell.value {
            Value::Blank => self.any_blank = true,
            Value::Zero => self.zeros += 1,
            Value::One => self.ones += 1,
            Value::Other => {
                self.others += 1;
                self.first_other
                    .get_or_insert_with(|| line.error_at(cell.place, not_a_bit(&cell.text)));
            }
        }
        let number = cell.text.parse().ok();
        self.out_of_order |= number <= self.last_number;
        self.last_number = number;
    }

    /// Labels differ from each other, and a slip or two in a column of bits makes none.
    fn could_be_labels(&self) -> bool {
        let bits = self.zeros + self.ones;
        let convincing = (bits == 0 && !self.any_blank) || !self.out_of_order || self.others > 2;
        self.zeros <= 1 && self.ones <= 1 && convincing
    }
}

impl Table {
    pub fn new(row: Candidate, header: Option<Header>, line: Line<'_>) -> Result<Self, InputError> {
        let Candidate { splitter, shape } = row;
        if shape.cells > ITEM_LIMIT {
            return Err(line.error(over_limit(ITEM_LIMIT, "columns")));
        }
        let names = header.as_ref().map_or(&[][..], |header| &header.names);
        // pandas gives this name to row labels that it has read back as data.
        let is_item = |name: &String| !name.is_empty() && !name.starts_with("Unnamed: ");
        let first = match &header {
            Some(header) if header.short => 0,
            Some(_) => names.iter().position(is_item).unwrap_or(0),
            None if shape.others > 0 => shape.first_filled,
            None => 0,
        };
        let named_end = names.iter().rposition(is_item).map_or(0, |last| last + 1);
        Ok(Self {
            splitter,
            header,
            narrowest: shape.filled_end.max(named_end),
            filled: vec![false; shape.cells],
            first,
            first_column: FirstColumn::default(),
            blank_on: vec![None; shape.cells],
            writes_zeros: false,
            ones: Vec::new(),
            rows: Vec::new(),
        })
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Whether the line is as wide as a row, and holds bits after its first cell.
    pub fn could_hold(&mut self, line: &str) -> bool {
        let shape = Shape::of(line, &mut self.splitter);
        shape.is_row() && shape.cells == self.filled.len()
    }

    pub fn push(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if self.rows.len() == OPTION_LIMIT {
            return Err(line.error(over_limit(OPTION_LIMIT, "rows")));
        }
        let (width, mut cells) = (self.filled.len(), 0);
        for (column, cell) in self.splitter.cells(line.text).enumerate() {
            cells += 1;
            if column == self.first {
                self.first_column.note(&cell, line);
            }
            match cell.value {
                _ if column < self.first => continue,
                Value::Blank if column >= width => continue,
                _ if column >= width => {
                    let cause = format!("the row has more cells than the {width} of the first");
                    return Err(line.error_at(cell.place, cause));
                }
                Value::Blank => {
                    self.blank_on[column].get_or_insert(line.number);
                    continue;
                }
                Value::Zero => self.writes_zeros |= column > self.first,
                Value::One => self.ones.push(column as u32),
                Value::Other if column == self.first => {}
                Value::Other => return Err(line.error_at(cell.place, not_a_bit(&cell.text))),
            }
            self.filled[column] = true;
        }
        if cells < self.narrowest {
            let cause = format!("the row has {cells} cells, not {}", self.narrowest);
            return Err(line.error(cause).at_column(line.text.chars().count() + 1));
        }
        self.rows.push((line.number, self.ones.len()));
        Ok(())
    }

    /// Each row's line, and the columns of its 1s.
    pub fn rows(&self) -> impl Iterator<Item = (u64, &[u32])> {
        let mut start = 0;
        self.rows
            .iter()
            .map(move |&(line, end)| (line, &self.ones[std::mem::replace(&mut start, end)..end]))
    }

    pub fn width(&self) -> usize {
        self.filled.len()
    }

    /// The column's name in the header, if it has one.
    pub fn name(&self, column: usize) -> Option<&str> {
        Some(&*self.header.as_ref()?.names[column]).filter(|name| !name.is_empty())
    }

    /// The columns that are items: all but row labels and empty margins.
    pub fn item_columns(
        &self,
        file: &Arc<str>,
        warnings: &mut Warnings,
    ) -> Result<Vec<usize>, InputError> {
        let start = self.first + usize::from(self.first_column_is_labels(warnings)?);
        let is_used = |&column: &usize| self.filled[column] || self.name(column).is_some();
        let used: Vec<_> = (start..self.width()).filter(is_used).collect();
        let fault = |cause: &str| InputError::new(Arc::clone(file), cause);
        let (Some(&left), Some(&right)) = (used.first(), used.last()) else {
            return Err(fault("the matrix has no column of 0s and 1s"));
        };
        if let Some(header) = &self.header
            && let Some(column) = used.iter().find(|&&column| self.name(column).is_none())
        {
            return Err(header.line.get().error(format!("cell {} has no name", column + 1)));
        }
        let first_blank = used.iter().filter_map(|&column| self.blank_on[column]).min();
        let has_margin = self.header.is_none() && (left > start || right + 1 < self.width());
        match first_blank {
            Some(line) if self.writes_zeros => {
                warnings.push(|| fault("empty cells are read as 0").at_line(line));
            }
            Some(_) if has_margin => {
                warnings.push(|| fault("empty columns at the edge are left out, not read as 0s"));
            }
            _ => {}
        }
        // Where blanks stand for 0, an empty column between others is an item in no option.
        Ok(if self.writes_zeros || self.header.is_some() { used } else { (left..=right).collect() })
    }

    fn first_column_is_labels(&self, warnings: &mut Warnings) -> Result<bool, InputError> {
        let column = &self.first_column;
        let short_header = self.header.as_ref().filter(|header| header.short);
        match (&column.first_other, short_header) {
            (None, None) => Ok(false),
            (_, Some(_)) if column.could_be_labels() => Ok(true),
            (_, Some(header)) => {
                let (names, cells) = (self.width() - 1, self.width());
                let cause = format!("the header has {names} cells, but the rows {cells}");
                Err(header.line.get().error(cause))
            }
            (Some(other), None) if column.could_be_labels() => {
                if column.last_number.is_some() {
                    let cause = format!("{}, so its column is read as row labels", other.cause);
                    warnings.push(|| InputError { cause, ..other.clone() });
                }
                Ok(true)
            }
            (Some(other), None) => Err(other.clone()),
        }
    }
}
