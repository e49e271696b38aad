//! What is wrong with an input, and where.

use std::fmt;
use std::sync::Arc;

/// A fault in an input, shown as `FILE: line 3, column 7: CAUSE`. Warnings use it too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file's name.
    pub file: Arc<str>,
    /// From 1; none if the fault is in the file as a whole.
    pub line: Option<u64>,
    /// From 1: in cells if the fault is in a table, or else in characters.
    pub column: Option<usize>,
    /// The line and the column as a spreadsheet names them, such as `Staff!B7`.
    pub(crate) place: Option<Box<str>>,
    /// What is wrong, in words.
    pub cause: String,
    /// Reading was given up because the run was told to stop; the input is not at fault.
    pub(crate) interrupted: bool,
}

impl InputError {
    /// A fault in the file as a whole.
    pub(crate) fn new(file: impl Into<Arc<str>>, cause: impl fmt::Display) -> Self {
        let file = file.into();
        let cause = cause.to_string();
        Self { file, line: None, column: None, place: None, cause, interrupted: false }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same fault, with more said after its cause.
    pub(crate) fn and(self, more: impl fmt::Display) -> Self {
        Self { cause: format!("{}; {more}", self.cause), ..self }
    }

    pub(crate) fn at_column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        if let Some(place) = &self.place {
            return write!(f, ": {place}: {}", self.cause);
        }
        if let Some(line) = self.line {
            write!(f, ": line {line}")?;
        }
        if let Some(column) = self.column {
            write!(f, ", column {column}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for InputError {}

/// The payload of the I/O error with which a source gives up because the run is stopping.
#[derive(Debug, thiserror::Error)]
#[error("stopped while reading")]
pub struct Interrupted;

/// A piece of input for a message: in backticks, cut short, and safe to show on a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::from("`");
    for c in text.chars().take(LONGEST) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}
