//! Whether a file's first lines look like a matrix.

use crate::format::cover_file::Size;
use crate::format::sheet::csv::{is_comment, is_filler, record_starts, separator_of_marks};
use crate::format::sheet::marks::{Marks, Value};
use crate::format::sheet::splitter::Splitter;

/// The cells of the lines that are no comments, and whether only white space divides them.
fn table(texts: &[&str]) -> (Vec<Vec<Value>>, bool) {
    let mut texts = record_starts(texts);
    texts.retain(|text| !is_comment(text) && !is_filler(text));
    let mut splitter = Splitter::new(separator_of_marks(&texts, false));
    let rows: Vec<_> = texts.iter().map(|text| splitter.values(text)).collect();
    (rows, splitter.is_space())
}

/// Its size, if the lines are equally long, and all but a header and a column of labels is bits.
pub fn grid(texts: &[&str]) -> Option<Size> {
    let is_bit = |value: &Value| !value.is_other_than(Marks::Bits);
    // Most files are ruled out without splitting their lines.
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
    fits.then(|| Size { items: width - usize::from(has_labels), options: rows.len() })
}

/// Whether they are a table of some kind, though perhaps with titles, notes or a slip.
pub fn is_table(texts: &[&str]) -> bool {
    let (lines, is_spaced) = table(texts);
    // Every label may start as a comment does.
    let is_labelled = |text: &&str| text.starts_with('#') && text.contains([',', ';', '\t']);
    if lines.len() <= 1 && texts.last().is_some_and(is_labelled) {
        return true;
    } else if texts.iter().flat_map(|it| it.split_ascii_whitespace()).any(|it| it.starts_with('|'))
    {
        return false;
    }
    // Between spaces, `x` and `y` are more likely names of items than marks.
    let is_plain_mark = |value: &&Value| value.is(Marks::Bits) || value.is(Marks::Words);
    let is_row = |line: &Vec<Value>| match is_spaced {
        true => line.len() > 1 && 2 * line.iter().filter(is_plain_mark).count() >= line.len(),
        false => line.len() > 1 && line.iter().any(|value| value.marks().is_some()),
    };
    let rows = lines.iter().filter(|line| is_row(line)).count();
    let is_even = lines.len() > 1 && lines.iter().all(|it| it.len() == lines[0].len().max(2));
    2 * rows >= lines.len().max(1)
        || lines.last().is_some_and(is_row)
        || is_even && !is_spaced && !texts[0].contains(' ')
}
