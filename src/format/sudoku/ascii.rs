//! A line in ASCII, so that all else can work on bytes.

use crate::format::text::Line;

/// Stands for a letter of any other alphabet.
pub const FOREIGN_LETTER: u8 = 1;
/// Word processors make this of three blanks.
const ELLIPSIS: char = '…';

/// `text` with one ASCII byte for each character, but three for an ellipsis.
#[inline]
pub fn simplify<'a>(text: &'a str, scratch: &'a mut Vec<u8>) -> &'a [u8] {
    if text.is_ascii() {
        return text.as_bytes();
    }
    scratch.clear();
    scratch.extend(text.chars().flat_map(|c| std::iter::repeat_n(stand_in(c), width(c))));
    scratch
}

/// The piece of `line` from which these bytes of its simplified text were made.
pub fn original<'a>(line: &Line<'a>, span: std::ops::Range<usize>) -> &'a str {
    let position = |offset| {
        let mut passed = 0;
        let mut chars = line.text.char_indices();
        let reached = chars.find(|&(_, c)| {
            passed += width(c);
            passed > offset
        });
        reached.map_or(line.text.len(), |(position, _)| position)
    };
    &line.text[position(span.start)..position(span.end)]
}

fn width(c: char) -> usize {
    if c == ELLIPSIS { 3 } else { 1 }
}

fn stand_in(c: char) -> u8 {
    match c {
        _ if c.is_ascii() => c as u8,
        ELLIPSIS | '·' | '•' | '∙' | '⋅' => b'.',
        '‐'..='―' | '−' => b'-',
        '‘'..='‟' => b'"',
        '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '¦' => b'|',
        '─'..='╿' => b'=',
        '！'..='～' => (u32::from(c) - u32::from('！')) as u8 + b'!',
        _ if c.is_alphabetic() => FOREIGN_LETTER,
        _ => b'?',
    }
}
