//! A text file's lines as a sheet, and the choice of their separator.

use super::marks::Value;
use super::splitter::Splitter;
use super::{CellKind, Origin, Sheet, as_text};
use crate::format::cover_file::{ITEM_LIMIT, over_limit};
use crate::format::text::{InputError, LINE_LIMIT, Lines};
use std::borrow::Cow;
use std::sync::Arc;

/// The separators that a file may have without naming one. A space is any run of white space.
pub const SEPARATORS: [u8; 4] = *b"\t;, ";

/// Reads all the lines that are left.
pub fn read(lines: &mut Lines, separator: u8) -> Result<Sheet, InputError> {
    let (sheet, outcome) = read_up_to_fault(lines, separator);
    outcome.map(|()| sheet)
}

/// The rows of a file's first lines. The last may be cut short within quotes, and is then left out.
pub fn read_start(lines: &mut Lines, separator: u8) -> Sheet {
    read_up_to_fault(lines, separator).0
}

fn read_up_to_fault(lines: &mut Lines, separator: u8) -> (Sheet, Result<(), InputError>) {
    let mut sheet = Sheet::new(Arc::clone(lines.file()), Origin::Text { separator });
    let outcome = fill(&mut sheet, lines, &mut Splitter::new(separator));
    (sheet, outcome)
}

fn fill(sheet: &mut Sheet, lines: &mut Lines, splitter: &mut Splitter) -> Result<(), InputError> {
    let mut record = String::new();
    while let Some(line) = lines.next_line()? {
        if is_filler(line.text) {
            continue;
        }
        let number = line.number;
        record.clear();
        record.push_str(line.text);
        if record.contains('"') || splitter.is_space() {
            let mut cells = splitter.split(&record);
            if cells.end_in_quotes() && !is_comment(&record) {
                finish_quotes(&mut record, number, lines, splitter)?;
                cells = splitter.split(&record);
            }
            cells.iter().for_each(|cell| sheet.push(CellKind::Text, cell));
        } else {
            // Without quotes, no CSV parser is needed, and most files have none.
            let mut start = 0;
            for (end, byte) in record.bytes().enumerate() {
                if byte == splitter.separator {
                    sheet.push(CellKind::Text, record[start..end].trim_ascii());
                    start = end + 1;
                }
            }
            sheet.push(CellKind::Text, record[start..].trim_ascii());
        }
        if sheet.open_cells().len() > ITEM_LIMIT {
            return Err(sheet.error_at(number, None, over_limit(ITEM_LIMIT, "columns")));
        }
        sheet.end_row(number, &record);
    }
    Ok(())
}

/// Adds lines to a record that ends within quotes, until it no longer does.
fn finish_quotes(
    record: &mut String,
    number: u64,
    lines: &mut Lines,
    splitter: &mut Splitter,
) -> Result<(), InputError> {
    while let Some(line) = lines.next_line()?.filter(|_| record.len() < LINE_LIMIT) {
        record.extend(["\n", line.text]);
        let Some(after) = after_closing_quote(line.text) else { continue };
        // A stray quote swallows rows up to some cell's opening quote, which text follows.
        let next = after.bytes().find(|&byte| byte != b' ' || splitter.is_space());
        if next.is_some_and(|byte| byte != splitter.separator) {
            break;
        }
        if !splitter.split(after).end_in_quotes() {
            return Ok(());
        }
    }
    Err(lines.error("a quote is not closed").at_line(number))
}

/// What follows the first quote that is not doubled.
fn after_closing_quote(mut text: &str) -> Option<&str> {
    loop {
        let (_, after) = text.split_once('"')?;
        match after.strip_prefix('"') {
            Some(rest) => text = rest,
            None => return Some(after),
        }
    }
}

/// A cell as CSV writes it.
pub fn cell(text: &str, separator: u8) -> Cow<'_, str> {
    match text.contains([separator.into(), '"', '\n', '\r', ',', ';', '\t']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text.into(),
    }
}

/// Makes `line` a row of these cells, between commas, in which text stays text.
pub fn write_row<'c>(line: &mut String, cells: impl IntoIterator<Item = &'c str>) {
    line.clear();
    for (place, text) in cells.into_iter().enumerate() {
        line.push_str(if place == 0 { "" } else { "," });
        line.push_str(&cell(&as_text(text), b','));
    }
}

/// Whether the line starts as a comment does.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_ascii_start();
    text.starts_with('#') || text.starts_with("//")
}

/// Whether the line is an empty row, a Markdown fence, or Excel's `sep=`.
pub fn is_filler(text: &str) -> bool {
    text.bytes().all(|byte| b",; \t\"".contains(&byte))
        || text.trim_ascii_start().starts_with("```")
        || declared_separator(text).is_some()
}

/// The separator that Excel's `sep=;` line names, whether or not a spreadsheet has saved it again.
pub fn declared_separator(text: &str) -> Option<u8> {
    let mut bytes = text.trim_start_matches([' ', '"']).strip_prefix("sep=")?.bytes();
    let separator = bytes.next().filter(|byte| byte.is_ascii() && *byte != b'"');
    separator.filter(|_| bytes.all(|byte| b",; \t\"".contains(&byte)))
}

/// The lines without those that go on with a quoted cell, as far as that shows without a separator.
pub fn record_starts<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let mut is_open = false;
    let is_start = |text: &&str| {
        let was_open = is_open;
        let opens_cell =
            text.starts_with('"') || [",\"", ";\"", "\t\""].iter().any(|it| text.contains(it));
        if text.matches('"').count() % 2 == 1 {
            is_open = !was_open && opens_cell && !is_comment(text);
        }
        !was_open
    };
    texts.iter().copied().filter(is_start).collect()
}

/// The separator that makes the most marks and blanks of a matrix's first lines, or else splits
/// most of them. With weights, any number counts as a mark.
pub fn separator_of_marks(texts: &[&str], has_weights: bool) -> u8 {
    let is_mark = |value: &&Value| match value {
        Value::Number => has_weights,
        _ => !value.is_text(),
    };
    let declared = texts.iter().find_map(|text| declared_separator(text));
    let mut texts = record_starts(texts);
    texts.retain(|text| declared_separator(text).is_none());
    // One line that is no comment may be the header of rows that all look like comments.
    if texts.iter().filter(|text| !is_comment(text)).count() > 1 {
        texts.retain(|text| !is_comment(text));
    }
    let merit = |&separator: &u8| {
        let mut splitter = Splitter::new(separator);
        let rows = texts.iter().map(|text| splitter.values(text));
        let rows: Vec<_> = rows.filter(|row| row.len() > 1 || separator == b' ').collect();
        let marks = rows.iter().flatten().filter(is_mark);
        (!rows.is_empty()).then(|| (marks.count(), if separator == b' ' { 0 } else { rows.len() }))
    };
    let occurs = |&byte: &u8| byte == b' ' || texts.iter().any(|it| it.contains(char::from(byte)));
    let separators = declared.into_iter().chain(SEPARATORS).filter(occurs);
    separators.rev().max_by_key(merit).unwrap_or(b' ')
}
