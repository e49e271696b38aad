//! The one way of taking text: line by line, with any line ends.
//!
//! A reader sees UTF-8 with no byte-order mark, no line end and only ASCII white space. Spaces
//! and tabs are left where they are, since a tab may be an empty cell.

mod decode;
mod error;
mod message;
pub mod packed;
mod setting;
#[cfg(test)]
mod tests;
mod whole;

pub use decode::{Encoding, UnknownEncoding, tidy};
pub use error::{InputError, Interrupted, quoted};
pub(crate) use message::message;
pub use message::{Message, holes};
pub use setting::{Mention, Setting, SettingValue};
pub use whole::Whole;

use encoding_rs::Decoder;
use packed::Gunzipped;

use std::io::{self, Read};
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::Arc;
use web_time::{Duration, Instant};

/// The longest line in bytes, unless a reader sets its own limit.
pub const LINE_LIMIT: usize = 256 << 20;
const CHUNK: usize = 64 << 10;

/// The first bytes of an xlsx or ods workbook.
const ZIP: &[u8] = b"PK\x03\x04";
/// The first bytes of an xls workbook, and of any that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// One line, lent by [`Lines`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    /// From 1.
    pub number: u64,
    file: &'a Arc<str>,
}

impl Line<'_> {
    /// A fault in the line as a whole.
    #[cold]
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        InputError::new(Arc::clone(self.file), cause).at_line(self.number)
    }

    /// A fault in `part`, which is a slice of this line's text.
    #[cold]
    pub fn error_at(&self, part: &str, cause: impl Into<Message>) -> InputError {
        self.error(cause).at_column(self.column_of(part))
    }

    /// The column, from 1, at which a slice of this line's text starts. It takes linear time.
    pub(crate) fn column_of(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.text.get(..offset).map_or(0, |before| before.chars().count()) + 1
    }

    /// A copy that outlives the next read.
    pub(crate) fn keep(&self) -> KeptLine {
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
}

