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
use super::text::{InputError, Lines};
use super::{knuth, matrix, program};
use choice::Dialect;

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let refuse = |settings: Settings<'_>, lines: &Lines| {
        settings.contradiction().map_or(Ok(()), |cause| Err(lines.error(cause)))
    };
    refuse(settings, lines)?;
    let head = Head::of(lines)?;
    let dialect = choice::choose(&head, lines.file(), settings).map_err(|it| lines.error(it))?;
    refuse(Settings { format: Some(dialect.format()), ..settings }, lines)?;
    parse(dialect, lines, settings).map_err(|error| {
        match choice::advice(&head, dialect, settings) {
            Some(advice) if !error.interrupted && !error.cause.contains("--format") => {
                error.and(advice)
            }
            _ => error,
        }
    })
}

fn parse(
    dialect: Dialect,
    lines: &mut Lines,
    settings: Settings<'_>,
) -> Result<CoverFile, InputError> {
    match dialect {
        Dialect::Knuth => knuth::read(lines, settings),
        Dialect::SizedKnuth => sizes::read_above(knuth::read, lines, settings),
        Dialect::Brackets => brackets::read(lines, settings),
        Dialect::Matrix => matrix::read(lines, settings),
        Dialect::SizedMatrix => sizes::read_above(matrix::read, lines, settings),
        Dialect::Display => matrix::display::read(lines, settings),
        Dialect::Indices => indices::read(lines, settings),
        Dialect::Transposed => matrix::transpose::read(lines, settings),
        Dialect::Table => matrix::named::read(lines, settings),
        Dialect::Sets => sets::read(lines, settings),
        Dialect::Json => json::read(lines, settings),
        Dialect::Scp | Dialect::Spp => or_library::read(lines, settings),
        Dialect::Lp | Dialect::Mps => program::read(lines, dialect.format(), settings),
    }
}
