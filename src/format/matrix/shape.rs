//! Whether a file's first lines look like a matrix.

use super::cells::{Marks, Value, splitter_for, values};
use super::records::{is_comment, is_filler};

pub struct Grid {
    pub items: usize,
    pub rows: usize,
}

/// The cells of the lines that are no comments, and whether only white space divides them.
fn table(texts: &[&str]) -> (Vec<Vec<Value>>, bool) {
    let texts = texts.iter().copied().filter(|text| !is_comment(text) && !is_filler(text));
    let texts: Vec<_> = texts.collect();
    let mut splitter = splitter_for(&texts);
    let rows: Vec<_> = texts.iter().map(|text| values(&mut splitter, text)).collect();
    (rows, splitter.is_space())
}

/// Its size, if the lines are equally long, and all but a header and a column of labels is bits.
pub fn grid(texts: &[&str]) -> Option<Grid> {
    let is_bit = |value: &Value| *value == Value::Blank || value.marks() == Some(Marks::Bits);
    if !texts.last()?.contains(['0', '1', 'e', 'E', '#', '`', '/']) {
        return None;
    }
    let (lines, _) = table(texts);
    let width = lines.first()?.len();
    let is_row = |line: &Vec<Value>| line.iter().skip(usize::from(width > 1)).all(is_bit);
    let rows = &lines[usize::from(!is_row(&lines[0]))..];
    let has_labels = !rows.iter().all(|row| row.first().is_some_and(is_bit));
    let fits = rows.iter().all(|row| row.len() == width && is_row(row))
        && rows.iter().flatten().any(|value| value.marks().is_some());
    fits.then(|| Grid { items: width - usize::from(has_labels), rows: rows.len() })
}

/// Whether they are a table of some kind, though perhaps with titles, notes or a slip.
pub fn is_table(texts: &[&str]) -> bool {
    let (lines, is_spaced) = table(texts);
    let count = |line: &[Value], is_counted: fn(Option<Marks>) -> bool| {
        line.iter().filter(|value| is_counted(value.marks())).count()
    };
    let is_row = |line: &Vec<Value>| match is_spaced {
        true => 2 * count(line, |it| matches!(it, Some(Marks::Bits | Marks::Words))) >= line.len(),
        false => line.len() > 1 && count(line, |it| it.is_some()) > 0,
    };
    let is_even = |pair: &[Vec<Value>]| pair[0].len() == pair[1].len() && pair[0].len() > 1;
    // Every label may start as a comment does.
    let is_marked = |text: &&str| text.starts_with('#') && text.contains([',', ';', '\t']);
    if lines.len() <= 1 && texts.last().is_some_and(is_marked) {
        return true;
    }
    let rows = lines.iter().filter(|line| is_row(line)).count();
    !texts.iter().any(|text| text.split_ascii_whitespace().any(|word| word.starts_with('|')))
        && (rows > 0 && (2 * rows >= lines.len() || lines.last().is_some_and(is_row))
            || !is_spaced
                && lines.len() > 1
                && !texts[0].contains(' ')
                && lines.windows(2).all(is_even))
        && (!is_spaced || lines.iter().any(|line| is_row(line) && line.len() > 1))
}
