//! A matrix whose columns are the options.

use super::cells::{Value, splitter_for};
use super::records::{Record, is_comment};
use crate::format::cover_file::{CoverFile, Head, Settings};
use crate::format::text::{InputError, Lines, csv_cell};
use std::io::Cursor;

/// Writes each column as a row, and reads those.
pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut splitter = splitter_for(&Head::of(lines)?.texts());
    let separator = if splitter.is_space() { b',' } else { splitter.separator };
    let (mut columns, mut titles) = (Vec::<String>::new(), Vec::new());
    while let Some(row) = Record::next(lines, &mut splitter)? {
        let (cells, width) = (row.values.len(), columns.len());
        let is_lone = row.values.iter().filter(|it| **it != Value::Blank).count() == 1;
        if is_comment(row.text()) && (is_lone || splitter.is_space()) {
            continue;
        } else if width == 0 && row.value(0).is_text() && is_lone {
            titles.push(row.error("skipped as a title"));
            continue;
        } else if width == 0 {
            columns.resize(cells, String::new());
        } else if cells < width || row.filled_end() > width {
            return Err(row.error(format!("the row has {cells} cells, not {width}")));
        }
        for (column, cell) in columns.iter_mut().zip(row.cells.iter()) {
            column.extend((width > 0).then_some(char::from(separator)));
            *column += &csv_cell(cell, separator);
        }
    }
    let placed = |fault: InputError| {
        let part = fault.line.map_or("the table".into(), |line| format!("column {line}"));
        lines.error(format!("{part}, with rows and columns swapped: {}", fault.cause))
    };
    let mut rows = Lines::new(lines.file().clone(), Cursor::new(columns.join("\n")));
    let mut file = super::read(&mut rows, settings).map_err(placed)?;
    titles.extend(file.warnings.first.drain(..).map(placed));
    titles.into_iter().for_each(|warning| file.warnings.push(|| warning));
    Ok(file)
}
