//! What the caller says about a cover file, beyond what the file says itself.

use std::path::Path;

/// A format of cover files. Each has several dialects, which are told apart when reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A line of items, then an option a line, as Knuth's DLX programs and miniexact take them.
    Knuth,
    /// A 0/1 matrix: a column is an item, and a row is an option.
    Matrix,
    /// Lists of item numbers, below a line of sizes, `p ec` or `p xcc`.
    Indices,
    /// A bare list of sets. It is never detected, so it must be asked for.
    Sets,
}

impl Format {
    pub(crate) fn of_extension(file: &str) -> Option<Self> {
        match &*Path::new(file).extension()?.to_str()?.to_ascii_lowercase() {
            "dlx" => Some(Self::Knuth),
            "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }

    /// Its name in a sentence, and after `--format`.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Knuth => ("Knuth's format", "knuth"),
            Self::Matrix => ("a 0/1 matrix", "matrix"),
            Self::Indices => ("lists of indices", "indices"),
            Self::Sets => ("a list of sets", "sets"),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// None: the file shows its format. A list of sets must be asked for.
    pub format: Option<Format>,
    /// The secondary items, in any format but Knuth's.
    pub secondary: &'a [String],
    /// A matrix's column of costs, by name or by number from 1.
    pub cost_column: Option<&'a str>,
    /// Whether the first line of a matrix or of sets names the items; None: the file shows it.
    pub header: Option<bool>,
    /// A matrix's columns that are no items, or `none`; empty: the file shows them.
    pub labels: &'a [String],
    /// The bounds of each primary item that has none of its own, if not 1 and 1.
    pub times: Option<(u32, u32)>,
    /// Whether to keep each option's text and label.
    pub keep_texts: bool,
}

impl Settings<'_> {
    /// The format that was asked for, by its name or by a flag that only it takes.
    pub fn asked_format(&self) -> Option<Format> {
        let is_table =
            self.cost_column.is_some() || !self.labels.is_empty() || self.header.is_some();
        self.format.or(is_table.then_some(Format::Matrix))
    }

    /// Why no file can be read with these settings, if none can.
    pub fn contradiction(&self) -> Option<&'static str> {
        match self.format {
            Some(Format::Knuth) if !self.secondary.is_empty() => Some(
                "--secondary is for matrices and lists; in Knuth's format, secondary items follow a `|`",
            ),
            Some(format) if format != Format::Matrix && self.cost_column.is_some() => {
                Some("--cost is for matrices; in Knuth's format, a cost is written as in `a b |7`")
            }
            Some(format) if format != Format::Matrix && !self.labels.is_empty() => {
                Some("--labels is for matrices")
            }
            Some(Format::Knuth | Format::Indices) if self.header.is_some() => {
                Some("--header is for matrices and lists of sets")
            }
            _ => None,
        }
    }
}
