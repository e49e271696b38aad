//! A matrix as Octave and MATLAB show it: under `A =`, and in blocks of columns if it is wide.

use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{
    CoverFile, ITEM_LIMIT, OPTION_LIMIT, Reader, each_line, over_limit,
};
use crate::format::sheet::marks::{Marks, Value, is_bit};
use crate::format::text::{InputError, KeptLine, Line, Lines, quoted};
use std::ops::Range;

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let mut blocks = Blocks::default();
    let mut stated = None;
    each_line(lines, |line| {
        let text = line.text.trim_ascii();
        match words(text)[..] {
            _ if is_prompt(text) || text.starts_with(['%', '#']) || text.starts_with("```") => {}
            ["Columns", first, "through" | "and" | "to", last] | ["Column", first @ last] => {
                blocks.start(first, last).map_err(|cause| line.error(cause))?;
            }
            [_, "="] if !blocks.rows.is_empty() => {
                return Err(line.error("a second matrix: a file holds one problem"));
            }
            [_, "="] | ["Diagonal" | "Permutation", "Matrix"] => {}
            [size, .., "array" | "matrix"] if blocks.rows.is_empty() && is_size(size) => {
                stated = Some((size.replace('x', "×"), line.keep()));
            }
            _ => blocks.take_row(line)?,
        }
        Ok(())
    })?;
    blocks.check().map_err(|cause| lines.error(cause))?;
    let size = format!("{}×{}", blocks.rows.len(), blocks.columns.end);
    if let Some((_, line)) = stated.filter(|(stated, _)| *stated != size) {
        return Err(line.get().error(format!("the matrix below is {size}")));
    }
    let names = Vec::from_iter((1..=blocks.columns.end).map(|number| number.to_string()));
    let mut draft = Draft::new(settings);
    let items = draft.declare_all(&names, names.len(), settings).map_err(|it| lines.error(it))?;
    for (line, rest) in blocks.rows {
        let text = line.get().text.trim_ascii().to_owned() + &rest;
        let cells = text.split_ascii_whitespace().map(Value::of).zip(&items);
        let ones = cells.filter(|(value, _)| *value == Value::One(Marks::Bits));
        ones.for_each(|(_, &item)| draft.push(item, None));
        draft.end_option(line.get(), &text)?;
    }
    draft.finish(lines)
}

/// Whether the line is one that only these programs write above a matrix.
pub fn is_heading(text: &str) -> bool {
    match words(text)[..] {
        [_, "="] | ["Columns", "1", "through" | "and" | "to", _] => true,
        [size, .., "array" | "matrix"] if is_size(size) => true,
        _ => is_prompt(text),
    }
}

fn words(text: &str) -> Vec<&str> {
    text.trim_end_matches(':').split_ascii_whitespace().take(5).collect()
}

fn is_prompt(text: &str) -> bool {
    text.starts_with(">>") || text.starts_with("octave:")
}

/// Whether the word is one such as `6×4`.
fn is_size(word: &str) -> bool {
    word.split(['×', 'x']).map(|side| side.parse::<usize>().is_ok()).eq([true, true])
}

#[derive(Default)]
struct Blocks {
    /// Each row's line in the first block, and its text in the others.
    rows: Vec<(KeptLine, String)>,
    /// Those of the block that is being read; empty until they are known.
    columns: Range<usize>,
    rows_in_block: usize,
}

impl Blocks {
    fn start(&mut self, first: &str, last: &str) -> Result<(), String> {
        if !self.columns.is_empty() {
            self.check()?;
        }
        let next = self.columns.end + 1;
        let last = last.parse().ok().filter(|&last| first.parse() == Ok(next) && last >= next);
        let last = last.ok_or_else(|| format!("expected the columns from {next} on"))?;
        self.columns = self.columns.end..last;
        self.rows_in_block = 0;
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        match (self.rows_in_block, self.rows.len()) {
            (_, 0) => Err("the matrix has no row of 0s and 1s".into()),
            (found, rows) if found == rows => Ok(()),
            (found, rows) => Err(format!("a block of columns has {found} rows, not {rows}")),
        }
    }

    fn take_row(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if let Some(word) = line.text.split_ascii_whitespace().find(|word| !is_bit(word)) {
            return Err(line.error_at(word, format!("{} is not 0 or 1", quoted(word))));
        }
        let cells = line.text.split_ascii_whitespace().count();
        if self.columns.is_empty() {
            self.columns = 0..cells;
        }
        if cells != self.columns.len() {
            return Err(
                line.error(format!("the row has {cells} cells, not {}", self.columns.len()))
            );
        } else if self.columns.end > ITEM_LIMIT || self.rows.len() == OPTION_LIMIT {
            let limits = format!("columns or {OPTION_LIMIT} rows");
            return Err(line.error(over_limit(ITEM_LIMIT, &limits)));
        }
        match self.rows.get_mut(self.rows_in_block) {
            Some((_, rest)) => rest.extend([" ", line.text.trim_ascii()]),
            None if self.columns.start == 0 => self.rows.push((line.keep(), String::new())),
            None => return Err(line.error("the block has more rows than the first")),
        }
        self.rows_in_block += 1;
        Ok(())
    }
}
