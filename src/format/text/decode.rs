//! From bytes to text.

use super::message::{Message, message};
use super::setting::Setting;
use encoding_rs::{Decoder, DecoderResult, UTF_8};
use std::str::FromStr;

/// The encoding of a file that starts with no byte-order mark. The default is UTF-8.
///
/// It is parsed from a label of the [Encoding Standard](https://encoding.spec.whatwg.org/#names-and-labels),
/// such as `windows-1252`, `utf-16le` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A label that names no [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding such as utf-8, windows-1252, utf-16le or shift_jis")]
#[non_exhaustive]
pub struct UnknownEncoding;

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or(UnknownEncoding)
    }
}

impl Encoding {
    /// A decoder that follows a byte-order mark, if there is one.
    pub(super) fn decoder(self) -> Decoder {
        self.0.new_decoder()
    }
}

/// Adds `bytes` to `text`, as far as they are valid.
///
/// Nothing is replaced, since two names that differ in a bad byte would become one.
pub fn append(
    decoder: &mut Decoder,
    bytes: &[u8],
    is_last: bool,
    text: &mut String,
) -> Result<(), Message> {
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    // The decoder touches all of a string's spare room, so it gets a string of its own.
    let mut piece = String::with_capacity(room.expect("one read is short"));
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut piece, is_last);
    text.push_str(&piece);
    match decoder.encoding() {
        _ if result == DecoderResult::InputEmpty => Ok(()),
        used if used == UTF_8 => Err(message!(
            "this is not UTF-8 text; if it is Windows-1252, as Excel saves CSV, say {}",
            Setting::Encoding.is("windows-1252")
        )),
        used => Err(message!(
            "this is not {} text: it is damaged, or needs another {}",
            used.name(),
            Setting::Encoding
        )),
    }
}

/// A line as it looks: every kind of space becomes an ASCII one, and invisible marks go.
///
/// The joiners U+200C and U+200D stay, because they tell words and emoji apart.
#[inline]
pub fn tidy<'a>(text: &'a str, scratch: &'a mut String) -> &'a str {
    const DOS_END_OF_FILE: &str = "\x1a";
    if text.is_ascii() {
        return if text == DOS_END_OF_FILE { "" } else { text };
    }
    scratch.clear();
    scratch.extend(text.chars().filter_map(|c| match c {
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => None,
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }));
    scratch
}
