//! Cover files, in Knuth's format or as a 0/1 matrix.
//!
//! No rule of thumb tells the two apart, so both readers take each line until one of them fails.

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

use super::cover_file::{CoverFile, Reader};
use super::text::{InputError, Line, Lines};
use super::{knuth, matrix};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Knuth,
    Matrix,
}

impl Format {
    fn of_extension(file: &str) -> Option<Self> {
        match &*Path::new(file).extension()?.to_str()?.to_ascii_lowercase() {
            "dlx" => Some(Self::Knuth),
            "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// None: whichever format the file is valid in.
    pub format: Option<Format>,
    /// The secondary columns of a matrix.
    pub secondary: &'a [String],
    pub keep_texts: bool,
}

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let knuth = knuth::Reader::new(settings.keep_texts);
    let matrix = matrix::Reader::new(settings.keep_texts, settings.secondary);
    match settings.format {
        Some(Format::Knuth) => read_as(knuth, lines),
        Some(Format::Matrix) => read_as(matrix, lines),
        None => read_either(Attempt::new(knuth), Attempt::new(matrix), lines),
    }
}

fn read_as(mut reader: impl Reader, lines: &mut Lines) -> Result<CoverFile, InputError> {
    while let Some(line) = lines.next_line()? {
        if !line.text.trim_ascii_start().is_empty() {
            reader.take(line)?;
        }
    }
    reader.finish(lines.file())
}

struct Attempt<R> {
    reader: Result<R, InputError>,
    evidence: usize,
}

impl<R: Reader> Attempt<R> {
    fn new(reader: R) -> Self {
        Self { reader: Ok(reader), evidence: 0 }
    }

    #[inline]
    fn take(&mut self, line: Line<'_>) {
        let Ok(reader) = &mut self.reader else { return };
        let taken = reader.take(line);
        self.evidence = reader.evidence();
        if let Err(error) = taken {
            self.reader = Err(error);
        }
    }
}

fn read_either(
    mut knuth: Attempt<impl Reader>,
    mut matrix: Attempt<impl Reader>,
    lines: &mut Lines,
) -> Result<CoverFile, InputError> {
    while (knuth.reader.is_ok() || matrix.reader.is_ok())
        && let Some(line) = lines.next_line()?
    {
        if !line.text.trim_ascii_start().is_empty() {
            knuth.take(line);
            matrix.take(line);
        }
    }
    let named = Format::of_extension(lines.file());
    let likelier = if matrix.evidence > knuth.evidence { Format::Matrix } else { Format::Knuth };
    let as_knuth = knuth.reader.and_then(|reader| reader.finish(lines.file()));
    let as_matrix = matrix.reader.and_then(|reader| reader.finish(lines.file()));
    let despite_name = |mut file: CoverFile, error: InputError, read_as| {
        let cause = format!("{}; so the file was read as {read_as}", error.cause);
        file.warnings.push(|| InputError { cause, ..error });
        Ok(file)
    };
    match (as_knuth, as_matrix, named) {
        (Ok(_), Ok(_), None) => Err(lines.error(
            "the file is valid both in Knuth's format and as a 0/1 matrix; \
             choose with --format knuth or --format matrix",
        )),
        // Any header without rows would pass for an item line.
        (Ok(_), Err(error), Some(Format::Matrix)) if knuth.evidence == 0 => Err(error),
        (Ok(file), Err(error), Some(Format::Matrix)) => despite_name(file, error, "Knuth's format"),
        (Err(error), Ok(file), Some(Format::Knuth)) => despite_name(file, error, "a 0/1 matrix"),
        (Ok(file), Err(_), _) | (Err(_), Ok(file), _) => Ok(file),
        (as_knuth, as_matrix, _) => match named.unwrap_or(likelier) {
            Format::Knuth => as_knuth,
            Format::Matrix => as_matrix,
        },
    }
}
