//! From bytes in the encodings that people have to plain UTF-8.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, Read};

pub type Source = Box<dyn Read + Send>;

/// Transcodes UTF-16, known by its byte-order mark or by the zero half of its first character.
pub fn without_utf16(mut source: Source) -> io::Result<Source> {
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head)?;
    let encoding = match head[..] {
        [0xFF, 0xFE] | [1..=0x7F, 0] => Some(UTF_16LE),
        [0xFE, 0xFF] | [0, 1..=0x7F] => Some(UTF_16BE),
        // A terminal would wait for more if it were read again after its end.
        [] | [_] => return Ok(Box::new(Cursor::new(head))),
        _ => None,
    };
    let whole = Cursor::new(head).chain(source);
    Ok(match encoding {
        None => Box::new(whole),
        Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(whole)),
    })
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
