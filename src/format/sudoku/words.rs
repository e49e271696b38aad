//! Which free text is harmless, and which might be a rule.
//!
//! A title can say anything, so text passes unless it names a variant, speaks as rules do, or
//! points at cells.

use super::{NamedVariant, Role, RuleKind, split};
use crate::format::text::quoted;

const DIAGONAL: &str = "diagonal diagonals diagonale diag sudokux xsudoku";
const KILLER: &str = "killer killers cage cages sums sumdoku sumoku";
const JIGSAW: &str =
    "jigsaw jigsaws irregular squiggly irregolare nonomino geometric region regions";
/// The beginnings of words that name a puzzle with other boxes than Sudoku's, or with none.
const BOXLESS_STEMS: &str = "toroidal skyscraper futoshiki kenken calcudoku kakuro";
/// The beginnings of words that name a further rule that is not supported.
const OTHER_STEMS: &str = "samurai gattai knight antik antid thermo arrow kropki sandwich windoku \
    consecutiv nonconsec disjoint palindrom renban whisper argyle asterisk girandola centerdot \
    centredot inequalit greater parity quadruple constraint twodoku tripledoku sohei fortress \
    entropic nabner battenburg comparison";
/// Whole words that do so, or with which rules are stated.
const OTHER_WORDS: &str = "anti hyper nrc xv little miracle clone clones kings queens chess extra \
    adjacent orthogonally touching must cannot shaded dots";
/// Everyday words that do so only before `Sudoku`, `square` or `dot`.
const OTHER_BEFORE: &str = "color colour magic frame outside offset center centre dot king \
    queen move odd even butterfly flower";
const PLAIN: &str = "classic classical standard normal plain regular vanilla basic default \
    traditional sudoku none no false puzzle easy medium hard expert rules apply";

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
pub fn variants(words: &[String]) -> Vec<NamedVariant> {
    // Some languages write `Killersudoku`.
    let has = |list: &str| {
        words.iter().any(|it| is_in(list, it) || is_in(list, it.trim_end_matches("sudoku")))
    };
    let has_pair = |one: &str, other: &str| {
        words.windows(2).any(|pair| pair == [one, other] || pair == [other, one])
    };
    let has_stem =
        |list: &str| words.iter().any(|word| list.split(' ').any(|stem| word.starts_with(stem)));
    let is_parity = has("odd") && has("even") || words.len() <= 2 && has("odd even king");
    let has_kind = |list: &str| {
        words.windows(2).any(|it| is_in(list, &it[0]) && is_in("sudoku square dot", &it[1]))
    };
    let has_form = has("box boxes block subgrid") && has("x width height rows columns cols size");
    // The givens may have a diagonal symmetry, and an X-Wing is a way of solving.
    let is_diagonal = has(DIAGONAL) && !has("symmetry symmetric symmetrical")
        || (has_pair("sudoku", "x") || words == ["x"]) && !has("wing wings");
    let is_other = has(OTHER_WORDS) && !has_pair("extra", "hard") && !has_pair("a", "little");
    let named = [
        (NamedVariant::Boxless, has_stem(BOXLESS_STEMS) || has_kind("latin")),
        (
            NamedVariant::Other,
            is_other || is_parity || has_kind(OTHER_BEFORE) || has_stem(OTHER_STEMS),
        ),
        (NamedVariant::Diagonal, is_diagonal),
        (NamedVariant::Killer, has(KILLER)),
        (NamedVariant::Jigsaw, has(JIGSAW)),
        (NamedVariant::Boxes, has_form),
    ];
    named.into_iter().filter_map(|(variant, is_named)| is_named.then_some(variant)).collect()
}

/// What the value of a key such as `variant` asks for. Every word of it must be known.
pub fn of_variant(value: &[u8]) -> Vec<RuleKind> {
    let mut words = of(value);
    let is_size = |it: &[String]| is_number(&it[0]) && it[1] == "x" && is_number(&it[2]);
    if let Some(at) = words.windows(3).position(is_size) {
        words.drain(at..at + 3);
    }
    let shown = || quoted(String::from_utf8_lossy(value).trim());
    let kind = |word: &String| match word {
        _ if is_in(PLAIN, word) => None,
        _ if word == "x" || is_in(DIAGONAL, word) => Some(RuleKind::Diagonal),
        _ if is_in(KILLER, word) => Some(RuleKind::Named(NamedVariant::Killer, shown())),
        _ if is_in(JIGSAW, word) => Some(RuleKind::Named(NamedVariant::Jigsaw, shown())),
        _ => Some(RuleKind::Named(NamedVariant::Other, shown())),
    };
    words.iter().filter_map(kind).collect()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_digit())
}

/// The variants that a title or a remark names.
pub fn of_title(text: &[u8]) -> Vec<RuleKind> {
    let shown = || quoted(String::from_utf8_lossy(text).trim());
    variants(&of(text)).into_iter().map(|variant| RuleKind::Title(variant, shown())).collect()
}

/// What a line of text, or the text beside a puzzle, says about the rules.
pub fn of_text(text: &[u8]) -> Vec<RuleKind> {
    if states_a_rule(text) {
        return vec![RuleKind::unknown(text)];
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
    let cells = pieces.filter(|piece| is_square(piece) || names_a_cell(piece)).count();
    // A table's header may name every cell.
    let is_header = cells == 81 && split::words(text).count() <= 82;
    // A colon or a slash parts the numbers of a time or a date.
    let apart = text.split(|byte| b" \t,;=()[]".contains(byte)).filter(|it| !it.is_empty());
    let small = Vec::from_iter(apart.map(|it| it.len() <= 2 && it.iter().all(u8::is_ascii_digit)));
    let words = of(text);
    // qqwing prints its steps as `(Row: 1 - Column: 3 - Value: 6)`.
    let is_step = words.iter().any(|word| word == "value");
    let gives =
        |it: &[String]| is_in("sum cage cell cells row column", &it[0]) && is_number(&it[1]);
    let is_switch = text.iter().any(|byte| b":=".contains(byte))
        && words.split_last().is_some_and(|(last, key)| {
            is_in("true yes on", last) && Role::of(key.join(" ").as_bytes()) != Role::Harmless
        });
    (cells >= 2 || names_a_cell(text)) && !is_header
        || small.windows(3).any(|three| three == [true; 3])
        || words.windows(2).any(gives) && !is_step
        || is_switch
        || words.first().is_some_and(|it| it == "cage") && words.iter().any(|it| is_number(it))
        || text.windows(2).any(|pair| pair == b"\":")
}
