//! The dialects of cover files, and the format under which a user asks for each.

use super::{brackets, indices, sets, sized};
use crate::format::cover_file::{Format, Reader, Settings};
use crate::format::{knuth, matrix};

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
                _ if settings.cost_column.is_some() => matches!(dialect, Matrix | QuotedCommas),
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
        let matrix = || matrix::Reader::new(settings);
        match self {
            Self::Knuth => Box::new(knuth::Reader::new(settings)),
            Self::Brackets => Box::new(brackets::Reader::new(settings)),
            Self::Display => Box::new(matrix::Display::new(settings)),
            Self::Indices => Box::new(indices::Reader::new(settings)),
            Self::SizedMatrix => Box::new(sized::Reader::above(matrix())),
            Self::SizedKnuth => Box::new(sized::Reader::above(knuth::Reader::new(settings))),
            Self::Matrix => Box::new(matrix()),
            Self::QuotedCommas => Box::new(matrix().with_quoted_commas()),
            Self::Sets => Box::new(sets::Reader::new(settings)),
        }
    }
}
