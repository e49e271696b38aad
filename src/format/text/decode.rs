//! From bytes in the encodings that people have to plain UTF-8.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::cmp::Ordering;
use std::io::{self, Cursor, Read};

pub type Source = Box<dyn Read + Send>;

/// The most bytes that are looked at to tell the encoding, or the kind of a file.
pub const SAMPLE: usize = 4096;

/// The start of a source, gathered until it shows the encoding.
#[derive(Default)]
pub struct Sniffer {
    head: Vec<u8>,
}

impl Sniffer {
    /// Reads the start of `source`, and then makes it one that gives no UTF-16. After an error it
    /// can be called again.
    pub fn decode(&mut self, source: &mut Source) -> io::Result<()> {
        let (mut piece, mut ended) = ([0; SAMPLE], false);
        // A program that has written one line may be waiting for its answer.
        let has_line =
            |head: &[u8]| head.len() > 1 && memchr::memchr2(b'\n', b'\r', head).is_some();
        while !ended && self.head.len() < SAMPLE && !has_line(&self.head) {
            let count = source.read(&mut piece)?;
            self.head.extend(&piece[..count]);
            ended = count == 0;
        }
        let encoding = utf16(&self.head);
        let head = Cursor::new(std::mem::take(&mut self.head));
        let rest = std::mem::replace(source, Box::new(io::empty()));
        // A terminal would wait for more if it were read again after its end.
        let whole: Source = if ended { Box::new(head) } else { Box::new(head.chain(rest)) };
        *source = match encoding {
            None => whole,
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(whole)),
        };
        Ok(())
    }
}

/// UTF-16 is known by its byte-order mark, or by the zero halves of its ASCII characters.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    // Line ends count first, since `─` in one byte order is `%` in the other.
    let evidence = |unit_of: fn([u8; 2]) -> u16| {
        let units = head.as_chunks().0.iter().map(|&pair| unit_of(pair));
        let line_ends = units.clone().filter(|unit| matches!(unit, 0x0A | 0x0D)).count();
        let ascii = units.clone().filter(|unit| (1..0x80).contains(unit)).count();
        let enough = ascii >= 2 && (line_ends > 0 || 4 * ascii >= head.len());
        (enough && units.clone().all(|unit| unit != 0)).then_some((line_ends, ascii))
    };
    match (head, evidence(u16::from_le_bytes).cmp(&evidence(u16::from_be_bytes))) {
        ([0xFF, 0xFE, ..], _) => Some(UTF_16LE),
        ([0xFE, 0xFF, ..], _) => Some(UTF_16BE),
        (_, Ordering::Greater) | ([1..=0x7F, 0, ..], Ordering::Equal) => Some(UTF_16LE),
        (_, Ordering::Less) | ([0, 1..=0x7F, ..], Ordering::Equal) => Some(UTF_16BE),
        _ => None,
    }
}

/// A line as text. What is not UTF-8 is taken as Windows-1252, every kind of space becomes an
/// ASCII one, and invisible marks go.
#[inline]
pub fn tidy<'a>(bytes: &'a [u8], scratch: &'a mut String) -> &'a str {
    const DOS_END_OF_FILE: &str = "\x1a";
    let text = match str::from_utf8(bytes) {
        Ok(DOS_END_OF_FILE) => return "",
        Ok(text) if text.is_ascii() => return text,
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    };
    scratch.clear();
    scratch.extend(text.chars().filter_map(|c| match c {
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => None,
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }));
    scratch
}
