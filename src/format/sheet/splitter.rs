//! Splitting a line into cells, by the rules of CSV.

use super::marks::Value;
use std::io::{Cursor, SeekFrom};

pub struct Splitter {
    /// A space stands for any run of white space.
    pub separator: u8,
    csv: csv::Reader<Cursor<Vec<u8>>>,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self { separator, csv: builder.from_reader(Cursor::default()) }
    }

    pub fn is_space(&self) -> bool {
        self.separator == b' '
    }

    pub fn values(&mut self, text: &str) -> Vec<Value> {
        self.split(text).iter().map(Value::of).collect()
    }

    pub fn split(&mut self, text: &str) -> Cells {
        let is_space = self.is_space();
        let source = self.csv.get_mut().get_mut();
        source.clear();
        let bytes = text.trim_start_matches(' ').bytes().chain(*b"\n\0");
        source.extend(bytes.map(|byte| if is_space && byte == b'\t' { b' ' } else { byte }));
        let mut record = csv::StringRecord::with_capacity(text.len() + 1, 16);
        self.csv
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| self.csv.read_record(&mut record))
            .expect("text in memory is still text when it is cut at ASCII bytes");
        if record.as_slice() == "\0" {
            record.clear();
        } else if is_space && record.iter().any(str::is_empty) {
            record = record.iter().filter(|cell| !cell.is_empty()).collect();
        }
        // A zero byte was added after the line. It ends up in a cell only if a quote was left open.
        let is_open = record.as_slice().ends_with('\0');
        Cells { record, is_open }
    }
}

/// The cells of a line, without their quotes and the spaces around them.
pub struct Cells {
    record: csv::StringRecord,
    is_open: bool,
}

impl Cells {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(|cell| trimmed(cell.strip_suffix('\0').unwrap_or(cell)))
    }

    pub fn end_in_quotes(&self) -> bool {
        self.is_open
    }
}

/// CSV takes no space before a quote, but people type one.
#[inline]
fn trimmed(cell: &str) -> &str {
    if cell.starts_with(' ') { unquoted(cell, '"') } else { cell.trim_ascii() }
}

pub fn unquoted(text: &str, quote: char) -> &str {
    let text = text.trim_ascii();
    text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).unwrap_or(text)
}
