//! Splitting a line into cells, by the rules of CSV.

use std::io::{Cursor, SeekFrom};

pub struct Splitter {
    /// A space stands for any run of white space.
    pub separator: u8,
    csv: csv::Reader<Cursor<Vec<u8>>>,
    record: csv::StringRecord,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let csv = builder.from_reader(Cursor::default());
        Self { separator, csv, record: csv::StringRecord::new() }
    }

    pub fn is_space(&self) -> bool {
        self.separator == b' '
    }

    /// The cells, without their quotes and the spaces around them.
    pub fn cells(&mut self, text: &str) -> impl Iterator<Item = &str> + use<'_> {
        let is_space = self.is_space();
        let source = self.csv.get_mut().get_mut();
        source.clear();
        let bytes = text.trim_start_matches(' ').bytes().chain(*b"\n");
        source.extend(bytes.map(|byte| if is_space && byte == b'\t' { b' ' } else { byte }));
        self.csv
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| self.csv.read_record(&mut self.record))
            .expect("text in memory is still text when it is cut at ASCII bytes");
        let cells = self.record.iter().filter(move |cell| !(is_space && cell.is_empty()));
        // CSV takes no space before a quote, but people type one.
        cells
            .map(|cell| if cell.starts_with(' ') { unquoted(cell, '"') } else { cell.trim_ascii() })
    }

    /// Whether the text that was split last ended within quotes.
    pub fn is_in_quotes(&self) -> bool {
        self.record.iter().next_back().is_some_and(|cell| cell.ends_with('\n'))
    }
}

pub fn unquoted(text: &str, quote: char) -> &str {
    let text = text.trim_ascii();
    text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).unwrap_or(text)
}
