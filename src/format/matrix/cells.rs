//! Splitting a line into cells, and what a cell means.

use crate::format::cover_file::cost;
use crate::format::text::quoted;
use csv_core::ReadFieldResult;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Blank,
    Zero,
    One,
    Other,
}

impl Value {
    #[inline]
    pub fn of(text: &str, decimal_comma: bool) -> Self {
        let number = |text: &str| match text.parse::<f64>() {
            Ok(0.0) => Self::Zero,
            Ok(1.0) => Self::One,
            _ => Self::Other,
        };
        match text {
            "" => Self::Blank,
            "0" => Self::Zero,
            "1" => Self::One,
            _ if text.eq_ignore_ascii_case("false") => Self::Zero,
            _ if text.eq_ignore_ascii_case("true") => Self::One,
            // `001` is a row without separators or a name, but no way to write 1.
            _ if text.contains(['.', 'e', 'E']) => number(text),
            _ if decimal_comma && text.contains(',') => number(&text.replacen(',', ".", 1)),
            _ => Self::Other,
        }
    }
}

pub struct Cell<'a> {
    /// The line from where the cell starts.
    pub place: &'a str,
    /// Without quotes, and without spaces around it.
    pub text: Cow<'a, str>,
    pub value: Value,
}

/// What is known about a file's cells before its first row.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// The separator of Excel's `sep=` line.
    pub declared: Option<u8>,
    pub quoted_commas: bool,
    pub costs: Option<CostColumn>,
}

/// Where the costs are. To all but their own reader, they look like an empty column without a name.
#[derive(Clone, Copy)]
pub struct CostColumn {
    pub column: usize,
    /// The width of the header, if that named the column.
    pub header_cells: Option<usize>,
}

pub struct Splitter {
    /// A space stands for any run of white space.
    separator: u8,
    /// `"1,0"` is a number, whatever the separator.
    quoted_commas: bool,
    costs: Option<CostColumn>,
    /// Made at the first quoted cell.
    csv: Option<Box<csv_core::Reader>>,
}

impl Splitter {
    /// Every separator, in order of preference.
    pub fn all(style: Style) -> impl Iterator<Item = Self> {
        let Style { declared, quoted_commas, costs } = style;
        let separators = declared.into_iter().chain(*b"\t;, ");
        separators.map(move |separator| Self { separator, quoted_commas, costs, csv: None })
    }

    pub fn is_tab(&self) -> bool {
        self.separator == b'\t'
    }

    pub fn is_space(&self) -> bool {
        self.separator == b' '
    }

    pub fn is_semicolon(&self) -> bool {
        self.separator == b';'
    }

    /// Which cell of this line is its cost. R writes no name above its row labels, so its rows
    /// have one cell more than its header.
    pub fn cost_column(&mut self, line: &str) -> Option<usize> {
        let CostColumn { column, header_cells } = self.costs?;
        let beyond_header = header_cells.and_then(|cells| self.all_cells(line).nth(cells));
        Some(column + usize::from(beyond_header.is_some_and(|cell| cell.value != Value::Blank)))
    }

    /// The cells of a line, with a blank in the place of its cost.
    pub fn cells<'a>(&mut self, line: &'a str) -> impl Iterator<Item = Cell<'a>> {
        let hidden = self.cost_column(line);
        self.all_cells(line).enumerate().map(move |(column, cell)| match Some(column) == hidden {
            true => Cell { text: "".into(), value: Value::Blank, ..cell },
            false => cell,
        })
    }

    pub fn all_cells<'a>(&mut self, line: &'a str) -> impl Iterator<Item = Cell<'a>> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let place = match self.is_space() {
                true => Some(rest?.trim_ascii_start()).filter(|rest| !rest.is_empty())?,
                false => rest?.trim_start_matches(' '),
            };
            let text;
            (text, rest) =
                if place.starts_with('"') { self.quoted(place) } else { self.plain(place) };
            let decimal_comma = !matches!(self.separator, b',' | b' ')
                || self.quoted_commas && place.starts_with('"');
            let value = Value::of(&text, decimal_comma);
            Some(Cell { place, text, value })
        })
    }

    /// The first cell of `text`, and what follows its separator if it has one.
    #[inline]
    fn plain<'a>(&self, text: &'a str) -> (Cow<'a, str>, Option<&'a str>) {
        let ends = |byte| byte == self.separator || (self.is_space() && byte == b'\t');
        match text.bytes().position(ends) {
            Some(end) => (text[..end].trim_ascii().into(), Some(&text[end + 1..])),
            None => (text.trim_ascii().into(), None),
        }
    }

    fn quoted<'a>(&mut self, text: &'a str) -> (Cow<'a, str>, Option<&'a str>) {
        let csv = self.csv.get_or_insert_with(|| {
            Box::new(csv_core::ReaderBuilder::new().delimiter(self.separator).build())
        });
        csv.reset();
        let (mut cell, mut used, mut piece) = (Vec::new(), 0, [0; 64]);
        let rest = loop {
            let (result, read, written) = csv.read_field(&text.as_bytes()[used..], &mut piece);
            cell.extend_from_slice(&piece[..written]);
            used += read;
            match result {
                ReadFieldResult::OutputFull | ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end: false } => break text.get(used..),
                ReadFieldResult::Field { record_end: true } | ReadFieldResult::End => break None,
            }
        };
        (String::from_utf8_lossy(cell.trim_ascii()).into_owned().into(), rest)
    }
}

/// What one separator makes of a line.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub cells: usize,
    pub bits: usize,
    pub others: usize,
    /// The first cell that is not blank, and one past the last.
    pub first_filled: usize,
    pub filled_end: usize,
    /// One past the last cell that is neither blank nor a bit.
    pub others_end: usize,
}

impl Shape {
    pub fn of(line: &str, splitter: &mut Splitter) -> Self {
        let mut shape = Self::default();
        for cell in splitter.cells(line) {
            shape.cells += 1;
            match cell.value {
                Value::Blank if shape.filled() == 0 => shape.first_filled = shape.cells,
                Value::Blank => {}
                Value::Zero | Value::One => shape.bits += 1,
                Value::Other => (shape.others, shape.others_end) = (shape.others + 1, shape.cells),
            }
            if cell.value != Value::Blank {
                shape.filled_end = shape.cells;
            }
        }
        shape
    }

    pub fn filled(&self) -> usize {
        self.bits + self.others
    }

    /// Bits and blanks, perhaps after a label.
    pub fn is_row(&self) -> bool {
        self.bits > 0 && self.others_end <= self.first_filled + 1
    }
}

/// The same as [`not_a_bit`], for a cell that may be in a column of costs.
pub fn not_a_bit_but_perhaps_a_cost(text: &str) -> String {
    let is_number = cost::parse(&text.replacen(',', ".", 1)).is_some();
    let advice = if is_number { "; if its column holds costs, name it with --cost" } else { "" };
    not_a_bit(text) + advice
}

pub fn not_a_bit(text: &str) -> String {
    format!("{} is not 0 or 1", quoted(text))
}