/// A stream of lines. It allocates nothing for each line, and never reads before it must.
///
/// A source may give [`io::ErrorKind::WouldBlock`] after it has waited a little in vain.
pub struct Lines {
    file: Arc<str>,
    source: Box<dyn Read + Send>,
    chunk: Vec<u8>,
    /// All that was read, for as long as it may be a workbook.
    undecoded: Option<Vec<u8>>,
    decoder: Decoder,
    /// Set once no more text will come, with the cause if the bytes that follow are not text.
    end: Option<Result<(), Message>>,
    buffer: String,
    /// `buffer[..whole]` is lines that have ended.
    whole: usize,
    /// The last read ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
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
            source: Box::new(Gunzipped::new(Box::new(source))),
            chunk: vec![0; CHUNK],
            undecoded: Some(Vec::new()),
            decoder: Encoding::default().decoder(),
            end: None,
            buffer: String::new(),
            whole: 0,
            after_cr: false,
            position: Position::default(),
            mark: None,
            line_limit: LINE_LIMIT,
            scratch: String::new(),
        }
    }

    /// Sets the encoding. Call it before reading.
    pub fn encoded(self, encoding: Encoding) -> Self {
        Self { decoder: encoding.decoder(), ..self }
    }

    /// All the bytes of a source that is a workbook, and no text. Call it before reading any line.
    pub(crate) fn workbook(&mut self) -> Result<Option<Vec<u8>>, InputError> {
        while self.undecoded.is_some() && self.end.is_none() {
            self.fill()?;
        }
        Ok(self.undecoded.take())
    }

    /// The lines of a file named `test`.
    #[cfg(test)]
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::new("test", io::Cursor::new(bytes.as_ref().to_vec()))
    }

    /// The lines of a pipe named `test`, which pauses once after each burst.
    #[cfg(test)]
    pub(crate) fn in_bursts(bursts: &[impl AsRef<[u8]>]) -> Self {
        struct Bursts(std::vec::IntoIter<Option<Vec<u8>>>);
        impl Read for Bursts {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                let burst = self.0.next().unwrap_or(Some(Vec::new()));
                burst.ok_or(io::ErrorKind::WouldBlock)?.as_slice().read(buffer)
            }
        }
        let bursts = bursts.iter().flat_map(|burst| [Some(burst.as_ref().to_vec()), None]);
        Self::new("test", Bursts(Vec::from_iter(bursts).into_iter()))
    }

    /// The name that messages use.
    pub fn file(&self) -> &Arc<str> {
        &self.file
    }

    /// The number of the line that was read last; 0 before the first.
    pub(crate) fn number(&self) -> u64 {
        self.position.lines_read
    }

    /// A fault in the file as a whole.
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        InputError::new(Arc::clone(&self.file), cause)
    }

    /// Refuses any later line of more bytes than this.
    pub(crate) fn set_line_limit(&mut self, bytes: usize) {
        self.line_limit = bytes;
    }

    /// Keeps all that is read from here on, until [`Self::rewind`]: a look at a prefix.
    pub(crate) fn mark(&mut self) {
        self.mark = Some(self.position);
    }

    /// Goes back to the mark, and forgets it.
    pub(crate) fn rewind(&mut self) {
        self.position = self.mark.take().unwrap_or(self.position);
    }

    /// The start of the text, as far as one read brings it. Call it before reading any line.
    pub fn peek(&mut self) -> Result<String, InputError> {
        while self.buffer.is_empty() && self.end.is_none() {
            self.fill()?;
        }
        Ok(self.buffer.clone())
    }

    /// Whether the next line has still not come after this long. A file never pauses.
    #[inline]
    pub(crate) fn pauses(&mut self, patience: Duration) -> Result<bool, InputError> {
        let mut since = None;
        while self.must_read() {
            let since = *since.get_or_insert_with(Instant::now);
            if !self.fill()? && since.elapsed() >= patience {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next line, or `None` at the end. After an error, nothing more can be read.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        while self.must_read() {
            self.fill()?;
        }
        let Position { start, lines_read } = self.position;
        let rest = &self.buffer[start..];
        let number = lines_read + 1;
        let length = memchr::memchr3(b'\n', b'\r', 0, rest.as_bytes()).unwrap_or(rest.len());
        if length > self.line_limit {
            let cause = format!("the line is over the limit of {} bytes", self.line_limit);
            return Err(self.error(cause).at_line(number));
        }
        let (text, after) = rest.split_at(length);
        let line = Line { text, number, file: &self.file };
        let line_end = match (after.as_bytes(), &self.end) {
            ([b'\r', b'\n', ..], _) => 2,
            ([0, ..], _) => return Err(line.error_at(after, zero_byte())),
            ([_, ..], _) => 1,
            ([], Some(Err(cause))) => return Err(line.error_at(after, cause.clone())),
            ([], _) if text.is_empty() => return Ok(None),
            ([], _) => 0,
        };
        self.position = Position { start: start + length + line_end, lines_read: number };
        Ok(Some(Line { text: decode::tidy(text, &mut self.scratch), ..line }))
    }

    /// Whether the next line, or its fault, is still to come from the source.
    #[inline]
    fn must_read(&self) -> bool {
        self.position.start >= self.whole
            && self.end.is_none()
            && self.buffer.len() - self.whole <= self.line_limit
    }

    /// Reads once, and says whether anything came: bytes, or the end.
    fn fill(&mut self) -> Result<bool, InputError> {
        use io::ErrorKind::{Interrupted as Signalled, WouldBlock};
        let count = match self.source.read(&mut self.chunk) {
            Ok(count) => count,
            Err(error) if matches!(error.kind(), WouldBlock | Signalled) => return Ok(false),
            Err(error) => {
                let interrupted = error.get_ref().is_some_and(|inner| inner.is::<Interrupted>());
                let error = self.error(format_args!("cannot read it: {error}"));
                return Err(InputError { interrupted, ..error });
            }
        };
        let mut start = self.undecoded.take();
        if let Some(bytes) = &mut start {
            bytes.extend(&self.chunk[..count]);
            if self.may_be_workbook(bytes, count == 0)? {
                self.undecoded = start;
                self.end = (count == 0).then(|| Err("this is a workbook, and not text".into()));
                return Ok(true);
            }
        }
        self.drop_lines_read();
        let old = self.buffer.len();
        let bytes = start.as_deref().unwrap_or(&self.chunk[..count]);
        let decoded = decode::append(&mut self.decoder, bytes, count == 0, &mut self.buffer);
        self.end = (count == 0 || decoded.is_err()).then_some(decoded);
        if self.buffer.len() > old {
            if self.after_cr && self.buffer[old..].starts_with('\n') {
                self.buffer.remove(old);
            }
            self.after_cr = self.buffer[old..].ends_with('\r');
        }
        let last_end = memchr::memrchr3(b'\n', b'\r', 0, &self.buffer.as_bytes()[old..]);
        self.whole = last_end.map_or(self.whole, |at| old + at + 1);
        Ok(true)
    }

    fn may_be_workbook(&self, start: &[u8], is_whole: bool) -> Result<bool, InputError> {
        if start.starts_with(COMPOUND_FILE) {
            let advice = "save it as xlsx, without a password";
            return Err(self.error(format!("this is an xls file, or has a password; {advice}")));
        }
        packed::within_limit(start.len() as u64).map_err(|why| self.error(why))?;
        let is_open = !is_whole && (ZIP.starts_with(start) || COMPOUND_FILE.starts_with(start));
        Ok(is_open || start.starts_with(ZIP))
    }

    fn drop_lines_read(&mut self) {
        let done_with = self.mark.unwrap_or(self.position).start;
        self.buffer.drain(..done_with);
        self.whole -= done_with;
        self.position.start -= done_with;
        self.mark.iter_mut().for_each(|mark| mark.start = 0);
    }
}

#[cold]
fn zero_byte() -> Message {
    message!(
        "a zero byte: this is not a text file, or it is UTF-16 without a byte-order mark, \
         which needs {} or {}",
        Setting::Encoding.is("utf-16le"),
        Mention::Alternative("utf-16be".into())
    )
}

/// `None` unless the text is all digits; an error if the number is too large.
pub fn number<N: FromStr<Err = ParseIntError>>(text: &str) -> Option<Result<N, ParseIntError>> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse())
}
