//! Cover files, in any of their dialects: `choice` names one, and its parser reads the file.
//!
//! A new dialect needs a parser, a line in [`parse`], and a heading, extension or setting in `choice`.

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

pub use write::WriteError;

use super::cover_file::{CoverFile, Format, Head, Reader};
use super::sheet::{Frame, Sheet, csv, read_workbook};
use super::text::{InputError, Lines, Setting};
use super::{knuth, matrix, program, rules, table};
use choice::Dialect;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

impl Reader {
    /// Reads the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or is not a valid cover file.
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<CoverFile, InputError> {
        let name = path.as_ref().to_string_lossy();
        let unopened = |error| InputError::new(&*name, format_args!("cannot open it: {error}"));
        self.read(&name, File::open(&path).map_err(unopened)?)
    }

    /// Reads `source` to its end; wrap a `String` in [`std::io::Cursor`]. Messages call it `name`,
    /// whose extension decides between two formats that both fit.
    ///
    /// # Errors
    /// As [`read_path`](Self::read_path).
    pub fn read(
        &self,
        name: &str,
        source: impl Read + Send + 'static,
    ) -> Result<CoverFile, InputError> {
        self.read_lines(&mut Lines::new(name, source).encoded(self.encoding))
    }

    /// Reads lines that the caller has opened, in the encoding that they were given.
    ///
    /// # Errors
    /// As [`read_path`](Self::read_path).
    pub fn read_lines(&self, lines: &mut Lines) -> Result<CoverFile, InputError> {
        read(lines, self)
    }

    /// Reads a matrix or a table that is in memory, as a file with the same cells is read.
    ///
    /// # Errors
    /// If it is no valid matrix, or with [`items`](Self::items) no valid table.
    pub fn read_frame(&self, frame: &Frame) -> Result<CoverFile, InputError> {
        let settings = self.clone().header(true);
        settings.contradiction().map_or(Ok(()), |cause| Err(frame.0.error(cause)))?;
        read_sheet(&frame.0, &settings)
    }
}

fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    settings.contradiction().map_or(Ok(()), |cause| Err(lines.error(cause)))?;
    if settings.is_grid {
        return rules::grid::read(lines, settings);
    } else if settings.takes_as_rules(lines.file()) {
        let rules = rules::RulesFile::parse(lines)?;
        return rules.read(settings, &mut |table| rules.open(table, settings));
    }
    let Some(bytes) = lines.workbook()? else { return read_text(lines, settings) };
    let sheet = read_workbook(&bytes, lines.file(), settings.sheet.as_deref())?;
    drop(bytes);
    if settings.format.is_some_and(|format| format != Format::Matrix) {
        return read_text(&mut lines_of(&sheet)?, settings);
    }
    read_sheet(&sheet, settings).map_err(|error| {
        let first_rows = sheet.rows().take(50).map(|row| row.texts().collect());
        match table::advice_on(first_rows) {
            Some(advice) if !settings.has_table_settings() => error.and(advice),
            _ => error,
        }
    })
}

fn read_sheet(sheet: &Sheet, settings: &Reader) -> Result<CoverFile, InputError> {
    if !settings.items.is_empty() {
        table::read(sheet, settings)
    } else if settings.transpose {
        matrix::transpose::read(sheet, settings)
    } else {
        matrix::read(sheet, settings)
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

fn read_text(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let head = Head::of(lines)?;
    let dialect = choice::choose(&head, lines.file(), settings).map_err(|it| lines.error(it))?;
    let chosen = settings.clone().format(dialect.format());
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
    settings: &Reader,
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

fn read_matrix(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    read_sheet(&matrix::sheet_of(lines, settings)?, settings)
}
