//! gzip, and the limit on what any packed file may unpack to.

use flate2::bufread::{GzDecoder, MultiGzDecoder};
use std::io::{self, Cursor, ErrorKind, Read};

/// The most bytes that a source unpacks to. Unit tests have a limit that is quick to reach.
pub const UNPACKED_LIMIT: u64 = if cfg!(test) { 1 << 20 } else { 256 << 20 };
const GZIP: &[u8] = b"\x1f\x8b";

type Source = Box<dyn Read + Send>;

/// Gives its source as it is, or unpacked if it starts as gzip does.
pub struct Gunzipped {
    source: Source,
    /// All that was read, for as long as it may be gzip.
    packed: Option<Vec<u8>>,
}

impl Gunzipped {
    pub fn new(source: Source) -> Self {
        Self { source, packed: Some(Vec::new()) }
    }
}

impl Read for Gunzipped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(bytes) = &mut self.packed {
            let count = self.source.read(buffer)?;
            bytes.extend(&buffer[..count]);
            within_limit(bytes.len() as u64)?;
            if count > 0 && (bytes.starts_with(GZIP) || GZIP.starts_with(bytes)) {
                continue;
            }
            let bytes = self.packed.take().unwrap_or_default();
            let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
            self.source = match count {
                _ if bytes.starts_with(GZIP) => gunzip(bytes)?,
                0 => Box::new(Cursor::new(bytes)),
                _ => Box::new(Cursor::new(bytes).chain(rest)),
            };
        }
        self.source.read(buffer)
    }
}

/// It is unpacked twice, so that a file that is too large or damaged is refused before it is parsed.
fn gunzip(mut bytes: Vec<u8>) -> io::Result<Source> {
    let damaged = |why| io::Error::other(format!("the gzip file is damaged or cut short: {why}"));
    let mut rest = &bytes[..];
    let mut unpacked = 0;
    // Tape blocks and some transfers pad a file after its last member.
    while !rest.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
        unpacked += size_of(GzDecoder::new(&mut rest)).map_err(damaged)?;
        within_limit(unpacked)?;
    }
    bytes.truncate(bytes.len() - rest.len());
    Ok(Box::new(MultiGzDecoder::new(Cursor::new(bytes))))
}

/// The bytes that it gives, counted to just past the limit.
pub fn size_of(source: impl Read) -> io::Result<u64> {
    io::copy(&mut source.take(UNPACKED_LIMIT + 1), &mut io::sink())
}

pub fn within_limit(bytes: u64) -> io::Result<()> {
    if bytes <= UNPACKED_LIMIT {
        return Ok(());
    }
    let mebibytes = UNPACKED_LIMIT >> 20;
    let cause = format!("it unpacks to over the limit of {mebibytes} MiB; give it as plain text");
    Err(io::Error::new(ErrorKind::FileTooLarge, cause))
}
