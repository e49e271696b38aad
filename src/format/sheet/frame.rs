//! A table that a program holds in memory, such as a data frame.

use super::{CellKind, LIST_DIVIDER, Origin, Sheet, cells, clock};
use std::borrow::Cow;

/// A cell of a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// Nothing.
    Empty,
    /// It is read as a cell of a CSV file is.
    Text(Cow<'a, str>),
    /// A whole number.
    Integer(i64),
    /// It stands for its shortest digits, and NaN for an empty cell.
    Float(f64),
    /// The digits of any other number, as in `-2.50`.
    Digits(String),
    /// A date, a time or both, in ISO 8601.
    Time(String),
    /// Yes or no.
    Truth(bool),
    /// Several items.
    List(Vec<Cell<'a>>),
}

impl Cell<'_> {
    /// What an item, a column or a label is called if this cell names it.
    pub fn name(&self) -> String {
        self.typed().1.replace('\n', " ")
    }

    fn typed(&self) -> (CellKind, Cow<'_, str>) {
        let owned = |(kind, text): (CellKind, String)| (kind, Cow::Owned(text));
        match self {
            Self::Empty => (CellKind::Text, "".into()),
            Self::Text(text) => owned((CellKind::Text, cells::tidied(text))),
            Self::Integer(0) => (CellKind::Number, "0".into()),
            Self::Integer(1) => (CellKind::Number, "1".into()),
            Self::Integer(number) => owned((CellKind::Number, number.to_string())),
            Self::Float(number) if number.is_nan() => (CellKind::Text, "".into()),
            Self::Float(number) if number.fract() == 0.0 => owned(cells::number(*number)),
            Self::Float(number) => owned((CellKind::Number, number.to_string())),
            Self::Digits(digits) => (CellKind::Number, digits.into()),
            Self::Time(text) => {
                (CellKind::Time, clock::of_iso_date(text).map_or(text.into(), Cow::Owned))
            }
            Self::Truth(truth) => (CellKind::Truth, if *truth { "true" } else { "false" }.into()),
            Self::List(members) if members.is_empty() => (CellKind::Text, "-".into()),
            Self::List(members) => {
                let names = Vec::from_iter(members.iter().map(Self::name));
                owned((CellKind::List, names.join(LIST_DIVIDER)))
            }
        }
    }
}

/// Rows of typed cells under a header, for [`Reader::read_frame`](crate::cover::Reader::read_frame).
///
/// The first column is the index. It holds the rows' labels, and its heading is empty. In a fault, the header is
/// line 1, and the labels are column 1.
#[derive(Debug)]
pub struct Frame(pub(crate) Sheet);

impl Frame {
    /// A frame without rows. Messages call it `name`.
    pub fn new<'a>(name: &str, headings: impl IntoIterator<Item = Cell<'a>>) -> Self {
        let mut frame = Self(Sheet::new(name.into(), Origin::Frame));
        frame.push_row(Cell::Empty, headings);
        frame
    }

    /// Adds a row below the others.
    pub fn push_row<'a>(&mut self, label: Cell<'a>, cells: impl IntoIterator<Item = Cell<'a>>) {
        let sheet = &mut self.0;
        for cell in [label].into_iter().chain(cells) {
            let (kind, text) = cell.typed();
            sheet.push(kind, &text);
        }
        sheet.end_row(sheet.rows.len() as u64 + 1, "");
    }
}
