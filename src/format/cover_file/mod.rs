//! A cover problem as a file gave it, and what the readers of all dialects share.

pub mod draft;
pub mod rows;
mod secondary;

use crate::format::text::{InputError, Line};
use dlx::{OptionId, Problem};
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::Arc;

/// The most items, or columns of a matrix.
pub const ITEM_LIMIT: usize = 10_000_000;
/// The most options, or rows of a matrix.
pub const OPTION_LIMIT: usize = 100_000_000;
const WARNINGS_KEPT: usize = 10;

#[derive(Debug)]
pub struct CoverFile {
    pub problem: Problem,
    pub texts: OptionTexts,
    pub warnings: Warnings,
}

/// Each option as the file wrote it, if a command wants to print options.
#[derive(Debug)]
pub struct OptionTexts {
    wanted: bool,
    text: String,
    ends: Vec<usize>,
}

impl OptionTexts {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, text: String::new(), ends: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if self.wanted {
            self.text.push_str(text);
            self.ends.push(self.text.len());
        }
    }

    /// # Panics
    /// If the texts were not wanted.
    #[inline]
    pub fn get(&self, option: OptionId) -> &str {
        let start = option.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[option.index()]]
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}

/// The first few warnings, and the number of the others.
#[derive(Debug, Default)]
pub struct Warnings {
    pub first: Vec<InputError>,
    pub others: u64,
}

impl Warnings {
    pub fn push(&mut self, warning: impl FnOnce() -> InputError) {
        if self.first.len() < WARNINGS_KEPT { self.first.push(warning()) } else { self.others += 1 }
    }
}

pub fn over_limit(limit: usize, things: &str) -> String {
    format!("over the limit of {limit} {things}")
}

/// `None` unless the text is all digits; an error if the number is too large.
pub fn number<N: FromStr<Err = ParseIntError>>(text: &str) -> Option<Result<N, ParseIntError>> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse())
}

/// One dialect's reading of a file, fed with its lines that are not blank.
pub trait Reader {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError>;
    /// How many lines have looked like this dialect's.
    fn evidence(&self) -> usize;
    fn finish(self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError>;
}

/// A reader among several, which ignores the lines after its first fault.
pub struct Attempt<R: ?Sized> {
    reader: Result<Box<R>, InputError>,
    evidence_at_fault: usize,
}

impl<R: Reader + ?Sized> Attempt<R> {
    pub fn new(reader: Box<R>) -> Self {
        Self { reader: Ok(reader), evidence_at_fault: 0 }
    }

    /// Says whether the reading still holds.
    #[inline]
    pub fn take(&mut self, line: Line<'_>) -> bool {
        let Ok(reader) = &mut self.reader else { return false };
        let Err(error) = reader.take(line) else { return true };
        self.evidence_at_fault = reader.evidence();
        self.reader = Err(error);
        false
    }

    pub fn evidence(&self) -> usize {
        self.reader.as_ref().map_or(self.evidence_at_fault, |reader| reader.evidence())
    }

    pub fn fault(&self) -> Option<&InputError> {
        self.reader.as_ref().err()
    }

    pub fn finish(self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        self.reader?.finish(file)
    }
}
