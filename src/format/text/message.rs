//! The words of a fault or a warning, which may name a reader's settings.

use super::setting::{Mention, Setting};
use std::fmt::Display;
use std::ops::Range;

/// A sentence that knows where it names settings. Anything that can be displayed converts into one.
///
/// It does not implement `Display` itself, so that `format!` cannot lose the settings by accident.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub(super) text: String,
    /// Each with the bytes of `text` that spell it for Rust, in their order.
    pub(super) mentions: Vec<(Range<usize>, Mention)>,
}

/// As `format!` with only `{}` holes. An argument may also be a [`Setting`], a [`Mention`] or
/// another [`Message`].
macro_rules! message {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::format::text::Message::filled::<{ $crate::format::text::holes($template) }>(
            $template,
            [$($crate::format::text::Message::from($part)),*],
        )
    };
}
pub(crate) use message;

/// Counts a template's holes, so that a wrong number of arguments fails to compile.
pub const fn holes(template: &str) -> usize {
    let mut count = 0;
    let mut rest = template.as_bytes();
    while let [first, after @ ..] = rest {
        if *first == b'{' {
            assert!(matches!(after, [b'}', ..]), "a hole must be empty");
            count += 1;
        }
        rest = after;
    }
    count
}

impl Message {
    pub(crate) fn filled<const N: usize>(template: &str, parts: [Self; N]) -> Self {
        let mut texts = template.split("{}");
        let mut whole = Self::from(texts.next().unwrap_or_default());
        for (part, text) in parts.into_iter().zip(texts) {
            whole.push(part);
            whole.text += text;
        }
        whole
    }

    fn push(&mut self, other: Self) {
        let offset = self.text.len();
        let moved = |(at, it): (Range<usize>, _)| (at.start + offset..at.end + offset, it);
        self.mentions.extend(other.mentions.into_iter().map(moved));
        self.text += &other.text;
    }

    /// The words for Rust's users.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The words, with each mention as `spell` gives it.
    pub fn spelled(&self, spell: &dyn Fn(&Mention) -> String) -> String {
        let mut text = self.text.clone();
        for (at, mention) in self.mentions.iter().rev() {
            // The cause of an `InputError` is public, so the caller may have shortened it.
            if text.get(at.clone()).is_some() {
                text.replace_range(at.clone(), &spell(mention));
            }
        }
        text
    }

    /// Whether it names this setting.
    pub(crate) fn names(&self, setting: Setting) -> bool {
        self.mentions.iter().any(|(_, mention)| match mention {
            Mention::Setting(own) | Mention::Subject(own) | Mention::Choice(own, _) => {
                *own == setting
            }
            Mention::Alternative(_) | Mention::Line(_) => false,
        })
    }

    /// `SETTING: CAUSE`, for a setting whose value is at fault.
    pub(crate) fn about(setting: Setting, cause: impl Into<Self>) -> Self {
        Self::filled("{}: {}", [Mention::Subject(setting).into(), cause.into()])
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), mentions: Vec::new() }
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        let text = mention.in_rust();
        Self { mentions: vec![(0..text.len(), mention)], text }
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Mention::Setting(setting).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mentions_are_respelled() {
        let advice = message!("say {} or {}", Setting::Header.is(true), Setting::Split);
        let whole = message!("{} is odd; {}", "{} `Reader::split`", advice);
        assert_eq!(
            whole.as_str(),
            "{} `Reader::split` is odd; say `Reader::header(true)` or `Reader::split`"
        );
        assert_eq!(whole.spelled(&|_| "é".into()), "{} `Reader::split` is odd; say é or é");
        assert!(whole.names(Setting::Header) && !whole.names(Setting::Format));
    }
}
