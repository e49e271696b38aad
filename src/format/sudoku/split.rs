//! The ways of cutting a line into cells.

use crate::sudoku::Shape;
use std::ops::Range;

/// Some bytes of a line.
pub type Span = Range<usize>;

/// A longer line is never cut into cells: 625 of NumPy's numbers take half of this.
const LONGEST_LINE: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// `5,,3`: a spreadsheet's cells, which may be empty.
    Delimited(u8),
    /// `12 . 3 | 4`, `[5, 0, 3]`: cells between spaces, bars, commas and brackets.
    Words,
    /// `5.3|..7`: each character is a cell, those separators aside.
    Characters,
    /// `| 5   3 |`: a drawing in which a space is an empty cell.
    Padded,
}

impl Split {
    /// Of two that read a file equally well, the earlier is the stricter.
    pub const ALL: [Self; 7] = [
        Self::Delimited(b','),
        Self::Delimited(b';'),
        Self::Delimited(b'\t'),
        Self::Words,
        Self::Characters,
        Self::Padded,
        Self::Delimited(b'|'),
    ];

    /// The cells of `line`, up to any `#` comment; none if it cannot be cut this way.
    pub fn cells(self, line: &[u8]) -> Vec<Span> {
        // A spreadsheet's `#REF!` is a bad cell.
        let is_cell = |at: usize| {
            line.get(at + 1).is_some_and(u8::is_ascii_uppercase)
                && at > 0
                && self == Self::Delimited(line[at - 1])
        };
        let comment = memchr::memchr_iter(b'#', line).find(|&at| !is_cell(at));
        let line = &line[..comment.unwrap_or(line.len())];
        if line.len() > LONGEST_LINE {
            return Vec::new();
        }
        match self {
            Self::Delimited(delimiter) => delimited(line, delimiter),
            Self::Words => words(line),
            Self::Characters => characters(line),
            Self::Padded => padded(line).unwrap_or_default(),
        }
    }
}

/// The runs of a line that could be an id, a whole puzzle, a rating or a word.
pub fn fields(line: &[u8]) -> impl Iterator<Item = Span> {
    runs(line, |byte| parts_cells(byte) || matches!(byte, b'=' | b'#'))
}

#[inline]
fn parts_cells(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b':' | b'|' | b'!' | b'/' | b'"' | b'\'' | b'`')
        || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}')
}

/// The longest stretches of `line` that hold no separator.
pub fn runs(line: &[u8], separates: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    pieces(line, separates).filter(|run| !run.is_empty())
}

fn pieces(line: &[u8], separates: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let mut next = 0;
    line.split(move |&byte| separates(byte)).map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        start..start + piece.len()
    })
}

fn delimited(line: &[u8], delimiter: u8) -> Vec<Span> {
    if !line.contains(&delimiter) {
        return Vec::new();
    }
    let padding = |byte: &&u8| b" \t\"'".contains(byte);
    let trimmed = |Span { start, end }| {
        let start = start + line[start..end].iter().take_while(padding).count();
        start..end - line[start..end].iter().rev().take_while(padding).count()
    };
    let cells: Vec<_> = pieces(line, |byte| byte == delimiter).map(trimmed).collect();
    match &cells[..] {
        // A table's outer bars are its frame.
        [left, inner @ .., right] if delimiter == b'|' && left.len() + right.len() == 0 => {
            inner.to_vec()
        }
        _ => cells,
    }
}

/// In the brackets of a program's array, `5.` is one cell, and `array(` and `dtype=int8` are none.
fn words(line: &[u8]) -> Vec<Span> {
    let Some(bracket) = memchr::memchr(b'[', line) else {
        return runs(line, parts_cells).collect();
    };
    let is_code = matches!(line[..bracket].trim_ascii_end(), [.., b'(' | b'=']);
    let start = if is_code { bracket } else { 0 };
    let end = memchr::memmem::find(line, b"dtype=").unwrap_or(line.len());
    let mut cells: Vec<_> =
        runs(&line[..end], parts_cells).filter(|it| it.start >= start).collect();
    let is_float = |cell: &Span| matches!(line[cell.clone()], [.., b'0'..=b'9', b'.']);
    if cells.iter().all(|cell| is_float(cell) || line[cell.clone()] == *b"nan") {
        cells.iter_mut().filter(|cell| is_float(cell)).for_each(|cell| cell.end -= 1);
    }
    cells
}

/// A run without the `+` with which HoDoKu marks a digit that has been placed.
pub fn without_placed_marks(run: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_mark = |at: usize| run[at] == b'+' && matches!(run.get(at + 1), Some(b'1'..=b'9'));
    (0..run.len()).filter(move |&at| !is_mark(at)).map(|at| &run[at..=at])
}

fn characters(line: &[u8]) -> Vec<Span> {
    let groups: Vec<_> = runs(line, parts_cells).collect();
    let cells: Vec<_> = groups.iter().cloned().flatten().map(|at| at..at + 1).collect();
    // A whole puzzle comes in equal groups. An id must not make up for a lost cell.
    let uneven = groups.iter().any(|group| group.len() != groups[0].len());
    // Among cells that stand apart, `-1` is one blank.
    let has_minus_one = groups.iter().any(|group| line[group.clone()] == *b"-1");
    if uneven && (has_minus_one || cells.len() > Shape::MAX_SIZE) { Vec::new() } else { cells }
}

fn padded(line: &[u8]) -> Option<Vec<Span>> {
    let boxes: Vec<_> = pieces(line, |byte| byte == b'|').collect();
    let [left, boxes @ .., right] = &boxes[..] else { return None };
    let is_space = |span: &Span| line[span.clone()].trim_ascii().is_empty();
    let is_padded = |span: &Span| {
        let gaps_are_spaces = line[span.clone()].iter().step_by(2).all(|&byte| byte == b' ');
        span.len() % 2 == 1 && span.len() == boxes[0].len() && gaps_are_spaces
    };
    let places = boxes.iter().flat_map(|span| span.clone().skip(1).step_by(2));
    let cells = places.map(|at| at..at + usize::from(line[at] != b' '));
    (is_space(left) && is_space(right) && boxes.iter().all(is_padded)).then(|| cells.collect())
}
