//! A matrix as Octave and MATLAB show it: under `A =`, and in blocks of columns if it is wide.

use super::cells::{Marks, Value};
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::rows::{Items, Rows};
use crate::format::cover_file::{
    CoverFile, ITEM_LIMIT, OPTION_LIMIT, Settings, each_line, number, over_limit,
};
use crate::format::text::{InputError, KeptLine, Line, Lines, quoted};
use std::ops::Range;
use std::sync::Arc;

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut reader = Display::new(settings);
    each_line(lines, |line| reader.take(line))?;
    reader.finish(lines.file())
}

/// Whether the line is one that only these programs write above a matrix.
pub fn is_heading(text: &str) -> bool {
    match words(text)[..] {
        [_, "="] | ["Columns", "1", "through" | "and" | "to", _] => true,
        [size, .., "array" | "matrix"] if stated_size(size).is_some() => true,
        _ => is_prompt(text),
    }
}

fn words(text: &str) -> Vec<&str> {
    text.trim_end_matches(':').split_ascii_whitespace().take(5).collect()
}

fn is_prompt(text: &str) -> bool {
    text.starts_with(">>") || text.starts_with("octave:")
}

struct Display<'a> {
    secondary: &'a [String],
    draft: Draft,
    /// The rows and columns that MATLAB states, and its line.
    stated: Option<([usize; 2], InputError)>,
    /// The columns of the block that is being read; empty until they are known.
    block: Range<usize>,
    rows_in_block: usize,
    /// Each row's line in the first block, and its cells so far.
    rows: Vec<(KeptLine, Vec<bool>)>,
}

impl<'a> Display<'a> {
    fn new(settings: Settings<'a>) -> Self {
        Self {
            secondary: settings.secondary,
            draft: Draft::new(settings),
            stated: None,
            block: 0..0,
            rows_in_block: 0,
            rows: Vec::new(),
        }
    }

    fn start_block(&mut self, first: &str, last: &str) -> Result<(), String> {
        self.check_block()?;
        let [first, last] = [first, last].map(|it| number::<usize>(it).and_then(Result::ok));
        let next = self.block.end + 1;
        match last.filter(|&last| first == Some(next) && last >= next) {
            Some(last) => (self.block, self.rows_in_block) = (self.block.end..last, 0),
            None => return Err(format!("expected the columns from {next} on")),
        }
        Ok(())
    }

    fn check_block(&self) -> Result<(), String> {
        match (self.rows_in_block, self.rows.len()) {
            (0, _) if !self.block.is_empty() => Err("a block of columns has no row".into()),
            (found, rows) if found == rows => Ok(()),
            (found, rows) => Err(format!("a block of columns has {found} rows, not {rows}")),
        }
    }

    fn take_row(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let bit = |word| match Value::of(word) {
            Value::Zero(Marks::Bits) => Ok(false),
            Value::One(Marks::Bits) => Ok(true),
            _ => Err(line.error_at(word, format!("{} is not 0 or 1", quoted(word)))),
        };
        let bits = line.text.split_ascii_whitespace().map(bit).collect::<Result<Vec<_>, _>>()?;
        if self.block.is_empty() {
            self.block = 0..bits.len();
        }
        if bits.len() != self.block.len() {
            return Err(line.error(format!(
                "the row has {} cells, not {}",
                bits.len(),
                self.block.len()
            )));
        }
        if self.block.end > ITEM_LIMIT || self.rows.len() == OPTION_LIMIT {
            let limits = format!("columns or {OPTION_LIMIT} rows");
            return Err(line.error(over_limit(ITEM_LIMIT, &limits)));
        }
        match self.rows.get_mut(self.rows_in_block) {
            Some((_, cells)) => cells.extend(bits),
            None if self.block.start == 0 => self.rows.push((line.keep(), bits)),
            None => return Err(line.error("the block has more rows than the first")),
        }
        self.rows_in_block += 1;
        Ok(())
    }
}

/// The rows and columns of `6×4`.
fn stated_size(word: &str) -> Option<[usize; 2]> {
    let (rows, columns) = word.split_once(['×', 'x'])?;
    Some([number(rows)?.ok()?, number(columns)?.ok()?])
}

impl Display<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        match words(text)[..] {
            _ if is_prompt(text) || text.starts_with(['%', '#']) || text.starts_with("```") => {}
            ["Columns", first, "through" | "and" | "to", last] | ["Column", first @ last] => {
                self.start_block(first, last).map_err(|cause| line.error(cause))?;
            }
            [_, "="] if !self.rows.is_empty() => {
                return Err(line.error("a second matrix: a file holds one problem"));
            }
            [_, "="] | ["Diagonal" | "Permutation", "Matrix"] => {}
            [size, .., "array" | "matrix"]
                if self.rows.is_empty() && stated_size(size).is_some() =>
            {
                self.stated = stated_size(size).map(|size| (size, line.error("")));
            }
            _ => self.take_row(line)?,
        }
        Ok(())
    }

    fn finish(mut self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause: String| InputError::new(Arc::clone(file), cause);
        self.check_block().map_err(fault)?;
        let (height, width) = (self.rows.len(), self.block.end);
        if height == 0 {
            return Err(fault("the matrix has no row of 0s and 1s".into()));
        }
        if let Some((_, place)) = self.stated.filter(|(size, _)| *size != [height, width]) {
            return Err(InputError {
                cause: format!("the matrix below is {height}×{width}"),
                ..place
            });
        }
        let mut rows = Rows::default();
        for (line, bits) in self.rows {
            (0..width).filter(|&column| bits[column]).for_each(|column| rows.push(column));
            rows.end_row(line.get())?;
            let cells: Vec<_> = bits.iter().map(|&bit| if bit { "1" } else { "0" }).collect();
            let is_whole = line.get().text.split_ascii_whitespace().count() == width;
            let text = if is_whole { line.get().text.trim_matches(' ') } else { &cells.join(" ") };
            self.draft.texts.push(text);
        }
        let named = (0..width).map(|column| (column, (column + 1).to_string()));
        rows.build(&Items::new(named, self.secondary), self.draft, file)
    }
}
