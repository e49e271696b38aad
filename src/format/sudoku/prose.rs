//! Telling titles, counts and drawn lines from damaged puzzles.
//!
//! Skipping a damaged puzzle would put every later answer on the wrong line, so a line is text
//! only if it has a word, and nothing in it looks like cells.

use super::ascii::FOREIGN_LETTER;
use super::layout::{Layout, Unit};
use super::split::fields;
use super::symbols::Symbols;
use super::variants;

/// What a line is that the layout cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but spaces and separators, or a comment.
    Empty,
    /// A drawn line.
    Rule,
    /// A title, a header or a remark.
    Text,
    /// A number alone: a count, or the number of the next puzzle.
    Number(u64),
    /// No word, and too little to be most of a row or a puzzle.
    Scrap,
    Damaged,
    /// A further rule for a puzzle, and why it is refused.
    Variant(&'static str),
}

pub fn classify(text: &[u8], layout: &Layout) -> Kind {
    let symbols = &layout.symbols;
    let words = || fields(text).map(|span| &text[span]);
    let bytes = || words().flatten().copied();
    if is_comment(text) || bytes().next().is_none() && !text.contains(&b'=') {
        return if text.contains(&b'|') { Kind::Rule } else { Kind::Empty };
    }
    let size = layout.shape.size();
    if variants::is_cage(text) && !words().any(|word| word.len() == size * size) {
        return Kind::Variant(variants::CAGES);
    }
    if variants::is_map_row(text, size) {
        return Kind::Variant(variants::REGIONS);
    }
    let cells = bytes().filter(|&byte| symbols.is_cell(byte)).count();
    let many_cells = 2 * cells > layout.cells_in_line();
    if !bytes().any(|byte| byte.is_ascii_alphanumeric() || byte == FOREIGN_LETTER) {
        let only_blanks = cells == bytes().count() && !layout.is_rule(text);
        let is_cut_puzzle = many_cells || text.contains(&b'.');
        let damaged = layout.unit == Unit::Puzzle && only_blanks && is_cut_puzzle;
        return if damaged { Kind::Damaged } else { Kind::Rule };
    }
    if words().any(|word| looks_like_cells(word, layout)) {
        return Kind::Damaged;
    }
    if words().any(|word| is_word(word, symbols) || is_date(word)) {
        let has_blank = bytes().any(|byte| symbols.digit_of_byte(byte) == Some(0));
        let mostly_cells = many_cells && has_blank && 5 * cells >= 3 * bytes().count();
        return if mostly_cells { Kind::Damaged } else { Kind::Text };
    }
    match count(text) {
        Some(number) => Kind::Number(number),
        None if many_cells => Kind::Damaged,
        None => Kind::Scrap,
    }
}

/// Whether the line starts with `#` or `//`. But in `#12 PUZZLE`, that is an id.
pub fn is_comment(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'#', rest @ ..] => {
            let figures = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let mut fields = fields(rest);
            let has_id = (1..10).contains(&figures) && fields.next() == Some(0..figures);
            !(has_id && fields.next().is_some_and(|puzzle| puzzle.len() >= 16))
        }
        other => other.starts_with(b"//"),
    }
}

/// Whether the line is text by any layout: it has a capitalised word, and no long run.
pub fn is_sentence(text: &[u8]) -> bool {
    let capitalised = |word: &[u8]| matches!(word, [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]);
    fields(text).all(|span| span.len() < 16) && fields(text).any(|span| capitalised(&text[span]))
}

