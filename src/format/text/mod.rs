//! The one way of taking text: line by line, in any common encoding, with any line ends.
//!
//! A reader sees UTF-8 with no byte-order mark, no line end and only ASCII white space. Spaces
//! and tabs are left where they are, since a tab may be an empty cell.

mod decode;
mod error;
#[cfg(test)]
mod tests;

pub use error::{InputError, Interrupted, quoted};

use decode::Source;
use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;

/// The longest line in bytes, unless a reader sets its own limit.
pub const LINE_LIMIT: usize = 256 << 20;
const CHUNK: usize = 64 << 10;

/// One line, lent by [`Lines`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    /// From 1.
    pub number: u64,
    file: &'a Arc<str>,
}

impl Line<'_> {
    /// A fault in the line as a whole.
    #[cold]
    pub fn error(&self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(self.file), cause).at_line(self.number)
    }

    /// A fault in `part`, which is a slice of this line's text.
    #[cold]
    pub fn error_at(&self, part: &str, cause: impl Display) -> InputError {
        self.error(cause).at_column(self.column_of(part))
    }

    /// The column, from 1, at which a slice of this line's text starts. It takes linear time.
    pub fn column_of(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.text.get(..offset).map_or(0, |before| before.chars().count()) + 1
    }

    /// A copy that outlives the next read.
    pub fn keep(&self) -> KeptLine {
        KeptLine { text: self.text.to_owned(), number: self.number, file: Arc::clone(self.file) }
    }
}

#[derive(Clone, Debug)]
pub struct KeptLine {
    text: String,
    number: u64,
    file: Arc<str>,
}

impl KeptLine {
    pub fn get(&self) -> Line<'_> {
        Line { text: &self.text, number: self.number, file: &self.file }
    }
}

#[derive(Clone, Copy, Default)]
struct Position {
    /// Where the next line starts in the buffer.
    start: usize,
    lines_read: u64,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
}

/// A stream of lines. It allocates nothing for each line, and never reads before it must.
pub struct Lines {
    file: Arc<str>,
    source: Source,
    sniffed: bool,
    exhausted: bool,
    /// `buffer[..filled]` has been read.
    buffer: Vec<u8>,
    filled: usize,
    position: Position,
    mark: Option<Position>,
    line_limit: usize,
    scratch: String,
}

impl Lines {
    /// `file` is the name that messages use.
    pub fn new(file: impl Into<Arc<str>>, source: impl Read + Send + 'static) -> Self {
        Self {
            file: file.into(),
            source: Box::new(source),
            sniffed: false,
            exhausted: false,
            buffer: Vec::new(),
            filled: 0,
            position: Position::default(),
            mark: None,
            line_limit: LINE_LIMIT,
            scratch: String::new(),
        }
    }

    /// The lines of a file named `test`.
    #[cfg(test)]
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::new("test", io::Cursor::new(bytes.as_ref().to_vec()))
    }

    pub fn file(&self) -> &Arc<str> {
        &self.file
    }

    /// The number of the line that was read last; 0 before the first.
    pub fn number(&self) -> u64 {
        self.position.lines_read
    }

    /// A fault in the file as a whole.
    pub fn error(&self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(&self.file), cause)
    }

    /// Refuses any later line of more bytes than this.
    pub fn set_line_limit(&mut self, bytes: usize) {
        self.line_limit = bytes;
    }

    /// Keeps all that is read from here on, until [`Self::rewind`]: a look at a prefix.
    pub fn mark(&mut self) {
        self.mark = Some(self.position);
    }

    /// Goes back to the mark, and forgets it.
    pub fn rewind(&mut self) {
        self.position = self.mark.take().unwrap_or(self.position);
    }

    /// The next line, or `None` at the end. After an error, nothing more can be read.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        let Some(length) = self.find_line_end()? else { return Ok(None) };
        let Position { start, lines_read, .. } = self.position;
        let end = start + length;
        let terminator = self.buffer[..self.filled].get(end).copied();
        if terminator == Some(0) {
            let error = self.error("a zero byte: this is not a text file");
            return Err(error.at_line(lines_read + 1).at_column(length + 1));
        }
        self.position = Position {
            start: self.filled.min(end + 1),
            lines_read: lines_read + 1,
            after_cr: terminator == Some(b'\r'),
        };
        let text = decode::tidy(&self.buffer[start..end], &mut self.scratch);
        Ok(Some(Line { text, number: lines_read + 1, file: &self.file }))
    }

    /// Reads until the buffer holds a whole line, and gives its length.
    #[inline]
    fn find_line_end(&mut self) -> Result<Option<usize>, InputError> {
        let mut scanned = 0;
        loop {
            let Position { start, after_cr, .. } = &mut self.position;
            if *start < self.filled && std::mem::take(after_cr) && self.buffer[*start] == b'\n' {
                *start += 1;
            }
            let rest = &self.buffer[*start..self.filled];
            let found = memchr::memchr3(b'\n', b'\r', 0, &rest[scanned..]);
            scanned = found.map_or(rest.len(), |offset| scanned + offset);
            if scanned > self.line_limit {
                let cause = format!("the line is over the limit of {} bytes", self.line_limit);
                return Err(self.error(cause).at_line(self.number() + 1));
            }
            if found.is_some() || self.exhausted {
                return Ok((!rest.is_empty()).then_some(scanned));
            }
            self.fill().map_err(|error| InputError {
                interrupted: error.get_ref().is_some_and(|inner| inner.is::<Interrupted>()),
                ..self.error(format_args!("cannot read it: {error}"))
            })?;
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.sniffed, true) {
            let raw = std::mem::replace(&mut self.source, Box::new(io::empty()));
            self.source = decode::without_utf16(raw)?;
        }
        let done_with = self.mark.unwrap_or(self.position).start;
        if done_with > 0 {
            self.buffer.copy_within(done_with..self.filled, 0);
            self.filled -= done_with;
            self.position.start -= done_with;
            self.mark.iter_mut().for_each(|mark| mark.start = 0);
        }
        self.buffer.resize(self.filled + CHUNK, 0);
        let count = loop {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.filled += count;
        self.exhausted = count == 0;
        Ok(())
    }
}
