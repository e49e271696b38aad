//! One level of a JSON value. Its members stay text, which keeps their order and their places.

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub type Member<'a> = (String, &'a RawValue);

pub enum Node<'a> {
    /// A string's text, or a number or a word as it is written.
    Scalar(String),
    Array(Vec<&'a RawValue>),
    Object(Vec<Member<'a>>),
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl<'a> Node<'a> {
    pub fn of(value: &'a RawValue) -> Self {
        let text = value.get();
        let node = match text.as_bytes()[0] {
            b'[' => serde_json::from_str(text).map(Self::Array),
            b'{' => {
                serde_json::Deserializer::from_str(text).deserialize_map(Members).map(Self::Object)
            }
            b'"' => serde_json::from_str(text).map(|it: String| Self::Scalar(it.trim().to_owned())),
            _ => Ok(Self::Scalar(text.to_owned())),
        };
        node.unwrap_or_else(|_| Self::Scalar(text.to_owned()))
    }
}

/// The text as JSON: without `array(…, dtype=int8)`, trailing commas and the
/// dot of `5.`, and with JSON's words for `None`, `nan`, `True` and `False`.
pub fn from_python(mut text: String) -> String {
    if !text.contains('"') {
        text = text.replace('\'', "\"");
    }
    let (mut json, mut rest) = (String::with_capacity(text.len()), &text[..]);
    while let Some(at) = rest.find(['"', ',', '.', ')', 'a', 'n', 'N', 'T', 'F']) {
        json += &rest[..at];
        rest = &rest[at..];
        let words = [
            ("None", "null"),
            ("nan", "null"),
            ("NaN", "null"),
            ("True", "true"),
            ("False", "false"),
            ("array(", ""),
            (")", ""),
        ];
        let after = rest[1..].trim_ascii_start();
        let (length, replacement) = match words.iter().find(|(word, _)| rest.starts_with(word)) {
            Some(&(word, replacement)) => (word.len(), replacement),
            None if rest.starts_with('"') => {
                let mut is_escaped = false;
                let ends = |byte: u8| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                let length = rest.bytes().skip(1).position(ends).map_or(rest.len(), |at| at + 2);
                (length, &rest[..length])
            }
            None if rest.starts_with(',')
                && (after.starts_with("dtype=") || after.starts_with("shape=")) =>
            {
                let end = rest.find("dtype=").and_then(|at| Some(at + rest[at..].find(')')?));
                (end.or(rest.rfind(')')).unwrap_or(1), "")
            }
            None if rest.starts_with(',')
                && (after.is_empty() || after.starts_with([']', '}'])) =>
            {
                (1, "")
            }
            None if rest.starts_with('.') && after.starts_with([',', ']']) => (1, ""),
            None => (1, &rest[..1]),
        };
        json += replacement;
        rest = &rest[length..];
    }
    json + rest
}
