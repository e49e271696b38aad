//! Cutting a line into fields.

use csv_core::{ReadFieldResult, ReaderBuilder};
use std::cell::RefCell;
use std::ops::Range;

/// Some bytes of a line.
pub type Span = Range<usize>;

const DELIMITERS: [u8; 3] = *b"\t;,";

/// The runs of a line that could be a cell, an id, a whole puzzle, a rating or a word.
pub fn fields(line: &[u8]) -> impl Iterator<Item = Span> + Clone {
    pieces(line, parts_fields).filter(|run| !run.is_empty())
}

/// The same, as text.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| parts_fields(byte)).filter(|word| !word.is_empty())
}

#[inline]
fn parts_fields(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b':' | b'|' | b'!' | b'/' | b'"' | b'\'' | b'`')
        || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'=' | b'#' | b'\n')
}

/// The stretches between separators, empty ones too.
pub fn pieces(
    line: &[u8],
    separates: impl Fn(u8) -> bool + Clone,
) -> impl Iterator<Item = Span> + Clone {
    let mut next = 0;
    line.split(move |&byte| separates(byte)).map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        start..start + piece.len()
    })
}

/// The span without the spaces, quotes and delimiters at its ends.
pub fn trimmed(line: &[u8], Span { start, end }: Span) -> Span {
    let is_padding = |byte: &&u8| b" \"'\t;,".contains(byte);
    let start = start + line[start..end].iter().take_while(is_padding).count();
    start..end - line[start..end].iter().rev().take_while(is_padding).count()
}

/// The cells of a table's row, by its commonest delimiter; none if it has no delimiter.
pub fn columns(line: &[u8]) -> Vec<Span> {
    thread_local! {
        // Building a reader costs more than reading many lines.
        static READERS: RefCell<[csv_core::Reader; 3]> =
            RefCell::new(DELIMITERS.map(|it| ReaderBuilder::new().delimiter(it).build()));
    }
    let counts = DELIMITERS.map(|delimiter| memchr::memchr_iter(delimiter, line).count());
    let Some(which) = (0..3).filter(|&it| counts[it] > 0).max_by_key(|&it| counts[it]) else {
        return Vec::new();
    };
    READERS.with_borrow_mut(|readers| {
        let reader = &mut readers[which];
        let mut columns = Vec::new();
        let mut start = 0;
        let mut at = 0;
        reader.reset();
        loop {
            let (result, read, _) = reader.read_field(&line[at..], &mut [0; 128]);
            at += read;
            match result {
                ReadFieldResult::Field { .. } => {
                    columns.push(trimmed(line, std::mem::replace(&mut start, at)..at));
                }
                ReadFieldResult::End => return columns,
                _ => {}
            }
        }
    })
}

/// Whether the line starts with `#` or `//`, or is a fence of Markdown. But in `#12 PUZZLE`,
/// `#12` is an id.
pub fn is_comment(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'#', b'A'..=b'Z', ..] if line[0] == b'\t' => false,
        [b'#', rest @ ..] => {
            let figures = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let mut fields = fields(rest);
            let has_id = (1..10).contains(&figures) && fields.next() == Some(0..figures);
            !(has_id && fields.next().is_some_and(|puzzle| puzzle.len() >= 16))
        }
        other => other.starts_with(b"//") || other.starts_with(b"```"),
    }
}

/// The line up to any comment. A spreadsheet's `#REF!` is a bad cell, and `#12` is an id.
pub fn without_comment(line: &[u8]) -> &[u8] {
    let starts_comment = |&at: &usize| match line[at..] {
        [b'#', b'0'..=b'9', ..] => false,
        [b'#', b'A'..=b'Z', b'A'..=b'Z' | b'/', ..] => at > 0 && line[at - 1] == b' ',
        [b'#', ..] => true,
        _ => at > 0 && line[at - 1..].starts_with(b" //"),
    };
    let end = memchr::memchr2_iter(b'#', b'/', line).find(starts_comment);
    if is_comment(line) { &[] } else { &line[..end.unwrap_or(line.len())] }
}

/// The places of a run's cells, without the `+` with which HoDoKu marks a digit that was placed.
pub fn places(line: &[u8], run: Span) -> impl Iterator<Item = usize> {
    run.filter(|&at| !matches!(line[at..], [b'+', b'1'..=b'9', ..]))
}
