//! The readers' settings as messages name them, so that each front end can spell them its own way.

use std::fmt;

/// A setting of [`cover::Reader`](crate::cover::Reader) or of
/// [`sudoku::Reader`](crate::text::sudoku::Reader).
///
/// The list is exhaustive, so that a front end fails to compile until it can spell a new setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The format of a cover file.
    Format,
    /// The secondary items.
    Secondary,
    /// The column of costs.
    CostColumn,
    /// Whether the first line names the items.
    Header,
    /// The columns of labels or notes.
    Labels,
    /// How often items are covered.
    Times,
    /// The penalties of soft rules.
    Soft,
    /// The columns of weights.
    Weights,
    /// The columns whose cells name items.
    Items,
    /// The column that groups rows into options.
    OptionsColumn,
    /// What divides the items in a cell.
    Split,
    /// The row of lower bounds.
    AtLeast,
    /// The row of upper bounds.
    AtMost,
    /// That a matrix's columns are the options.
    Transpose,
    /// That names which look alike are different.
    ExactNames,
    /// A workbook's sheet.
    Sheet,
    /// The encoding of the text.
    Encoding,
    /// The rows of a Sudoku.
    Size,
    /// The shape of a Sudoku's boxes.
    Boxes,
    /// How a Sudoku's digits are written.
    Symbols,
    /// That a Sudoku has diagonals.
    Diagonal,
    /// That a Sudoku has jigsaw regions.
    Regions,
}

/// A value that a message suggests for a [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingValue {
    /// Yes or no.
    Truth(bool),
    /// A size.
    Number(usize),
    /// A format, by its [name](crate::cover::Format::name).
    Format(&'static str),
    /// A word that needs no quoting in a shell, such as `none`, `utf-16le` or `1-9`.
    Word(String),
    /// The text that divides the items in a cell.
    Divider(String),
    /// The names of one or more columns.
    Columns(Vec<String>),
}

/// A part of a message that a front end may word in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A setting, whatever its value.
    Setting(Setting),
    /// The setting whose value is at fault. A colon and the cause follow it.
    Subject(Setting),
    /// A setting with the value to give it.
    Choice(Setting, SettingValue),
    /// Another value for the setting that was just named.
    Alternative(SettingValue),
    /// A line of a [`Frame`](crate::cover::Frame), where the header is line 1.
    Line(u64),
}

impl Setting {
    pub(crate) fn is(self, value: impl Into<SettingValue>) -> Mention {
        Mention::Choice(self, value.into())
    }

    /// The method of the reader that sets it.
    fn method(self) -> &'static str {
        match self {
            Self::Format => "format",
            Self::Secondary => "secondary",
            Self::CostColumn => "cost_column",
            Self::Header => "header",
            Self::Labels => "labels",
            Self::Times => "times",
            Self::Soft => "soft",
            Self::Weights => "weights",
            Self::Items => "items",
            Self::OptionsColumn => "options_column",
            Self::Split => "split",
            Self::AtLeast => "at_least",
            Self::AtMost => "at_most",
            Self::Transpose => "transpose",
            Self::ExactNames => "exact_names",
            Self::Sheet => "sheet",
            Self::Encoding => "encoding",
            Self::Size => "size",
            Self::Boxes => "boxes",
            Self::Symbols => "symbols",
            Self::Diagonal => "expect_diagonals",
            Self::Regions => "expect_regions",
        }
    }
}

impl From<bool> for SettingValue {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<usize> for SettingValue {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for SettingValue {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Format(name) => {
                let mut letters = name.chars();
                let initial = letters.next().unwrap_or_default().to_ascii_uppercase();
                write!(f, "Format::{initial}{}", letters.as_str())
            }
            Self::Word(text) | Self::Divider(text) => write!(f, "{text:?}"),
            Self::Columns(names) => write!(f, "{:?}", names.join(",")),
        }
    }
}

impl Mention {
    /// The words for Rust's users, which name the reader's methods.
    pub fn in_rust(&self) -> String {
        match self {
            Self::Setting(setting) | Self::Subject(setting) => {
                format!("`Reader::{}`", setting.method())
            }
            Self::Choice(setting, value) => format!("`Reader::{}({value})`", setting.method()),
            Self::Alternative(value) => format!("`{value}`"),
            Self::Line(number) => format!("line {number}"),
        }
    }
}
