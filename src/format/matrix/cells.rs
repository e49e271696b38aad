//! What a cell of a table means, and which separator makes cells of a file's lines.

use super::records::is_comment;
use crate::format::cover_file::cost;
use crate::format::cover_file::splitter::Splitter;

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
            "false" => Self::Zero(Marks::Bits),
            "true" => Self::One(Marks::Bits),
            "-" | "–" | "—" => Self::Zero(Marks::Crosses),
            "x" | "×" | "✓" | "✔" | "✔\u{fe0f}" | "✅" => Self::One(Marks::Crosses),
            "no" => Self::Zero(Marks::Words),
            "yes" => Self::One(Marks::Words),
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

/// The value of a cell such as `8` or `8.0`. But `1,000` is no way to write 1.
pub fn whole_number(text: &str) -> Option<u32> {
    let number = cost::exact_number(&text.replacen(',', ".", 1))?;
    Some(number).filter(|it| it.is_integer() && it.scale() != 3)?.try_into().ok()
}

/// Whether the cells are whole numbers, each one more than the last.
pub fn counts_up(cells: &[&str]) -> bool {
    let first = cells.first().and_then(|cell| cell.parse::<u32>().ok());
    first.is_some_and(|it| {
        cells.iter().zip(u64::from(it)..).all(|(cell, it)| cell.parse() == Ok(it))
    })
}

pub fn values(splitter: &mut Splitter, text: &str) -> Vec<Value> {
    splitter.split(text).iter().map(Value::of).collect()
}

/// The separator that Excel's `sep=;` line names, whether or not a spreadsheet has saved it again.
pub fn declared_separator(text: &str) -> Option<u8> {
    let mut bytes = text.trim_start_matches([' ', '"']).strip_prefix("sep=")?.bytes();
    let separator = bytes.next().filter(|byte| byte.is_ascii() && *byte != b'"');
    separator.filter(|_| bytes.all(|byte| b",; \t\"".contains(&byte)))
}

/// The splitter that makes the most marks and blanks of a file's first lines, or else splits most.
pub fn splitter_for(texts: &[&str]) -> Splitter {
    splitter_with(texts, false)
}

/// The same, where any number counts as a mark if there are weights.
pub fn splitter_with(texts: &[&str], has_weights: bool) -> Splitter {
    let is_mark = |value: &&Value| match value {
        Value::Number => has_weights,
        _ => !value.is_text(),
    };
    let declared = texts.iter().find_map(|text| declared_separator(text));
    let mut texts = Vec::from_iter(texts.iter().filter(|it| declared_separator(it).is_none()));
    // One line that is no comment may be the header of rows that all look like comments.
    if texts.iter().filter(|text| !is_comment(text)).count() > 1 {
        texts.retain(|text| !is_comment(text));
    }
    let merit = |&separator: &u8| {
        let mut splitter = Splitter::new(separator);
        let rows = texts.iter().map(|text| values(&mut splitter, text));
        let rows: Vec<_> = rows.filter(|row| row.len() > 1 || separator == b' ').collect();
        let marks = rows.iter().flatten().filter(is_mark);
        (!rows.is_empty()).then(|| (marks.count(), if separator == b' ' { 0 } else { rows.len() }))
    };
    let occurs = |&byte: &u8| byte == b' ' || texts.iter().any(|it| it.contains(char::from(byte)));
    let separators = declared.into_iter().chain(*b"\t;, ").filter(occurs);
    Splitter::new(separators.rev().max_by_key(merit).unwrap_or(b' '))
}
