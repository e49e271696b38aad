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
    type Value = Node<'a>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let members = std::iter::from_fn(|| map.next_entry().transpose());
        members.collect::<Result<_, _>>().map(Node::Object)
    }
}

impl<'a> Node<'a> {
    pub fn of(value: &'a RawValue) -> Self {
        let text = value.get();
        let node = match text.as_bytes()[0] {
            b'[' => serde_json::from_str(text).map(Self::Array),
            b'{' => serde_json::Deserializer::from_str(text).deserialize_map(Members),
            b'"' => serde_json::from_str(text).map(|it: String| Self::Scalar(it.trim().to_owned())),
            _ => Ok(Self::Scalar(text.to_owned())),
        };
        node.unwrap_or_else(|_| Self::Scalar(text.to_owned()))
    }
}

/// The stretches outside and inside strings, by turns.
pub fn between_quotes(text: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    text.split(move |it| {
        let was_escaped = is_escaped;
        is_escaped = it == '\\' && !was_escaped;
        it == '"' && !was_escaped
    })
}

/// The text as JSON: without `array(…, dtype=int8)`, trailing commas and the dot of `5.`, and
/// with JSON's words for `None`, `nan`, `True` and `False`.
pub fn from_python(text: &str) -> String {
    let text = if text.contains('"') { text } else { &text.replace('\'', "\"") };
    let words = [("None", "null"), ("nan", "null"), ("NaN", "null"), ("array(", "")];
    let words = words.iter().chain(&[("True", "true"), ("False", "false")]);
    let mut json = String::with_capacity(text.len());
    for (at, part) in between_quotes(text).enumerate() {
        if at % 2 == 1 {
            json.extend(["\"", part, "\""]);
            continue;
        }
        for call in part.split(')') {
            let details = call.find("shape=").or(call.find("dtype="));
            let call = details.map_or(call, |at| call[..at].trim_end().trim_end_matches(','));
            for next in words.clone().fold(call.to_owned(), |it, (a, b)| it.replace(a, b)).chars() {
                let kept = if ",]}".contains(next) { json.trim_end() } else { "" };
                if kept.ends_with('.') || kept.ends_with(',') && next != ',' {
                    json.remove(kept.len() - 1);
                }
                json.push(next);
            }
        }
    }
    json.truncate(json.trim_end().trim_end_matches(',').len());
    json
}
