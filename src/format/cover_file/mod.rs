//! A cover problem as a file gave it, and what the readers of all dialects share.

mod annotated;
pub mod cost;
pub mod draft;
pub mod rows;
mod secondary;
mod settings;
mod texts;

pub use annotated::Annotated;
pub use settings::{Format, Settings};
pub use texts::{OptionTexts, trailing_comment};

use crate::format::text::{InputError, Line};
use dlx::{BuildError, Decimal, Objective, OptionId, Problem, Sense};
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::Arc;

/// The most items, or columns of a matrix.
pub const ITEM_LIMIT: usize = 10_000_000;
/// The most options, or rows of a matrix.
pub const OPTION_LIMIT: usize = 100_000_000;
const WARNINGS_KEPT: usize = 10;

/// A cover file that has been read.
///
/// A method that takes an id panics if the id is beyond this file's.
#[derive(Debug)]
pub struct CoverFile {
    pub(crate) problem: Problem,
    /// One for each option, if the problem cannot hold them.
    pub(crate) costs: Option<Vec<Decimal>>,
    pub(crate) texts: OptionTexts,
    pub(crate) warnings: Warnings,
}

impl CoverFile {
    /// Its items and options. The problem has the file's costs only if all are whole numbers from
    /// 0, so optimise through [`objective`](Self::objective), which always has them.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether the file gives any cost.
    pub fn has_costs(&self) -> bool {
        self.costs.is_some() || self.problem.has_costs()
    }

    /// The option's cost as it was typed; 1 for every option of a file without costs.
    pub fn cost(&self, option: OptionId) -> Decimal {
        let own = || self.problem.cost(option).into();
        self.costs.as_ref().map_or_else(own, |costs| costs[option.index()])
    }

    /// The problem with the file's costs, to be minimised or maximised.
    ///
    /// # Errors
    /// As [`Objective::with_costs`].
    pub fn objective(&self, sense: Sense) -> Result<Objective, BuildError> {
        match self.costs {
            Some(_) => Objective::with_costs(&self.problem, sense, |option| self.cost(option)),
            None => Objective::new(&self.problem, sense),
        }
    }

    /// The option as the file wrote it.
    pub fn text(&self, option: OptionId) -> &str {
        self.texts.get(option)
    }

    /// The option's trailing `// comment`, its row's label, or its set's name.
    pub fn label(&self, option: OptionId) -> Option<&str> {
        self.texts.label(option)
    }

    /// The first ten things that were doubtful in the file, each with its place.
    pub fn warnings(&self) -> &[InputError] {
        &self.warnings.first
    }

    pub(crate) fn annotated(&self) -> Annotated<'_, ()> {
        let labels = Box::new(|option| self.label(option));
        Annotated { problem: &self.problem, costs: self.costs.as_deref(), labels }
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
