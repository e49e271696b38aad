//! How the digits of a puzzle are written.

use crate::sudoku::Shape;
use std::str::FromStr;

/// What stands for an empty cell, where it is no symbol.
const BLANKS: &[u8] = b".0-_*Xx";
/// The order in which a range such as `1-G` runs.
const SEQUENCE: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const NO_DIGIT: u8 = u8::MAX;
/// NumPy writes 5 as `5.000000000000000000e+00`.
const LONGEST_NUMBER: usize = 24;

/// The symbols of digits 1 to N: single characters, or numbers that need separating.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// By digit; the first is the blank that is printed.
    names: Vec<String>,
    /// The first byte of each name.
    initials: [u8; 256],
    /// The digit of each one-character cell, in either case.
    digits: [u8; 256],
    /// The symbol of digit 1, if the symbols are numbers and some have two figures.
    first_number: Option<usize>,
}

impl Symbols {
    /// `size` characters of `0`–`9`, `A`–`Z`, from `first` on.
    pub fn characters(first: char, size: usize) -> Self {
        let names = SEQUENCE.chars().skip_while(|&c| c != first).take(size);
        Self::named(names.map(String::from), None)
    }

    /// `size` numbers, from `first` on.
    pub fn numbers(first: usize, size: usize) -> Self {
        let names = (first..first + size).map(|number| number.to_string());
        Self::named(names, (first + size > 10).then_some(first))
    }

    pub fn in_lower_case(mut self) -> Self {
        self.names.iter_mut().for_each(|name| name.make_ascii_lowercase());
        self.initials.make_ascii_lowercase();
        self
    }

    fn named(names: impl Iterator<Item = String>, first_number: Option<usize>) -> Self {
        let names: Vec<_> = std::iter::once(".".to_owned()).chain(names).collect();
        let (mut digits, mut initials) = ([NO_DIGIT; 256], [0; 256]);
        initials.iter_mut().zip(&names).for_each(|(initial, name)| *initial = name.as_bytes()[0]);
        BLANKS.iter().for_each(|&blank| digits[usize::from(blank)] = 0);
        for (digit, name) in names.iter().enumerate() {
            if let [byte] = name.as_bytes() {
                digits[usize::from(byte.to_ascii_uppercase())] = digit as u8;
                digits[usize::from(byte.to_ascii_lowercase())] = digit as u8;
            }
        }
        Self { names, initials, digits, first_number }
    }

    pub fn size(&self) -> usize {
        self.names.len() - 1
    }

    /// The symbol of `digit`; `.` for 0.
    #[inline]
    pub fn name(&self, digit: u8) -> &str {
        &self.names[usize::from(digit)]
    }

    /// The same as a byte, for symbols that need no separating.
    #[inline]
    pub fn initial(&self, digit: u8) -> u8 {
        self.initials[usize::from(digit)]
    }

    /// Whether cells written side by side would run together.
    pub fn need_separating(&self) -> bool {
        self.first_number.is_some()
    }

    /// The digit of a one-character cell; 0 for a blank.
    #[inline]
    pub fn digit_of_byte(&self, byte: u8) -> Option<u8> {
        Some(self.digits[usize::from(byte)]).filter(|&digit| digit != NO_DIGIT)
    }

    /// The digits of a run of one-character cells.
    #[inline]
    pub fn digits_of_run(&self, run: &[u8]) -> Option<Vec<u8>> {
        let mut digits = run.to_vec();
        for cell in &mut digits {
            *cell = self.digits[usize::from(*cell)];
        }
        (!digits.contains(&NO_DIGIT)).then_some(digits)
    }

    /// The digit of a cell that stands apart, which may also be empty, `..`, `NA`, `05` or `5.0`.
    pub fn digit(&self, cell: &[u8]) -> Option<u8> {
        match *cell {
            [] => Some(0),
            [byte] => self.digit_of_byte(byte),
            [a, b] if a == b && self.digit_of_byte(a) == Some(0) => Some(0),
            _ if is_missing(cell) => Some(0),
            _ => match (small_number(cell)?, self.first_number) {
                (figure @ 0..=9, _) => self.digit_of_byte(b'0' + figure as u8),
                (number, Some(first)) => {
                    (number < first + self.size()).then_some((number - first + 1) as u8)
                }
                (_, None) => None,
            },
        }
    }

    /// Whether `byte` is a blank, or a symbol in the case in which the file writes it.
    pub fn is_cell(&self, byte: u8) -> bool {
        self.digit_of_byte(byte).is_some_and(|d| d == 0 || self.name(d).as_bytes() == [byte])
    }

    /// For a message: `1 to 9`.
    pub fn span(&self) -> String {
        format!("{} to {}", self.names[1], self.names[self.size()])
    }
}

