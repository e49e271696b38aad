//! A cover problem as a file gave it, and what the readers of both formats share.

use crate::format::text::{InputError, Line};
use dlx::{OptionId, Problem};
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

pub fn dropped_option(position: usize) -> String {
    format!("the option has no primary item, so it is dropped; it keeps position {position}")
}

/// One format's reading of a file, fed with its lines that are not blank.
pub trait Reader {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError>;
    /// How many lines have looked like this format's options.
    fn evidence(&self) -> usize;
    fn finish(self, file: &Arc<str>) -> Result<CoverFile, InputError>;
}