/// Whether a run of characters is a puzzle with some fault, or a piece of one.
pub fn looks_like_cells(run: &[u8], layout: &Layout) -> bool {
    let symbols = &layout.symbols;
    let whole = layout.shape.size().pow(2);
    let with = |wanted: fn(u8) -> bool| {
        let digits = run.iter().filter(|&&byte| symbols.is_cell(byte));
        digits.filter(|&&byte| symbols.digit_of_byte(byte).is_some_and(wanted)).count()
    };
    let (blanks, givens) = (with(|digit| digit == 0), with(|digit| digit > 0));
    let mut strangers: Vec<_> = run.iter().filter(|&&byte| !symbols.is_cell(byte)).collect();
    strangers.sort_unstable();
    strangers.dedup();
    // No word is as long as a puzzle of 6×6 or more.
    let whole_length = run.len() == whole && (whole > 16 || 2 * (blanks + givens) >= whole);
    let most_of_one = run.len() >= (whole / 2).max(12) && givens >= 2 && strangers.len() <= 3;
    // Numbers such as 1000000, 0.0004 and 1.0.0 are common in titles.
    let zeros = run.iter().filter(|&&byte| byte == b'0' && symbols.digit(b"0") == Some(0)).count();
    let gappy = blanks - zeros >= 3 || blanks == zeros && zeros >= 3 && run.len() >= 9;
    let a_piece = gappy && strangers.is_empty() && givens >= 1;
    let other_blank = strangers.len() == 1 && givens >= 2 && run.len() >= blanks + givens + 3;
    let in_layout = match layout.unit {
        Unit::Puzzle => a_piece,
        // A row that passes for text leaves its grid short, so only a whole row need count.
        Unit::Row => run.len().abs_diff(layout.shape.size()) <= 1 && (a_piece || other_blank),
    };
    whole_length || most_of_one || in_layout && !is_date(run)
}

/// Whether the line names the columns: `0,1,2` as pandas does, `V1 V2` as R does, or `1 2 3`.
pub fn numbers_the_columns(text: &[u8]) -> bool {
    let names = || fields(text).map(|span| &text[span]);
    let first = names().next().unwrap_or_default();
    let stem = &first[..first.iter().take_while(|byte| !byte.is_ascii_digit()).count()];
    let stem = if stem.first().is_some_and(u8::is_ascii_alphabetic) { stem } else { b"" };
    let counts_from = |first: usize| {
        let number = |(name, column): (&[u8], usize)| {
            name.strip_prefix(stem) == Some(column.to_string().as_bytes())
        };
        names().zip(first..).all(number)
    };
    counts_from(0) && stem.is_empty() || (counts_from(0) || counts_from(1)) && names().count() >= 4
}

/// Whether the line is a header of names too short to be words, such as R's `"","x"` or `"V1"`.
pub fn are_short_names(text: &[u8]) -> bool {
    let is_name =
        |name: &[u8]| matches!(name, [b'A'..=b'Z' | b'a'..=b'z'] | [b'V' | b'X', b'1'..=b'9']);
    text.contains(&b'"') && fields(text).all(|span| is_name(&text[span]))
}

fn is_word(run: &[u8], symbols: &Symbols) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == FOREIGN_LETTER;
    let is_strange = |byte: &u8| is_letter(byte) && !symbols.is_cell(*byte);
    let is_blank = |byte: &u8| symbols.digit_of_byte(*byte) == Some(0);
    run.len() >= 2 && run.iter().all(is_letter) && !run.iter().all(is_blank)
        || run.windows(2).any(|pair| pair.iter().all(is_strange))
}

/// `2024-01-31` or `31.01.2024`.
fn is_date(run: &[u8]) -> bool {
    let pattern = run.iter().map(|byte| if byte.is_ascii_digit() { b'9' } else { *byte });
    [b"9999-99-99", b"99.99.9999"].iter().any(|date| pattern.clone().eq(date.iter().copied()))
}

/// The number in a line such as `12`, `12.` or `12:`, padded by a spreadsheet or not.
fn count(text: &[u8]) -> Option<u64> {
    let mut fields = fields(text);
    let (only, None) = (&text[fields.next()?], fields.next()) else { return None };
    let figures = only.strip_suffix(b".").unwrap_or(only);
    let plain = matches!(figures, b"0" | [b'1'..=b'9', ..]) && figures.len() < 9;
    str::from_utf8(figures).ok().filter(|_| plain)?.parse().ok()
}
