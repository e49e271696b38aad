//! The dialects of cover files, and the format under which a user asks for each.

use super::{brackets, indices, sets, sized};
use crate::format::cover_file::Reader;
use crate::format::{knuth, matrix};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Knuth,
    Matrix,
    Indices,
    Sets,
}

impl Format {
    pub fn of_extension(file: &str) -> Option<Self> {
        match &*Path::new(file).extension()?.to_str()?.to_ascii_lowercase() {
            "dlx" => Some(Self::Knuth),
            "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }

    /// Its name in a sentence, and after `--format`.
    pub fn names(self) -> (&'static str, &'static str) {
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
    /// None: whichever format the file is valid in. A list of sets must be asked for.
    pub format: Option<Format>,
    /// The secondary items, in any format but Knuth's.
    pub secondary: &'a [String],
    pub keep_texts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Knuth,
    Brackets,
    Display,
    Indices,
    SizedMatrix,
    SizedKnuth,
    Matrix,
    /// A matrix in which `"1,0"` is a number, and not the name of a square.
    QuotedCommas,
    Sets,
}

impl Dialect {
    /// Those that the settings allow. Of two that fail alike, the earlier is the likelier.
    pub fn allowed(settings: Settings<'_>) -> impl Iterator<Item = Self> {
        use Dialect::*;
        [Knuth, Brackets, Display, Indices, SizedMatrix, SizedKnuth, Matrix, QuotedCommas, Sets]
            .into_iter()
            .filter(move |dialect| match (settings.format, dialect.format()) {
                (Some(wanted), format) => format == wanted,
                (None, Format::Knuth) => settings.secondary.is_empty(),
                (None, format) => format != Format::Sets,
            })
    }

    pub fn format(self) -> Format {
        match self {
            Self::Knuth | Self::Brackets | Self::SizedKnuth => Format::Knuth,
            Self::Display | Self::SizedMatrix | Self::Matrix | Self::QuotedCommas => Format::Matrix,
            Self::Indices => Format::Indices,
            Self::Sets => Format::Sets,
        }
    }

    pub fn reader(self, settings: Settings<'_>) -> Box<dyn Reader + '_> {
        let Settings { secondary, keep_texts, .. } = settings;
        let matrix = || matrix::Reader::new(keep_texts, secondary);
        match self {
            Self::Knuth => Box::new(knuth::Reader::new(keep_texts)),
            Self::Brackets => Box::new(brackets::Reader::new(keep_texts)),
            Self::Display => Box::new(matrix::Display::new(keep_texts, secondary)),
            Self::Indices => Box::new(indices::Reader::new(keep_texts, secondary)),
            Self::SizedMatrix => Box::new(sized::Reader::above(matrix())),
            Self::SizedKnuth => Box::new(sized::Reader::above(knuth::Reader::new(keep_texts))),
            Self::Matrix => Box::new(matrix()),
            Self::QuotedCommas => Box::new(matrix().with_quoted_commas()),
            Self::Sets => Box::new(sets::Reader::new(keep_texts, secondary)),
        }
    }
}
