//! Whole numbers between white space, as a judge's `scanf` takes them.

use super::words::Words;
use crate::format::text::{InputError, Lines, Message, quoted};
use std::fmt::{self, Display};
use std::num::IntErrorKind;

/// The hyphen, and what word processors and web pages make of it.
const MINUS_SIGNS: [char; 9] = [
    '-', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}', '\u{fe63}',
    '\u{ff0d}',
];

/// A number, and where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// A number beyond `i64` becomes its nearest bound, which no format allows.
    pub value: i64,
    pub line: u64,
    pub column: usize,
}

impl Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            i64::MIN | i64::MAX => f.write_str("a number of 19 digits or more"),
            value => write!(f, "{value}"),
        }
    }
}

/// A stream of numbers. Each method takes a `case`, such as "case 2", to begin its messages with.
pub struct Integers {
    words: Words,
    /// Every square so far had a line for each row.
    in_rows: bool,
}

impl Integers {
    pub fn new(lines: Lines) -> Self {
        Self { words: Words::new(lines), in_rows: true }
    }

    /// The next number, or `None` at the end of the input. Any other word is an error.
    pub fn next(&mut self, case: impl Display) -> Result<Option<Integer>, InputError> {
        if !self.words.skip_space(|_| ())? {
            return Ok(None);
        }
        let word = self.words.word();
        let Some(value) = parse(word) else {
            let hint = if word.contains([',', ';']) { "; put spaces between numbers" } else { "" };
            let cause = format_args!("{case}: {} is not a whole number{hint}", quoted(word));
            return Err(self.words.error_here(cause));
        };
        let number = Integer { value, line: self.words.line(), column: self.words.column() };
        self.words.take(word.len());
        Ok(Some(number))
    }

    /// The next `side` rows of `side` numbers.
    ///
    /// Line ends may fall anywhere. But in a file that keeps a row to a line, a short or long row
    /// is an error, since it would silently shift every later number.
    pub fn square(&mut self, side: usize, case: impl Display) -> Result<Vec<Integer>, InputError> {
        self.in_rows &= self.words.left_on_line(1) == 0;
        let mut numbers = Vec::new();
        let wanted = side * side;
        while numbers.len() < wanted
            && let Some(number) = self.next(&case)?
        {
            numbers.push(number);
        }
        let cut_off = numbers.len() < wanted;
        if let Some((row, line, length)) = self.ragged_row(&numbers, side, cut_off) {
            let fault = if length < side { "few" } else { "many" };
            let cause = format_args!("{case}: row {row} has too {fault} numbers; it needs {side}");
            return Err(self.error(cause).at_line(line));
        }
        if cut_off {
            let found = numbers.len();
            let cause =
                format_args!("{case}: the input ends after {found} of its {wanted} numbers");
            return Err(self.error(cause));
        }
        Ok(numbers)
    }

    /// Points with `cause` at whatever is left, if anything is. Only a stop is an error here.
    pub fn leftover(
        &mut self,
        cause: impl Into<Message>,
    ) -> Result<Option<InputError>, InputError> {
        match self.words.skip_space(|_| ()) {
            Ok(found) => Ok(found.then(|| self.words.error_here(cause))),
            Err(stop) if stop.interrupted => Err(stop),
            Err(unreadable) => Ok(Some(unreadable.because(cause))),
        }
    }

    /// A fault on the line that was read last.
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        self.words.error(cause)
    }

    /// A fault in this number.
    pub fn error_at(&self, number: Integer, cause: impl Into<Message>) -> InputError {
        self.words.error(cause).at_line(number.line).at_column(number.column)
    }

    /// The first row, with its line and length, that breaks a layout which most rows keep.
    fn ragged_row(
        &mut self,
        numbers: &[Integer],
        side: usize,
        cut_off: bool,
    ) -> Option<(usize, u64, usize)> {
        if !self.in_rows {
            return None;
        }
        let by_line = numbers.chunk_by(|a, b| a.line == b.line);
        let mut rows: Vec<_> = by_line.map(|row| (row[0].line, row.len())).collect();
        rows.last_mut()?.1 += self.words.left_on_line(side + 1);
        let ragged = rows.iter().position(|&(_, length)| length != side)?;
        self.in_rows = 2 * rows.iter().filter(|&&(_, length)| length == side).count() > side;
        let is_the_cut = cut_off && ragged + 1 == rows.len();
        (self.in_rows && !is_the_cut).then_some((ragged + 1, rows[ragged].0, rows[ragged].1))
    }
}

fn parse(word: &str) -> Option<i64> {
    let (negative, digits) = match word.strip_prefix(MINUS_SIGNS) {
        Some(digits) => (true, digits),
        None => (false, word.strip_prefix('+').unwrap_or(word)),
    };
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    match digits.parse::<i64>() {
        Ok(value) => Some(if negative { -value } else { value }),
        Err(error) if *error.kind() == IntErrorKind::Empty => None,
        Err(_) => Some(if negative { i64::MIN } else { i64::MAX }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(side: usize, text: &str) -> Result<Vec<i64>, String> {
        let numbers = Integers::new(Lines::of(text)).square(side, "case 1");
        Ok(numbers.map_err(|error| error.to_string())?.iter().map(|n| n.value).collect())
    }

    #[test]
    fn takes_signs_and_huge_numbers() {
        assert_eq!(square(2, "−1 –2\n+3 007"), Ok(vec![-1, -2, 3, 7]));
        let huge = "9".repeat(30);
        assert_eq!(square(2, &format!("{huge} -{huge} -0 0")), Ok(vec![i64::MAX, i64::MIN, 0, 0]));
    }

    #[test]
    fn points_at_a_stray_word() {
        for word in ["x", "-", "--1", "-+1", "1-", "1.0", "99999999999999999999x"] {
            let message = format!("test: line 2, column 5: case 1: `{word}` is not a whole number");
            assert_eq!(square(2, &format!("1 2\n−3\t {word}")), Err(message));
        }
    }

    #[test]
    fn line_ends_may_fall_anywhere() {
        for text in ["1 2 3 4 5 6 7 8 9", "1\n2\n3\n4\n5\n6\n7\n8\n9", "1 2\n\n3 4 5\n6 7 8 9"] {
            assert_eq!(square(3, text), Ok((1..=9).collect()));
        }
    }

    #[test]
    fn one_ragged_row_is_refused() {
        for (text, line, fault) in [
            ("1 2\n4 5 6\n7 8 9\n0", 1, "few"),
            ("1 2 3\n4 5\n7 8 9", 2, "few"),
            ("1 2 3\n4 5 6\n7 8\n0", 3, "few"),
            ("1 2 3\n4 5 6 6\n7 8 9", 2, "many"),
            ("1 2 3\n4 5 6\n7 8 9 9", 3, "many"),
        ] {
            let cause = format!("row {line} has too {fault} numbers; it needs 3");
            assert_eq!(square(3, text), Err(format!("test: line {line}: case 1: {cause}")));
        }
    }

    #[test]
    fn a_cut_off_square_says_how_far_it_got() {
        let message = "test: line 3: case 1: the input ends after 7 of its 9 numbers";
        assert_eq!(square(3, "1 2 3\n4 5 6\n7"), Err(message.to_owned()));
    }
}
