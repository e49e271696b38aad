//! The one way of taking text: line by line, in any common encoding, with any line ends.
//!
//! A reader sees UTF-8 with no byte-order mark, no line end and only ASCII white space. Spaces
//! and tabs are left where they are, since a tab may be an empty cell.

mod decode;
mod error;
#[cfg(test)]
mod tests;

pub use error::{InputError, Interrupted, quoted};

use decode::{SAMPLE, Sniffer, Source};
use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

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
///
/// A source may give [`io::ErrorKind::WouldBlock`] after it has waited a little in vain.
pub struct Lines {
    file: Arc<str>,
    source: Source,
    /// Until the encoding is known.
    sniffer: Option<Sniffer>,
    exhausted: bool,
    /// `buffer[..filled]` has been read.
    buffer: Vec<u8>,
    filled: usize,
    /// How many bytes at the end of those are a line that has not ended yet.
    unended: usize,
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
            sniffer: Some(Sniffer::default()),
            exhausted: false,
            buffer: Vec::new(),
            filled: 0,
            unended: 0,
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

    /// The lines of a pipe named `test`, which pauses once after each burst.
    #[cfg(test)]
    pub fn in_bursts(bursts: &[&str]) -> Self {
        struct Bursts(std::vec::IntoIter<Option<String>>);
        impl Read for Bursts {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                let burst = self.0.next().unwrap_or(Some(String::new()));
                burst.ok_or(io::ErrorKind::WouldBlock)?.as_bytes().read(buffer)
            }
        }
        let bursts = bursts.iter().flat_map(|&burst| [Some(burst.to_owned()), None]);
        Self::new("test", Bursts(Vec::from_iter(bursts).into_iter()))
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

    pub fn forget_mark(&mut self) {
        self.mark = None;
    }

    /// Goes back to the mark, and forgets it.
    pub fn rewind(&mut self) {
        self.position = self.mark.take().unwrap_or(self.position);
    }

    /// The first lines, as far as one read brings them. Call it before reading any.
    pub fn peek(&mut self) -> Result<Vec<u8>, InputError> {
        while self.filled == 0 && !self.exhausted {
            self.fill()?;
        }
        let head = &self.buffer[..self.filled.min(SAMPLE)];
        let cut = memchr::memrchr2(b'\n', b'\r', head).filter(|_| head.len() == SAMPLE);
        Ok(head[..cut.unwrap_or(head.len())].to_vec())
    }

    /// Whether the next line has still not come after this long. A file never pauses.
    #[inline]
    pub fn pauses(&mut self, patience: Duration) -> Result<bool, InputError> {
        if self.position.start + 1 + self.unended < self.filled {
            return Ok(false);
        }
        self.waits_in_vain(patience)
    }

    #[cold]
    fn waits_in_vain(&mut self, patience: Duration) -> Result<bool, InputError> {
        let since = Instant::now();
        while !self.has_line() && !self.exhausted && self.unended <= self.line_limit {
            if !self.fill()? && since.elapsed() >= patience {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_line(&self) -> bool {
        let Position { start, after_cr, .. } = self.position;
        let rest_of_crlf = after_cr && self.buffer[start..self.filled].starts_with(b"\n");
        start + usize::from(rest_of_crlf) + self.unended < self.filled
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
            self.fill()?;
        }
    }

    /// Reads once, and says whether anything came: bytes, or the end.
    fn fill(&mut self) -> Result<bool, InputError> {
        use io::ErrorKind::{Interrupted as Signalled, WouldBlock};
        match self.read_more() {
            Ok(()) => Ok(true),
            Err(error) if matches!(error.kind(), WouldBlock | Signalled) => Ok(false),
            Err(error) => Err(InputError {
                interrupted: error.get_ref().is_some_and(|inner| inner.is::<Interrupted>()),
                ..self.error(format_args!("cannot read it: {error}"))
            }),
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        if let Some(sniffer) = &mut self.sniffer {
            sniffer.decode(&mut self.source)?;
            self.sniffer = None;
        }
        let done_with = self.mark.unwrap_or(self.position).start;
        if done_with > 0 {
            self.buffer.copy_within(done_with..self.filled, 0);
            self.filled -= done_with;
            self.position.start -= done_with;
            self.mark.iter_mut().for_each(|mark| mark.start = 0);
        }
        self.buffer.resize(self.filled + CHUNK, 0);
        let count = self.source.read(&mut self.buffer[self.filled..])?;
        let last_end = memchr::memrchr3(b'\n', b'\r', 0, &self.buffer[self.filled..][..count]);
        self.unended = last_end.map_or(self.unended + count, |end| count - end - 1);
        self.filled += count;
        self.exhausted = count == 0;
        Ok(())
    }
}
