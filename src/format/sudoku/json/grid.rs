//! Which JSON values are meant as grids.

use crate::format::sudoku::hints::Hints;
use crate::format::sudoku::rules::marks;
use crate::format::sudoku::symbols::{is_missing, small_number};
use crate::format::sudoku::variants;
use crate::format::sudoku::{ascii, infer, split};

/// Cells as they were written, in one buffer.
#[derive(Default)]
pub struct Cells {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Cells {
    pub fn push(&mut self, cell: &[u8]) {
        self.bytes.extend(cell);
        self.ends.push(self.bytes.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.bytes[start as usize..end as usize])
    }

    fn mostly(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        4 * self.iter().filter(|cell| test(cell)).count() >= 3 * self.len()
    }
}

/// Cells in a line: an array of numbers or short strings, or the characters of a string.
pub struct Row {
    pub cells: Cells,
    pub is_separated: bool,
}

impl Row {
    /// A string's cells: numbers that stand apart, or else its characters without any frame.
    pub fn of_string(text: &str, hints: &Hints) -> Self {
        let mut scratch = Vec::new();
        let text = ascii::simplify(text, &mut scratch);
        let is_frame =
            |line: &&[u8]| line.contains(&b'+') && !line.iter().any(u8::is_ascii_alphanumeric);
        let lines = text.split(|&byte| byte == b'\n').filter(|line| !is_frame(line));
        let words: Vec<_> =
            lines.flat_map(|line| split::fields(line).map(|at| &line[at])).collect();
        let is_separated = words.iter().all(|word| could_be_cell(word))
            && hints.candidate_sizes().any(|size| [size, size * size].contains(&words.len()));
        let mut cells = Cells::default();
        for word in words {
            match is_separated {
                true => cells.push(word),
                false => split::without_placed_marks(word).for_each(|cell| cells.push(cell)),
            }
        }
        Self { cells, is_separated }
    }

    /// Whether the cells could be those of a grid of this size, but for a few.
    fn suits(&self, size: usize, hints: &Hints) -> bool {
        10 * self.strangers(size, hints) <= self.cells.len()
    }

    /// How many cells no grid of this size could have.
    fn strangers(&self, size: usize, hints: &Hints) -> usize {
        let cells = [self.cells.iter().collect()];
        let symbols =
            hints.symbols.clone().unwrap_or_else(|| infer::family(&cells, size, self.is_separated));
        self.cells.iter().filter(|cell| symbols.digit(cell).is_none()).count()
    }

    /// The grid that the row is by itself, or why it fails to be the one that it looks like.
    pub fn into_grid(self, line: u64, hints: &Hints) -> Option<Meant> {
        let found = self.cells.len();
        if found < 12 {
            return None;
        }
        if marks::whole(&self.cells.bytes).is_some() {
            return Some(Err(variants::PENCILMARKS.to_owned()));
        }
        let size = hints.candidate_sizes().min_by_key(|size| (size * size).abs_diff(found))?;
        let dots = self.cells.iter().filter(|cell| *cell == b".").count();
        let is_near = found > 32 && 8 * found.abs_diff(size * size) <= size * size;
        let is_plain = self.cells.bytes.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9'));
        if found == size * size && (size >= 9 && is_plain || self.suits(size, hints)) {
            let Self { cells, is_separated } = self;
            return Some(Ok(Written { line, size, cells, is_separated }));
        }
        if found == size * size && size >= 9 && variants::is_map(&self.cells.bytes, size) {
            return Some(Err(variants::REGIONS.to_owned()));
        }
        let is_piece = 3 * dots >= found && self.suits(9, hints);
        (is_piece || is_near && self.suits(size, hints))
            .then(|| Err(format!("the puzzle has {found} cells, which is no size of a grid")))
    }
}

pub fn could_be_cell(text: &[u8]) -> bool {
    text.len() <= 1 || is_missing(text) || small_number(text).is_some()
}

/// A grid whose symbols have yet to be read.
pub struct Written {
    pub line: u64,
    pub size: usize,
    pub cells: Cells,
    pub is_separated: bool,
}

/// What is meant as a grid, or why it is none.
pub type Meant = Result<Written, String>;

impl Written {
    /// The grid that these rows are, if most of them are about as long as there are rows.
    pub fn of_rows(rows: &[&Row], line: u64, hints: &Hints) -> Option<Meant> {
        let fitting = |size: usize| rows.iter().filter(|row| row.cells.len() == size).count();
        let size = hints.candidate_sizes().max_by_key(|&size| fitting(size))?;
        let is_separated = rows.iter().any(|row| row.is_separated);
        let mut all = Row { cells: Cells::default(), is_separated };
        rows.iter().flat_map(|row| row.cells.iter()).for_each(|cell| all.cells.push(cell));
        if 2 * fitting(size) <= rows.len().max(size) || rows.len() > size + size / 2 {
            return None;
        }
        let are_small_puzzles =
            size == 16 && hints.size().is_none() && all.strangers(4, hints) == 0;
        Some(match rows.iter().position(|row| row.cells.len() != size) {
            _ if !all.suits(size, hints) && !all.cells.mostly(could_be_cell) => return None,
            _ if !all.suits(size, hints) && !is_separated => return None,
            _ if are_small_puzzles && rows.len() != size => return None,
            _ if are_small_puzzles => {
                Err("the lists could be 4x4 puzzles, or the rows of a 16x16 one; say --size 4 or --size 16".to_owned())
            }
            Some(odd) => {
                let (row, found) = (odd + 1, rows[odd].cells.len());
                Err(format!("row {row} should have {size} cells, but has {found}"))
            }
            None if rows.len() != size => {
                Err(format!("the grid should have {size} rows, but has {}", rows.len()))
            }
            None => Ok(Self { line, size, cells: all.cells, is_separated }),
        })
    }

    /// Whether it is 0s and more 1s than a puzzle could have.
    pub fn is_mask(&self) -> bool {
        let count = |figure| self.cells.iter().filter(|cell| *cell == [figure]).count();
        count(b'1') > self.size && count(b'0') + count(b'1') == self.cells.len()
    }

    /// Whether it has no blank. A `0` may be a symbol, but then only once in each row.
    pub fn is_finished(&self) -> bool {
        let is_zero = |cell: &&[u8]| small_number(cell) == Some(0);
        let is_blank = |cell: &[u8]| match cell {
            [b'X' | b'x'] => self.size < 24,
            _ => matches!(cell, [] | [b'.' | b'-' | b'_' | b'*']) || is_missing(cell),
        };
        let zeros = self.cells.iter().filter(is_zero).count();
        !self.cells.iter().any(is_blank) && (zeros == 0 || self.size > 9 && zeros == self.size)
    }
}
