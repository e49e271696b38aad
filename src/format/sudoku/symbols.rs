//! How the digits of a puzzle are written.

use super::token::{self, CellCode};
use crate::sudoku::Shape;
use std::str::FromStr;
use std::sync::Arc;

/// The order in which a range such as `1-G` runs.
const SEQUENCE: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const NO_DIGIT: u8 = u8::MAX;

/// The symbols of digits 1 to N: single characters, or numbers that need separating. Cloning is
/// cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(Arc<Tables>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Tables {
    /// By digit; the first is the blank that is printed.
    names: Vec<String>,
    /// The first byte of each name.
    initials: [u8; 256],
    /// The digit of each token, in either case.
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

    /// The numbers from 1 to `size`, which is at most [`Shape::MAX_SIZE`].
    pub fn numbers(size: usize) -> Self {
        Self::numbers_from(1, size)
    }

    /// `size` numbers, from `first` on.
    pub(super) fn numbers_from(first: usize, size: usize) -> Self {
        let names = (first..first + size).map(|number| number.to_string());
        Self::named(names, (first + size > 10).then_some(first))
    }

    pub(super) fn in_lower_case(mut self) -> Self {
        let tables = Arc::make_mut(&mut self.0);
        tables.names.iter_mut().for_each(|name| name.make_ascii_lowercase());
        tables.initials.make_ascii_lowercase();
        self
    }

    fn named(names: impl Iterator<Item = String>, first_number: Option<usize>) -> Self {
        let names: Vec<_> = std::iter::once(".".to_owned()).chain(names).collect();
        let mut digits = [NO_DIGIT; 256];
        let mut initials = [0; 256];
        initials.iter_mut().zip(&names).for_each(|(initial, name)| *initial = name.as_bytes()[0]);
        (0..128).filter(|&it| token::is_blank(it)).for_each(|it| digits[usize::from(it)] = 0);
        for (digit, name) in names.iter().enumerate() {
            let token = token::of(name.as_bytes());
            digits[usize::from(token.to_ascii_uppercase())] = digit as u8;
            digits[usize::from(token.to_ascii_lowercase())] = digit as u8;
        }
        Self(Arc::new(Tables { names, initials, digits, first_number }))
    }

    /// Reads `1-16`, or characters and ranges of them such as `0-F`, `1-9A-G` and `WORD`.
    ///
    /// # Errors
    /// With the cause, if the text names no symbols of a grid.
    pub fn parse(text: &str) -> Result<Self, String> {
        text.parse()
    }

    /// The text that [`parse`](Self::parse) takes for them; `None` for the numbers from 1.
    pub fn spelling(&self) -> Option<String> {
        let size = self.size();
        (*self != Self::numbers(size)).then(|| match self.need_separating() {
            true => format!("{}-{}", self.name(1), self.name(size as u8)),
            false => (1..=size as u8).map(|digit| self.name(digit)).collect(),
        })
    }

    /// How many there are.
    pub fn size(&self) -> usize {
        self.0.names.len() - 1
    }

    /// The symbol of `digit`; `.` for 0.
    #[inline]
    pub fn name(&self, digit: u8) -> &str {
        &self.0.names[usize::from(digit)]
    }

    /// The same as a byte, for symbols that need no separating.
    #[inline]
    pub(super) fn initial(&self, digit: u8) -> u8 {
        self.0.initials[usize::from(digit)]
    }

    /// Whether cells written side by side would run together.
    pub(super) fn need_separating(&self) -> bool {
        self.0.first_number.is_some()
    }

    /// The digit of a cell; 0 for a blank.
    #[inline]
    pub(super) fn digit(&self, cell: CellCode) -> Option<u8> {
        Some(self.0.digits[usize::from(cell)]).filter(|&digit| digit != NO_DIGIT)
    }

    /// The digits of the cells, unless one is no symbol.
    #[inline]
    pub(super) fn digits(&self, cells: &[CellCode]) -> Option<Vec<u8>> {
        let digits = Vec::from_iter(cells.iter().map(|&cell| self.0.digits[usize::from(cell)]));
        (digits.iter().fold(0, |most, &digit| digit.max(most)) != NO_DIGIT).then_some(digits)
    }

    /// For a message: `1 to 9`.
    pub(super) fn span(&self) -> String {
        format!("{} to {}", self.0.names[1], self.0.names[self.size()])
    }
}

impl FromStr for Symbols {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace('–', "-");
        let numbers = text.split_once('-').and_then(|(first, last)| {
            let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
            (first <= 1 && first < last).then(|| (first.into(), usize::from(last - first) + 1))
        });
        let symbols = match numbers {
            Some((first, size)) => Self::numbers_from(first, size),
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
    let mut symbols = String::new();
    let mut rest = text.as_bytes();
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
    fn symbols_are_ranges_lists_or_numbers() {
        let hex = Symbols::characters('0', 16);
        for (text, symbols) in [
            ("0-F", hex.clone()),
            ("0–9A–F", hex.clone()),
            ("0-f", hex.in_lower_case()),
            ("1-9", Symbols::characters('1', 9)),
            ("ABCD", Symbols::characters('A', 4)),
            ("0-15", Symbols::numbers_from(0, 16)),
        ] {
            assert_eq!(text.parse(), Ok(symbols));
        }
        for text in ["", "1-7", "9-1", "B-A", "AABC", "1-", "1.23", "äöüß", "0-255", "0-Z"] {
            assert!(text.parse::<Symbols>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_symbol_is_no_blank() {
        assert_eq!(Symbols::characters('A', 25).digit(b'x'), Some(24));
        assert_eq!(Symbols::characters('A', 16).digit(b'X'), Some(0));
        assert_eq!(Symbols::characters('0', 16).digit(b'0'), Some(1));
        assert_eq!(Symbols::numbers_from(0, 16).digit(token::of(b"00")), Some(1));
    }
}
