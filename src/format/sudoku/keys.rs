//! What a key of JSON, or the name of a table's column, says about its value.

use super::words::{self, is_in};
use super::{NamedVariant, RuleKind, split};
use crate::format::text::quoted;

const PUZZLE: &str = "puzzle quiz grid board givens question problem sudoku mission unsolved";
const VARIANT: &str = "variant variants variation type kind mode rule rules ruleset constraints";
/// Free text, which may name a variant.
const TITLE: &str = "title name description desc comment comments note notes label tag tags \
    category collection caption remark remarks text message format schema";
/// A key with one of these words is about the puzzle's origin, its size or its solving.
const HARMLESS: &str = "id ids uid uuid key index idx no nr num number count total seed hash \
    checksum md sha slug unnamed rating ratings rated rank score difficulty level grade stars se er \
    ep ed source src url link author creator setter by publisher copyright license licence credit \
    date day week month year time timestamp created updated published generated generator version \
    settings lang language page size width height dimension order given fixed mask symmetry \
    symmetric minimal unique valid status success ok ms milliseconds seconds elapsed duration \
    steps technique techniques strategy strategies split rate";
/// These are harmless as a number. As a list, they might be the clues of some variant.
const COUNTS: &str = "clue clues givens results blanks empty missing filled singles pairs triples \
    intersections guesses backtracks nodes";
const MAP: &str = "map boxes areas blocks layout";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Puzzle,
    Solution,
    /// The names of the rules.
    Variant,
    /// One rule, or its data.
    Rule(NamedVariant),
    Title,
    Harmless,
    Count,
    /// More keys about the same puzzle.
    Group,
    Unknown,
}

impl Role {
    pub fn of(key: &[u8]) -> Self {
        let words = words::of(key);
        let has = |list: &str| words.iter().any(|word| is_in(list, word));
        match words::variants(&words).first() {
            Some(&variant) => Self::Rule(variant),
            None if has("candidates pencilmarks pencil odd even sum") => {
                Self::Rule(NamedVariant::Other)
            }
            // These are the grids of a samurai.
            None if has("top bottom") && has("left right") => Self::Rule(NamedVariant::Other),
            None if has(PUZZLE) && words.len() == 1 => Self::Puzzle,
            None if has(MAP) && words.len() == 1 => Self::Rule(NamedVariant::Jigsaw),
            None if has("solution solutions solved answer answers") => Self::Solution,
            None if has(VARIANT) && !has("symmetry difficulty") => Self::Variant,
            None if has(TITLE) => Self::Title,
            // `no` is a number by itself, and a rule in `no_repeats`.
            None if has("no") && words.len() > 1 && words[0] == "no" => Self::Unknown,
            None if has(HARMLESS) || words.is_empty() => Self::Harmless,
            None if has(COUNTS) => Self::Count,
            None if has("meta metadata info stats") => Self::Group,
            None => Self::Unknown,
        }
    }

    /// What a key of this role says with a value that is no grid.
    pub fn rules(self, key: &[u8], value: &[u8]) -> Vec<RuleKind> {
        let is = |list| is_in(list, &String::from_utf8_lossy(value).to_ascii_lowercase());
        let shown = || quoted(&String::from_utf8_lossy(key));
        match self {
            _ if value.is_empty() || is("false no 0 null none na nan") => Vec::new(),
            Self::Puzzle | Self::Solution | Self::Harmless => Vec::new(),
            Self::Count if split::words(value).count() == 1 => Vec::new(),
            Self::Variant => words::of_variant(value),
            Self::Title | Self::Group => words::of_text(value),
            Self::Rule(NamedVariant::Boxes) => vec![RuleKind::Named(NamedVariant::Boxes, shown())],
            Self::Rule(NamedVariant::Diagonal) if is("true yes 1") && is_both_diagonals(key) => {
                vec![RuleKind::Diagonal]
            }
            Self::Rule(it @ (NamedVariant::Killer | NamedVariant::Jigsaw)) if is("true yes 1") => {
                vec![RuleKind::Named(it, shown())]
            }
            Self::Rule(_) | Self::Count | Self::Unknown => vec![RuleKind::unknown(key)],
        }
    }
}

/// `diagonal+` and `main_diagonal` name only one.
fn is_both_diagonals(key: &[u8]) -> bool {
    let is_plain = |word: &String| is_in("is has use sudoku x diagonal diagonals", word);
    key.last().is_some_and(u8::is_ascii_alphabetic) && words::of(key).iter().all(is_plain)
}
