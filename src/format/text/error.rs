//! What is wrong with an input, and where.

use super::message::{Message, message};
use super::setting::Mention;
use std::fmt;
use std::ops::Range;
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
    /// What is wrong, in words. It names settings as Rust does, until it is [spelled](Self::spelled).
    pub cause: String,
    /// Where `cause` names settings.
    pub(crate) mentions: Box<[(Range<usize>, Mention)]>,
    /// Reading was given up because the run was told to stop; the input is not at fault.
    pub(crate) interrupted: bool,
}

impl InputError {
    /// A fault in the file as a whole.
    pub fn new(file: impl Into<Arc<str>>, cause: impl Into<Message>) -> Self {
        let Message { text, mentions } = cause.into();
        Self {
            file: file.into(),
            line: None,
            column: None,
            place: None,
            cause: text,
            mentions: mentions.into(),
            interrupted: false,
        }
    }

    /// The same fault, with the settings that it names as `spell` gives them.
    #[must_use]
    pub fn spelled(&self, spell: &dyn Fn(&Mention) -> String) -> Self {
        self.clone().because(self.message().spelled(spell))
    }

    /// Whether the source gave up with [`Interrupted`]. The input is then not at fault.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    pub(crate) fn message(&self) -> Message {
        Message { text: self.cause.clone(), mentions: self.mentions.to_vec() }
    }

    /// Another fault at the same place.
    pub(crate) fn because(self, cause: impl Into<Message>) -> Self {
        let Message { text, mentions } = cause.into();
        Self { cause: text, mentions: mentions.into(), ..self }
    }

    /// The same fault, in this line from 1.
    #[must_use]
    pub fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same fault, with more said after its cause.
    #[must_use]
    pub fn and(self, more: impl Into<Message>) -> Self {
        let cause = message!("{}; {}", self.message(), more.into());
        self.because(cause)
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
