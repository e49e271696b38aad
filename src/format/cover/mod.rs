//! Cover files, in any of their dialects: `choice` names one, and its parser reads the file.
//!
//! A new dialect needs a parser, a line in [`parse`], and a heading, extension or flag in `choice`.

mod brackets;
mod choice;
mod indices;
mod json;
mod or_library;
#[cfg(test)]
mod properties;
mod sets;
mod sizes;
#[cfg(test)]
mod tests;
mod write;

pub use super::cover_file::{Format, Settings};
pub use write::{WriteError, write};

use super::cover_file::{CoverFile, Head};
use super::sheet::{Sheet, csv, workbook};
use super::text::{InputError, Lines, Setting};
use super::{knuth, matrix, program, table};
use choice::Dialect;
use std::io::Cursor;
use std::sync::Arc;

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    settings.contradiction().map_or(Ok(()), |cause| Err(lines.error(cause)))?;
    let Some(bytes) = lines.workbook()? else { return read_text(lines, settings) };
    let sheet =
        workbook::read(&bytes, workbook::Request { file: lines.file(), sheet: settings.sheet })?;
    drop(bytes);
    if settings.format.is_some_and(|format| format != Format::Matrix) {
        return read_text(&mut lines_of(&sheet)?, settings);
    }
    read_sheet(&sheet, settings).map_err(|error| {
        let first_rows = sheet.rows().take(50).map(|row| row.texts().collect());
        match table::advice_on(first_rows) {
            Some(advice) if !settings.has_table_flags() => error.and(advice),
            _ => error,
        }
    })
}

pub fn read_sheet(sheet: &Sheet, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    match settings {
        Settings { items: [_, ..], .. } => table::read(sheet, settings),
        Settings { transpose: true, .. } => matrix::transpose::read(sheet, settings),
        _ => matrix::read(sheet, settings),
    }
}

/// Lists may be kept in a workbook too, with a row for each line.
fn lines_of(sheet: &Sheet) -> Result<Lines, InputError> {
    sheet.check_merges(2, |_| true)?;
    let mut text = String::new();
    let mut number = 1;
    for row in sheet.rows() {
        text.extend((number..row.number()).map(|_| '\n'));
        text +=
            &Vec::from_iter(row.texts().map(|it| csv::cell(it, b','))).join(",").replace('\n', " ");
        number = row.number();
    }
    Ok(Lines::new(Arc::clone(sheet.file()), Cursor::new(text)))
}

fn read_text(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let head = Head::of(lines)?;
    let dialect = choice::choose(&head, lines.file(), settings).map_err(|it| lines.error(it))?;
    let chosen = Settings { format: Some(dialect.format()), ..settings };
    chosen.contradiction().map_or(Ok(()), |cause| Err(lines.error(cause)))?;
    parse(dialect, &head, lines, settings).map_err(|error| {
        match choice::advice(&head, dialect, settings) {
            Some(advice) if !error.interrupted && !error.message().names(Setting::Format) => {
                error.and(advice)
            }
            _ => error,
        }
    })
}

fn parse(
    dialect: Dialect,
    head: &Head,
    lines: &mut Lines,
    settings: Settings<'_>,
) -> Result<CoverFile, InputError> {
    match dialect {
        Dialect::Knuth => knuth::read(lines, settings),
        Dialect::SizedKnuth => sizes::read_above(knuth::read, lines, settings),
        Dialect::Brackets => brackets::read(lines, settings),
        Dialect::Matrix => read_matrix(lines, settings),
        Dialect::SizedMatrix => sizes::read_above(read_matrix, lines, settings),
        Dialect::Display => matrix::display::read(lines, settings),
        Dialect::Indices => indices::read(lines, settings),
        Dialect::Table => {
            table::read(&csv::read(lines, table::separator(head, settings))?, settings)
        }
        Dialect::Sets => sets::read(lines, settings),
        Dialect::Json => json::read(lines, settings),
        Dialect::Scp | Dialect::Spp => or_library::read(lines, settings),
        Dialect::Lp | Dialect::Mps => program::read(lines, dialect.format(), settings),
    }
}

fn read_matrix(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    read_sheet(&matrix::sheet_of(lines, settings)?, settings)
}
