//! Sources that are packed, and say so by their first bytes.

use flate2::read::MultiGzDecoder;
use std::io::{self, Cursor, ErrorKind, Read};

/// The most bytes that a source unpacks to. Unit tests have a limit that is quick to reach.
pub const UNPACKED_LIMIT: u64 = if cfg!(test) { 1 << 20 } else { 256 << 20 };
pub const GZIP: &[u8] = b"\x1f\x8b";

pub type Source = Box<dyn Read + Send>;

/// Gives its source as it is, unless that starts with `magic`. Then `unpack` gets all of it.
pub struct Packed<F> {
    source: Source,
    magic: &'static [u8],
    bytes: Vec<u8>,
    unpack: Option<F>,
}

impl<F: FnOnce(Vec<u8>) -> io::Result<Source>> Packed<F> {
    pub fn new(source: Source, magic: &'static [u8], unpack: F) -> Self {
        Self { source, magic, bytes: Vec::new(), unpack: Some(unpack) }
    }
}

impl<F: FnOnce(Vec<u8>) -> io::Result<Source>> Read for Packed<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unpack.is_some() {
            let count = self.source.read(buffer)?;
            self.bytes.extend(&buffer[..count]);
            if !self.bytes.iter().zip(self.magic).all(|(byte, magic)| byte == magic) {
                let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
                self.source = Box::new(Cursor::new(std::mem::take(&mut self.bytes)).chain(rest));
                self.unpack = None;
            } else if let Some(unpack) = self.unpack.take_if(|_| count == 0) {
                let bytes = std::mem::take(&mut self.bytes);
                let is_packed = bytes.starts_with(self.magic);
                self.source = if is_packed { unpack(bytes)? } else { Box::new(Cursor::new(bytes)) };
            }
            within_limit(self.bytes.len() as u64)?;
        }
        self.source.read(buffer)
    }
}

/// It is unpacked twice, so that a file that is too large or damaged is refused before it is parsed.
pub fn gunzip(bytes: Vec<u8>) -> io::Result<Source> {
    let damaged = |why| io::Error::other(format!("the gzip file is damaged or cut short: {why}"));
    within_limit(size_of(MultiGzDecoder::new(&*bytes)).map_err(damaged)?)?;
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
