//! The rows of a matrix, kept sparse until it is known which columns are items.

use super::cells::{Shape, Splitter, Value, not_a_bit_but_perhaps_a_cost};
use super::costs::CostCells;
use super::labels::{FirstColumn, SecondColumn, is_index_name, may_be_index_name};
use super::preamble::{Candidate, Header};
use crate::format::cover_file::rows::Rows;
use crate::format::cover_file::{ITEM_LIMIT, Warnings, over_limit};
use crate::format::text::{InputError, Line, quoted};
use std::borrow::Cow;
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
    /// The first row has a label.
    starts_with_label: bool,
    first_column: FirstColumn,
    second_column: SecondColumn,
    /// For each column, the first line on which it is blank.
    blank_on: Vec<Option<u64>>,
    writes_zeros: bool,
    cost_column: Option<usize>,
    costs: CostCells,
    /// The columns of the 1s.
    pub rows: Rows,
}

impl Table {
    pub fn new(row: Candidate, header: Option<Header>, line: Line<'_>) -> Result<Self, InputError> {
        let Candidate { mut splitter, shape } = row;
        if shape.cells > ITEM_LIMIT {
            return Err(line.error(over_limit(ITEM_LIMIT, "columns")));
        }
        let names = header.as_ref().map_or(&[][..], |header| &header.names);
        // pandas gives this name to row labels that it has read back as data.
        let is_item = |name: &String| !name.is_empty() && !name.starts_with("Unnamed: ");
        let mut first = match &header {
            Some(header) if header.short => 0,
            Some(_) => names.iter().position(is_item).unwrap_or(0),
            None if shape.others > 0 => shape.first_filled,
            None => 0,
        };
        // Where an index and a label stand side by side, only the second is left in doubt.
        let is_index = |column: usize| names.get(column).is_some_and(|name| is_index_name(name));
        let mut leading =
            splitter.cells(line.text).skip(first).map(|cell| cell.value == Value::Other);
        let is_text = [(); 2].map(|()| leading.next().unwrap_or(false));
        drop(leading);
        first += usize::from(is_index(first) && is_text[1] || is_text[0] && is_index(first + 1));
        let named_end = names.iter().rposition(is_item).map_or(0, |last| last + 1);
        Ok(Self {
            cost_column: splitter.cost_column(line.text),
            costs: CostCells::default(),
            splitter,
            header,
            narrowest: shape.filled_end.max(named_end),
            filled: vec![false; shape.cells],
            first,
            starts_with_label: shape.others > 0,
            first_column: FirstColumn::default(),
            blank_on: vec![None; shape.cells],
            writes_zeros: false,
            second_column: SecondColumn::default(),
            rows: Rows::default(),
        })
    }

    /// Whether the rows have labels, as far as they and the header have shown.
    pub fn has_labels(&self) -> bool {
        let header = self.header.as_ref();
        header.is_some_and(|header| header.short || self.first > 0)
            || self.name(self.first).is_some_and(is_index_name)
            || self.starts_with_label
            || self.first_column.first_other.is_some()
    }

    /// Whether the line is as wide as a row, and as much bits as anything else.
    pub fn nearly_holds(&mut self, line: &str) -> bool {
        let shape = Shape::of(line, &mut self.splitter);
        shape.cells == self.filled.len() && shape.bits > 0 && shape.bits >= shape.others
    }

    /// Whether the line is as wide as a row, and holds bits after its first cell.
    pub fn could_hold(&mut self, line: &str) -> bool {
        let shape = Shape::of(line, &mut self.splitter);
        shape.is_row() && shape.cells == self.filled.len()
    }

    pub fn push(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let (width, mut cells, mut label) = (self.filled.len(), 0, Cow::from(""));
        for (column, cell) in self.splitter.cells(line.text).enumerate() {
            cells += 1;
            if column == self.first {
                self.first_column.note(&cell, line);
                label.clone_from(&cell.text);
            } else if column == self.first + 1 {
                self.second_column.note(&label, cell.value);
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
                Value::One => self.rows.push(column),
                Value::Other if column == self.first => {}
                Value::Other => {
                    return Err(line.error_at(cell.place, not_a_bit_but_perhaps_a_cost(&cell.text)));
                }
            }
            self.filled[column] = true;
        }
        if cells < self.narrowest {
            let cause = format!("the row has {cells} cells, not {}", self.narrowest);
            return Err(line.error(cause).at_column(line.text.chars().count() + 1));
        }
        if let Some(cost) = self.costs.read(&mut self.splitter, line)? {
            self.rows.add_cost(cost);
        }
        self.rows.end_row(line)
    }

    /// The label of a row whose items start at this column: a name if it has one, or else a number.
    pub fn label(&mut self, row: &str, first_item: usize) -> Option<String> {
        let cells = self.splitter.cells(row).take(first_item).map(|cell| cell.text);
        let labels = cells.filter(|text| !text.is_empty());
        labels.max_by_key(|text| text.parse::<u64>().is_err()).map(Cow::into_owned)
    }

    fn width(&self) -> usize {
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
        self.doubt_index(start, file, warnings);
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
        Ok(if self.writes_zeros || self.header.is_some() {
            used
        } else {
            (left..=right).filter(|&column| Some(column) != self.cost_column).collect()
        })
    }

    /// Warns if the first item, in this column, could as well be an index of 0s and 1s.
    fn doubt_index(&self, column: usize, file: &Arc<str>, warnings: &mut Warnings) {
        let name = (column < self.width()).then(|| self.name(column)).flatten();
        let counts = match column > self.first {
            true => self.second_column.could_be_index() && self.first_column.last_number.is_none(),
            false => self.first_column.counts_rows() && name.is_some_and(may_be_index_name),
        };
        if column + 1 < self.width() && (counts || name.is_some_and(is_index_name)) {
            let which = name.map_or_else(|| (column + 1).to_string(), quoted);
            let cause =
                format!("column {which} is read as an item; remove it if it numbers the rows");
            warnings.push(|| InputError::new(Arc::clone(file), cause));
        }
    }

    fn first_column_is_labels(&self, warnings: &mut Warnings) -> Result<bool, InputError> {
        let column = &self.first_column;
        let short_header = self.header.as_ref().filter(|header| header.short);
        match (&column.first_other, short_header) {
            (None, None) => {
                let name = self.name(self.first).filter(|name| is_index_name(name));
                let Some((name, header)) = name.zip(self.header.as_ref()) else { return Ok(false) };
                let is_index = column.counts_rows() && self.first + 1 < self.width();
                if is_index {
                    let cause = format!("column {} is read as row labels", quoted(name));
                    warnings.push(|| header.line.get().error(cause));
                }
                Ok(is_index)
            }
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