/// Whether the cell is what some language writes for no value.
pub fn is_missing(cell: &[u8]) -> bool {
    match cell {
        [b'-', one @ ..] => small_number(one) == Some(1) && one[0] == b'1',
        _ => {
            matches!(cell, b"NA" | b"<NA>" | b"nan" | b"NaN" | b"null" | b"NULL" | b"None" | b"nil")
        }
    }
}

/// The value of a cell such as `12`, `05` or `5.0`, if some grid has such a symbol.
pub fn small_number(cell: &[u8]) -> Option<usize> {
    let plain = cell.len() <= 2 && cell.iter().all(u8::is_ascii_digit);
    let float = cell.len() <= LONGEST_NUMBER && matches!(cell, [b'0'..=b'9', _, _, ..]);
    if !(plain
        || float && (cell[1..3].contains(&b'.') || matches!(cell[1..3], [b'e' | b'E', b'+'])))
    {
        return None;
    }
    let value: f64 = str::from_utf8(cell).ok()?.parse().ok()?;
    (value.fract() == 0.0 && value <= Shape::MAX_SIZE as f64).then_some(value as usize)
}

impl FromStr for Symbols {
    type Err = String;

    /// Takes `1-16`, or characters and ranges of them such as `0-F`, `1-9A-G` and `WORD`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace('–', "-");
        let numbers = text.split_once('-').and_then(|(first, last)| {
            let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
            (first <= 1 && first < last).then(|| (first.into(), usize::from(last - first) + 1))
        });
        let symbols = match numbers {
            Some((first, size)) => Self::numbers(first, size),
            None => Self::named(expand(&text)?.chars().map(String::from), None),
        };
        match Shape::of_size(symbols.size()) {
            Some(_) => Ok(symbols),
            None => Err(format!("no grid has {} symbols", symbols.size())),
        }
    }
}

fn expand(text: &str) -> Result<String, String> {
    let unreadable = || "expected symbols such as 1-9, A-P, 0-F, 1-9A-G, 1-16 or WORD".to_owned();
    let place = |byte: u8| SEQUENCE.find(byte.to_ascii_uppercase() as char).ok_or_else(unreadable);
    let (mut symbols, mut rest) = (String::new(), text.as_bytes());
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            [b'-', last, after @ ..] => (last, after),
            _ => (first, after),
        };
        let range = SEQUENCE.get(place(*first)?..=place(*last)?).filter(|range| !range.is_empty());
        for symbol in range.ok_or_else(unreadable)?.chars() {
            if symbols.contains(symbol) {
                return Err(format!("the symbol {symbol} is there twice"));
            }
            symbols.push(symbol);
        }
        rest = after;
    }
    let lower_case = text.bytes().any(|byte| byte.is_ascii_lowercase());
    Ok(if lower_case { symbols.to_ascii_lowercase() } else { symbols })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_takes_ranges_lists_and_numbers() {
        let hex = Symbols::characters('0', 16);
        for (text, symbols) in [
            ("0-F", hex.clone()),
            ("0–9A–F", hex.clone()),
            ("0-f", hex.in_lower_case()),
            ("1-9", Symbols::characters('1', 9)),
            ("ABCD", Symbols::characters('A', 4)),
            ("0-15", Symbols::numbers(0, 16)),
        ] {
            assert_eq!(text.parse(), Ok(symbols));
        }
        for text in ["", "1-7", "9-1", "B-A", "AABC", "1-", "1.23", "äöüß", "0-255", "0-Z"] {
            assert!(text.parse::<Symbols>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_symbol_is_no_blank() {
        assert_eq!(Symbols::characters('A', 25).digit(b"x"), Some(24));
        assert_eq!(Symbols::characters('A', 16).digit(b"X"), Some(0));
        assert_eq!(Symbols::characters('0', 16).digit(b"0"), Some(1));
        assert_eq!(Symbols::numbers(0, 16).digit(b"00"), Some(1));
    }

    #[test]
    fn separated_cells_may_be_padded_or_floating() {
        let symbols = Symbols::numbers(1, 16);
        for (cell, digit) in [
            ("", 0),
            ("..", 0),
            ("00", 0),
            ("-1", 0),
            ("NA", 0),
            ("05", 5),
            ("16.0", 16),
            ("1.2e1", 12),
            ("9E+00", 9),
        ] {
            assert_eq!(symbols.digit(cell.as_bytes()), Some(digit), "{cell}");
        }
        for cell in ["17", "1.5", "5.", ".5", "-2", "+1", "005", "1e1", "inf", "A"] {
            assert_eq!(symbols.digit(cell.as_bytes()), None, "{cell}");
        }
    }
}
