//! What a cell means in a matrix: a mark for yes or no, a number, or other text.

use super::Row;
use crate::format::text::{InputError, quoted};

const TICKS: [&str; 4] = ["✓", "✔", "✅", "☑"];
/// Beside ticks, these signs mean "no". On their own they may mean "yes", as an `x` does.
const CROSSES: [&str; 5] = ["❌", "✗", "✘", "✖", "❎"];
/// Answers that are neither yes nor no.
const HEDGES: &[&str] = &[
    "?",
    "maybe",
    "perhaps",
    "possibly",
    "tentative",
    "unsure",
    "if need be",
    "if needed",
    "ok",
    "yes",
    "no",
    "tbc",
    "tbd",
    "n/a",
    "off",
    "leave",
    "sick",
    "busy",
    "free",
    "available",
];

/// The ways of marking a cell. A matrix keeps to one, so `x` may be a name among 0s and 1s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    Bits,
    Crosses,
    Words,
    Letters,
}

impl Marks {
    pub const ALL: [Self; 4] = [Self::Bits, Self::Crosses, Self::Words, Self::Letters];

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Bits => "0 or 1",
            Self::Crosses => "`x` or empty",
            Self::Words => "`yes` or `no`",
            Self::Letters => "`y` or `n`",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Blank,
    Zero(Marks),
    One(Marks),
    /// Any other, perhaps with a currency's sign or a percent sign.
    Number,
    /// Text with two letters or more.
    Word,
    /// Any other text, such as `A`, `*`, `#1` or a date.
    Sign,
}

impl Value {
    #[inline]
    pub fn of(text: &str) -> Self {
        match text {
            "" => Self::Blank,
            "0" => Self::Zero(Marks::Bits),
            "1" => Self::One(Marks::Bits),
            _ => Self::of_longer(text),
        }
    }

    fn of_longer(text: &str) -> Self {
        // `001` is a row without separators or a name, but no way to write 1.
        if text.contains(['.', ',', 'e', 'E']) && !text.ends_with(',') {
            let number = text.parse().or_else(|_| text.replacen(',', ".", 1).parse::<f64>());
            match number {
                Ok(0.0) => return Self::Zero(Marks::Bits),
                Ok(1.0) => return Self::One(Marks::Bits),
                Ok(_) => return Self::Number,
                Err(_) => {}
            }
        }
        let is_name_part = |letter: char| letter.is_alphabetic() || "#-/:".contains(letter);
        match &*text.to_ascii_lowercase() {
            _ if TICKS.contains(&plain(text)) => Self::One(Marks::Crosses),
            _ if CROSSES.contains(&plain(text)) => Self::Zero(Marks::Crosses),
            "false" => Self::Zero(Marks::Bits),
            "true" => Self::One(Marks::Bits),
            "-" | "–" | "—" | "☐" => Self::Zero(Marks::Crosses),
            "x" | "×" => Self::One(Marks::Crosses),
            "no" => Self::Zero(Marks::Words),
            "yes" | "ok" => Self::One(Marks::Words),
            "n" => Self::Zero(Marks::Letters),
            "y" => Self::One(Marks::Letters),
            _ if text.matches(char::is_alphabetic).nth(1).is_some() => Self::Word,
            _ if text.contains(char::is_numeric)
                && !text.trim_start_matches('-').contains(is_name_part) =>
            {
                Self::Number
            }
            _ => Self::Sign,
        }
    }

    pub fn marks(self) -> Option<Marks> {
        match self {
            Self::Zero(marks) | Self::One(marks) => Some(marks),
            _ => None,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Word | Self::Sign)
    }

    pub fn is(self, marks: Marks) -> bool {
        self.marks() == Some(marks)
    }

    /// Whether it is neither blank nor one of these marks.
    pub fn is_other_than(self, marks: Marks) -> bool {
        self != Self::Blank && !self.is(marks)
    }
}

/// Whether a cell with this text is a 0 or a 1.
pub fn is_bit(text: &str) -> bool {
    Value::of(text).is(Marks::Bits)
}

/// Whether it is an `x`, which means yes on its own, but may mean no beside ticks.
pub fn is_x(text: &str) -> bool {
    matches!(text, "x" | "X" | "×")
}

/// Whether the cells are whole numbers, each one more than the last.
pub fn counts_up(cells: &[&str]) -> bool {
    let first = cells.first().and_then(|cell| cell.parse::<u32>().ok());
    first.is_some_and(|it| {
        cells.iter().zip(u64::from(it)..).all(|(cell, it)| cell.parse() == Ok(it))
    })
}

/// The sign without the selector that asks for it to be drawn as an emoji.
fn plain(sign: &str) -> &str {
    sign.trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
}

/// Whether the text is an answer such as `Maybe` or `(OK)`, which a column of notes would not hold.
pub fn is_hedge(text: &str) -> bool {
    let text = text.trim_matches(['(', ')', '.']);
    HEDGES.iter().any(|hedge| text.eq_ignore_ascii_case(hedge))
}

/// The first tick, `x` and cross in a matrix. What the last two mean depends on the others.
#[derive(Default)]
pub struct Signs<'a> {
    tick: Option<(Row<'a>, usize)>,
    x: Option<(Row<'a>, usize)>,
    cross: Option<(Row<'a>, usize)>,
}

impl<'a> Signs<'a> {
    /// Takes a cell that has one of [`Marks::Crosses`].
    pub fn note(&mut self, row: Row<'a>, column: usize) {
        let first = match plain(row.text(column)) {
            sign if is_x(sign) => &mut self.x,
            sign if TICKS.contains(&sign) => &mut self.tick,
            sign if CROSSES.contains(&sign) => &mut self.cross,
            _ => return,
        };
        first.get_or_insert((row, column));
    }

    pub fn check(self) -> Result<(), InputError> {
        let (doubtful, company) = match self.tick {
            Some(_) => (self.x, "beside ticks"),
            None => (self.cross, "without ticks"),
        };
        doubtful.map_or(Ok(()), |(row, column)| {
            let sign = quoted(row.text(column));
            let cause =
                format!("{company}, {sign} may mean yes or no; write ✓ for yes and - for no");
            Err(row.error_at(column, cause))
        })
    }
}
