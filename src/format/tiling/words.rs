//! The words of a heading: sizes, counts, bars on moving, and the names of built-in sets.
//! A caller may give a board or pieces in the same words.

use crate::format::text::quoted;
use crate::tiling::{Piece, Shape};
use std::ops::RangeInclusive;

const SETS: &str =
    "dominoes, trominoes, tetrominoes, pentominoes, hexominoes, heptominoes and soma";
const TIMES_SIGNS: [char; 3] = ['x', 'X', '×'];
/// The most names of a set that a message spells out. Larger sets are numbered.
const MOST_LISTED: usize = 12;
const MAX_COUNT: u32 = 1_000_000;

/// What is wrong with the part of a line that starts at `at`.
pub(super) struct WordFault<'a> {
    pub(super) at: &'a str,
    pub(super) cause: String,
}

impl<'a> WordFault<'a> {
    pub(super) fn new(at: &'a str, cause: impl ToString) -> Self {
        Self { at, cause: cause.to_string() }
    }
}

/// The full box `ROWSxCOLUMNS` or `ROWSxCOLUMNSxLAYERS`.
///
/// # Errors
/// With the cause, if the word is no such size.
pub fn board_of_size(word: &str) -> Result<Shape, String> {
    let sides: Option<Vec<_>> = word.split(TIMES_SIGNS).map(number).collect();
    let (rows, columns, layers) = match sides.as_deref() {
        Some(&[rows, columns]) => (rows, columns, 1),
        Some(&[rows, columns, layers]) => (rows, columns, layers),
        _ => return Err(format!("expected a size such as 6x10 or 3x4x5, not {}", quoted(word))),
    };
    Shape::cuboid(rows as usize, columns as usize, layers as usize).map_err(|why| why.to_string())
}

/// Built-in sets between commas, each as it is written after `pieces`.
///
/// # Errors
/// With the cause, if a word is not understood.
pub fn piece_list(text: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    for entry in text.split(',') {
        let words: Vec<_> = entry.split_whitespace().collect();
        pieces.extend(set(entry, &words).map_err(|fault| fault.cause)?);
    }
    Ok(pieces)
}

/// The pieces that the `words` after `keyword` ask for: a built-in set, terms for each piece,
/// and after `without` the names of those to leave out.
pub(super) fn set<'a>(keyword: &'a str, words: &[&'a str]) -> Result<Vec<Piece>, WordFault<'a>> {
    let [name, words @ ..] = words else {
        return Err(WordFault::new(keyword, format_args!("name one of the built-in sets: {SETS}")));
    };
    let mut pieces = match &*name.to_ascii_lowercase() {
        "dominoes" => vec![domino().any_number()],
        "trominoes" => Piece::trominoes(),
        "tetrominoes" => Piece::tetrominoes(),
        "pentominoes" => Piece::pentominoes(),
        "hexominoes" => Piece::hexominoes(),
        "heptominoes" => Piece::heptominoes(),
        "soma" => Piece::soma(),
        _ => {
            let cause = format!("there is no set {}: the built-in ones are {SETS}", quoted(name));
            return Err(WordFault::new(name, cause));
        }
    };
    let without = words.iter().position(|word| word.eq_ignore_ascii_case("without"));
    let (words, left_out) = words.split_at(without.unwrap_or(words.len()));
    if let [without, names @ ..] = left_out {
        leave_out(&mut pieces, without, names)?;
    }
    if let Some(word) = words.iter().find(|word| is_size(word)) {
        return Err(WordFault::new(word, "a built-in set takes no size"));
    }
    let terms = PieceTerms::parse(words)?;
    Ok(pieces.into_iter().map(|piece| terms.apply(piece)).collect())
}

fn leave_out<'a>(
    pieces: &mut Vec<Piece>,
    without: &'a str,
    names: &[&'a str],
) -> Result<(), WordFault<'a>> {
    let known: Vec<_> = pieces.iter().map(Piece::name).collect();
    let listed = match known[..] {
        [first, .., last] if known.len() > MOST_LISTED => format!("{first} to {last}"),
        _ => known.join(" "),
    };
    let expected = format!("expected names of the set's pieces ({listed}) after `without`");
    if names.is_empty() {
        return Err(WordFault::new(without, expected));
    }
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(WordFault::new(name, format_args!("{expected}, but found {}", quoted(name))));
    }
    pieces.retain(|piece| !names.contains(&piece.name()));
    Ok(())
}

fn domino() -> Piece {
    Shape::cuboid(1, 2, 1).and_then(|shape| Piece::new("D", shape)).expect("a domino is a piece")
}

/// What follows the name of a piece or a set, in any order.
#[derive(Default)]
pub(super) struct PieceTerms {
    pub(super) size: Option<Shape>,
    times: Option<RangeInclusive<u32>>,
    no_flip: bool,
    no_turn: bool,
}

impl PieceTerms {
    pub(super) fn parse<'a>(words: &[&'a str]) -> Result<Self, WordFault<'a>> {
        let mut terms = Self::default();
        for word in words {
            terms.take(word).map_err(|cause| WordFault::new(word, cause))?;
        }
        Ok(terms)
    }

    fn take(&mut self, word: &str) -> Result<(), String> {
        if word.eq_ignore_ascii_case("no-flip") {
            self.no_flip = true;
        } else if word.eq_ignore_ascii_case("no-turn") {
            self.no_turn = true;
        } else if is_size(word) {
            if self.size.replace(board_of_size(word)?).is_some() {
                return Err("a second size".into());
            }
        } else if self.times.replace(count(word)?).is_some() {
            return Err("a second count: a range is written as in 1..3".into());
        }
        Ok(())
    }

    pub(super) fn apply(&self, mut piece: Piece) -> Piece {
        if let Some(times) = self.times.clone() {
            piece = piece.times(times);
        }
        if self.no_flip {
            piece = piece.without_flipping();
        }
        if self.no_turn {
            piece = piece.without_turning();
        }
        piece
    }
}

fn is_size(word: &str) -> bool {
    word.split_once(TIMES_SIGNS).is_some_and(|(rows, _)| number(rows).is_some())
}

/// `3`, `1..3`, `1..` or `any`.
fn count(word: &str) -> Result<RangeInclusive<u32>, String> {
    let bound = |digits| match number(digits) {
        Some(bound @ ..=MAX_COUNT) => Ok(bound),
        Some(_) => Err(format!("the count is over the limit of {MAX_COUNT}: write `any`")),
        None => Err(format!(
            "expected a count (2, 1..3, 1.. or any), `no-flip` or `no-turn`, but found {}",
            quoted(word)
        )),
    };
    let times = match word.split_once("..") {
        None if word.eq_ignore_ascii_case("any") => 0..=u32::MAX,
        None => bound(word)?..=bound(word)?,
        Some((min, "")) => bound(min)?..=u32::MAX,
        Some((min, max)) => bound(min)?..=bound(max)?,
    };
    if times.is_empty() {
        return Err(format!("the range {} runs backwards", quoted(word)));
    }
    Ok(times)
}

/// Digits alone. A number too large for the type is beyond every limit anyway.
fn number(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}
