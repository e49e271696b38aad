//! The words and signs of the LP format.

use dlx::Sense;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Objective(Sense),
    Constraints,
    Bounds,
    Integers,
    Binaries,
    /// A section that is not supported. It is accepted only if it is empty.
    Other,
    End,
}

/// The section that has this heading.
pub fn section(heading: &str) -> Option<Section> {
    Some(match &*heading.to_ascii_lowercase() {
        "minimize" | "minimise" | "minimum" | "min" => Section::Objective(Sense::Minimise),
        "maximize" | "maximise" | "maximum" | "max" => Section::Objective(Sense::Maximise),
        "subject to" | "such that" | "st" | "s.t." | "st." | "lazy constraints" => {
            Section::Constraints
        }
        "bounds" | "bound" => Section::Bounds,
        "generals" | "general" | "gen" | "integers" | "integer" => Section::Integers,
        "binaries" | "binary" | "bin" => Section::Binaries,
        "semi" | "semis" | "semi-continuous" | "sos" => Section::Other,
        "end" => Section::End,
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    Sign,
    Relation,
    Colon,
    /// Part of a term that is not linear, or the end of the text.
    Other,
}

/// A token, with all that follows it. A copy can look ahead.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub starts_line: bool,
    rest: &'a str,
}

impl<'a> Token<'a> {
    pub fn first(text: &'a str) -> Self {
        Self { starts_line: true, ..Self::at(text) }
    }

    pub fn next(self) -> Self {
        Self::at(self.rest)
    }

    fn at(whole: &'a str) -> Self {
        let mut text = whole.trim_ascii_start();
        while text.starts_with('\\') {
            text = text.trim_start_matches(|it| it != '\n').trim_ascii_start();
        }
        let starts_line = whole[..whole.len() - text.len()].contains('\n');
        let ends_name = |it: char| it.is_ascii_whitespace() || "+-<>=:*^\\".contains(it);
        let (kind, rest) = match text.as_bytes() {
            [] => (TokenKind::Other, text),
            [b'[' | b'*' | b'^', ..] => (TokenKind::Other, &text[1..]),
            [b'+' | b'-', ..] => (TokenKind::Sign, &text[1..]),
            [b':', ..] => (TokenKind::Colon, &text[1..]),
            [b'<' | b'>', b'=', ..] | [b'=', b'<' | b'>' | b'=', ..] => {
                (TokenKind::Relation, &text[2..])
            }
            [b'<' | b'>' | b'=', ..] => (TokenKind::Relation, &text[1..]),
            [b'0'..=b'9' | b'.', ..] => (TokenKind::Number, after_number(text)),
            _ if text.get(..15).is_some_and(|it| it.eq_ignore_ascii_case("semi-continuous")) => {
                (TokenKind::Name, &text[15..])
            }
            _ => (TokenKind::Name, text.trim_start_matches(|it| !ends_name(it))),
        };
        Self { kind, text: &text[..text.len() - rest.len()], starts_line, rest }
    }
}

fn after_number(text: &str) -> &str {
    let is_digit = |it: char| it.is_ascii_digit();
    let rest = text.trim_start_matches(|it| is_digit(it) || it == '.');
    let exponent =
        rest.strip_prefix(['e', 'E']).map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
    exponent
        .filter(|it| it.starts_with(is_digit))
        .map_or(rest, |it| it.trim_start_matches(is_digit))
}
