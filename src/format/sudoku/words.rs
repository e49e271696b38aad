//! Which free text is harmless, and which might be a rule.
//!
//! A title can say anything, so text passes unless it names a variant, speaks as rules do, or
//! points at cells.

use super::draft::{Kind, Variant};
use super::keys::Role;
use super::split;
use crate::format::text::quoted;

const DIAGONAL: &str = "diagonal diagonals diagonale diag sudokux xsudoku";
const KILLER: &str = "killer killers cage cages sums sumdoku sumoku";
const JIGSAW: &str = "jigsaw jigsaws irregular squiggly nonomino geometric region regions";
/// The beginnings of words that name a variant that cannot be solved.
const OTHER_STEMS: &str = "samurai gattai knight antik antid thermo arrow kropki sandwich windoku \
    consecutiv nonconsec disjoint palindrom renban whisper skyscraper futoshiki kenken calcudoku \
    kakuro argyle asterisk girandola centerdot toroidal inequalit greater parity quadruple \
    constraint hypersudoku twodoku sohei fortress entropic nabner battenburg";
/// Whole words that do so, or with which rules are stated.
const OTHER_WORDS: &str = "anti hyper nrc xv little miracle clone clones kings queens chess extra \
    adjacent orthogonally must cannot shaded dots";
const PLAIN: &str = "classic classical standard normal plain regular vanilla basic default \
    traditional sudoku none no false puzzle";

pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The runs of letters and of figures in lower case, with `antiKnight` as two.
pub fn of(text: &[u8]) -> Vec<String> {
    let goes_on = |a: &u8, b: &u8| match a.is_ascii_digit() {
        true => b.is_ascii_digit(),
        false => {
            a.is_ascii_alphabetic() && b.is_ascii_lowercase()
                || [a, b].map(u8::is_ascii_uppercase) == [true; 2]
        }
    };
    let runs = text.chunk_by(goes_on).filter(|run| run[0].is_ascii_alphanumeric());
    runs.map(|run| String::from_utf8_lossy(run).to_ascii_lowercase()).collect()
}

/// The variants that the words name.
pub fn variants(words: &[String]) -> Vec<Variant> {
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    let has_pair = |one: &str, other: &str| {
        words.windows(2).any(|pair| pair == [one, other] || pair == [other, one])
    };
    let has_stem = |word: &String| OTHER_STEMS.split(' ').any(|stem| word.starts_with(stem));
    let is_parity = has("odd") && has("even") || words.len() <= 2 && has("odd even king");
    // The givens may have a diagonal symmetry, and an X-Wing is a way of solving.
    let is_diagonal = has(DIAGONAL) && !has("symmetry symmetric symmetrical")
        || (has_pair("sudoku", "x") || words == ["x"]) && !has("wing wings");
    let is_other = has(OTHER_WORDS) && !has_pair("extra", "hard") && !has_pair("a", "little");
    let named = [
        (Variant::Other, is_other || is_parity || words.iter().any(has_stem)),
        (Variant::Diagonal, is_diagonal),
        (Variant::Killer, has(KILLER)),
        (Variant::Jigsaw, has(JIGSAW)),
    ];
    named.into_iter().filter_map(|(variant, is_named)| is_named.then_some(variant)).collect()
}

/// What the value of a key such as `variant` asks for. Every word of it must be known.
pub fn of_variant(value: &[u8]) -> Vec<Kind> {
    let words = of(value);
    let is_size = |at: usize| {
        let is_number = |word: Option<&String>| word.is_some_and(|it| it.parse::<u8>().is_ok());
        let is_times = |at: usize| {
            words.get(at).is_some_and(|it| it == "x")
                && at > 0
                && is_number(words.get(at - 1))
                && is_number(words.get(at + 1))
        };
        (at.saturating_sub(1)..=at + 1).any(is_times)
    };
    let shown = || quoted(String::from_utf8_lossy(value).trim());
    let kind = |at: usize| match &*words[at] {
        word if is_in(PLAIN, word) || is_in("easy medium hard expert rules apply", word) => None,
        _ if is_size(at) => None,
        word if word == "x" || is_in(DIAGONAL, word) => Some(Kind::Diagonal),
        word if is_in(KILLER, word) => Some(Kind::Named(Variant::Killer, shown())),
        word if is_in(JIGSAW, word) => Some(Kind::Named(Variant::Jigsaw, shown())),
        _ => Some(Kind::Named(Variant::Other, shown())),
    };
    (0..words.len()).filter_map(kind).collect()
}

/// The variants that a title or a remark names.
pub fn of_title(text: &[u8]) -> Vec<Kind> {
    let shown = || quoted(String::from_utf8_lossy(text).trim());
    variants(&of(text)).into_iter().map(|variant| Kind::Named(variant, shown())).collect()
}

/// What a line of text, or the text beside a puzzle, says about the rules.
pub fn of_text(text: &[u8]) -> Vec<Kind> {
    if states_a_rule(text) {
        return vec![Kind::unknown(text.trim_ascii())];
    }
    match text.iter().position(|byte| b":=".contains(byte)) {
        Some(at) if Role::of(&text[..at]) == Role::Variant => of_variant(&text[at + 1..]),
        _ => of_title(text),
    }
}

/// Whether the text has a cell such as `r1c2`.
pub fn names_a_cell(text: &[u8]) -> bool {
    let is_cell = |rest: &[u8]| {
        let figures = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        figures > 0 && matches!(rest[figures..], [b'c' | b'C', b'0'..=b'9', ..])
    };
    memchr::memchr2_iter(b'r', b'R', text).any(|at| is_cell(&text[at + 1..]))
}

/// Whether the word names a cell as on a chessboard, such as `A1`.
pub fn is_square(word: &[u8]) -> bool {
    matches!(word, [b'A'..=b'I' | b'a'..=b'i', b'1'..=b'9'])
}

/// Whether the text points at cells, gives a sum, turns something on, or is a piece of JSON.
fn states_a_rule(text: &[u8]) -> bool {
    let pieces = split::words(text).flat_map(|word| word.split(|byte| b"+-<>".contains(byte)));
    let count = |test: fn(&[u8]) -> bool| pieces.clone().filter(|piece| test(piece)).count();
    let squares = count(is_square);
    let all = count(|piece| !piece.is_empty());
    let is_header = all >= 4 && (squares == all || all >= 16 && count(names_a_cell) == all);
    // A colon or a slash parts the numbers of a time or a date.
    let apart = text.split(|byte| b" \t,;=()[]".contains(byte));
    let numbers =
        apart.filter(|it| matches!(it, [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])).count();
    let words = of(text);
    let is_number = |word: &String| word.starts_with(|it: char| it.is_ascii_digit());
    let gives = |pair: &[String]| is_in("sum cage cell cells", &pair[0]) && is_number(&pair[1]);
    let is_switch = text.iter().any(|byte| b":=".contains(byte))
        && matches!(&words[..], [key @ .., last] if is_in("true yes on", last) && Role::of(key.join(" ").as_bytes()) != Role::Harmless);
    // qqwing prints its steps as `(Row: 1 - Column: 3 - Value: 6)`.
    let is_step = words.iter().any(|word| word == "value");
    let has_key = text.windows(2).any(|pair| pair == b"\":");
    !is_header && (names_a_cell(text) || squares >= 2)
        || numbers >= 3 && !is_step
        || words.windows(2).any(gives)
        || is_switch
        || words.first().is_some_and(|it| it == "cage") && words.iter().any(is_number)
        || has_key
}
