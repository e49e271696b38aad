//! What a cell of a table means, and which separator makes cells of a file's lines.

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
    Text,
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
        match &*text.to_ascii_lowercase() {
            "false" => Self::Zero(Marks::Bits),
            "true" => Self::One(Marks::Bits),
            "-" => Self::Zero(Marks::Crosses),
            "x" | "×" | "✓" | "✔" => Self::One(Marks::Crosses),
            "no" => Self::Zero(Marks::Words),
            "yes" => Self::One(Marks::Words),
            "n" => Self::Zero(Marks::Letters),
            "y" => Self::One(Marks::Letters),
            _ if text.contains(char::is_alphabetic) || !text.contains(char::is_numeric) => {
                Self::Text
            }
            _ => Self::Number,
        }
    }

    pub fn marks(self) -> Option<Marks> {
        match self {
            Self::Zero(marks) | Self::One(marks) => Some(marks),
            _ => None,
        }
    }
}

/// Whether a cell with this text is a 0 or a 1.
pub fn is_bit(text: &str) -> bool {
    Value::of(text).marks() == Some(Marks::Bits)
}

pub fn values(splitter: &mut Splitter, text: &str) -> Vec<Value> {
    splitter.cells(text).map(Value::of).collect()
}

/// The separator that Excel's `sep=;` line names, whether or not a spreadsheet has saved it again.
pub fn declared_separator(text: &str) -> Option<u8> {
    let mut bytes = text.trim_start_matches([' ', '"']).strip_prefix("sep=")?.bytes();
    let separator = bytes.next().filter(|byte| byte.is_ascii() && *byte != b'"');
    separator.filter(|_| bytes.all(|byte| b",; \t\"".contains(&byte)))
}

/// The splitter that makes the most marks and blanks of a file's first lines, or else splits most.
pub fn splitter_for(texts: &[&str]) -> Splitter {
    let declared = texts.iter().find_map(|text| declared_separator(text));
    let occurs = |&byte: &u8| byte == b' ' || texts.iter().any(|it| it.contains(char::from(byte)));
    let splitters = declared.into_iter().chain(*b"\t;, ").filter(occurs).map(Splitter::new);
    let merit = |splitter: &mut Splitter| {
        let (mut marks, mut split) = (0, 0);
        for text in texts.iter().filter(|text| declared_separator(text).is_none()) {
            let values = values(splitter, text);
            let is_mark = |it: &&Value| **it == Value::Blank || it.marks().is_some();
            if values.len() > 1 || splitter.is_space() {
                marks += values.iter().filter(is_mark).count();
            }
            split += usize::from(values.len() > 1 && !splitter.is_space());
        }
        (marks, split)
    };
    let mut rated = Vec::from_iter(splitters.map(|mut it| (merit(&mut it), it)));
    rated.retain(|((_, split), splitter)| *split > 0 || splitter.is_space());
    let best = rated.into_iter().rev().max_by_key(|(merit, _)| *merit);
    best.expect("white space always splits").1
}
