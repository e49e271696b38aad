//! A grid as it was written, and which symbols it is written in.

use super::marks::Pencilmarks;
use super::token::{self, CellCode, is_blank};
use super::{Reader, Symbols};
use crate::format::text::{Message, Setting, message};
use crate::sudoku::{Grid, Shape};

pub fn small_or_large() -> Message {
    message!(
        "the lines could be 4x4 puzzles, or the rows of a 16x16 one; say {} or {}",
        Setting::Size.is(4),
        Setting::Size.is(16)
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A character for each cell.
    Run,
    /// The cells stand apart, so they may be numbers.
    Apart,
    /// The cells are the digits themselves, with 0 for a blank.
    Digits,
}

/// A square of cells: a puzzle, a solution or a map.
#[derive(Clone, Debug)]
pub struct Written {
    pub size: usize,
    pub cells: Vec<CellCode>,
    pub spelling: Spelling,
    /// The boxes that a drawing shows.
    pub boxes: Option<Shape>,
    /// The candidates, if it was written as pencilmarks.
    pub marks: Option<Vec<Pencilmarks>>,
}

/// The usual ways to write digits. In each, `0` passes for a blank.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    /// `1` to `9`, and then letters.
    Characters,
    Numbers,
    Letters,
}

impl Family {
    fn has(self, cell: CellCode, size: usize) -> bool {
        let letter = || usize::from(cell.to_ascii_uppercase() - b'A');
        match (self, token::value(cell)) {
            _ if is_blank(cell) => true,
            (Self::Characters, Some(number)) => number <= size.min(9),
            (Self::Numbers, Some(number)) => number <= size,
            (Self::Characters, None) => cell.is_ascii_alphabetic() && letter() + 10 <= size,
            (Self::Letters, None) => cell.is_ascii_alphabetic() && letter() < size,
            _ => false,
        }
    }
}

/// The side of a grid for which `length` is that side to the `power`.
pub fn side(length: usize, power: u32) -> Option<usize> {
    let size = (4..=Shape::MAX_SIZE).find(|size| size.pow(power) >= length)?;
    (size.pow(power) == length).then_some(size)
}

impl Written {
    /// `cells` may be only some of the grid's, to ask about their symbols.
    pub fn new(size: usize, cells: Vec<CellCode>, spelling: Spelling) -> Self {
        Self { size, cells, spelling, boxes: None, marks: None }
    }

    /// The grid of these cells, if they make a square.
    pub fn square(cells: Vec<CellCode>, spelling: Spelling) -> Option<Self> {
        Some(Self::new(side(cells.len(), 2)?, cells, spelling))
    }

    pub fn empty(size: usize) -> Self {
        Self::new(size, vec![0; size * size], Spelling::Digits)
    }

    pub fn givens(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != 0 && !is_blank(cell)).count()
    }

    fn family(&self) -> Family {
        let misfits =
            |family: Family| self.cells.iter().filter(|&&it| !family.has(it, self.size)).count();
        let digits = match self.spelling == Spelling::Apart {
            true if misfits(Family::Numbers) <= misfits(Family::Characters) => Family::Numbers,
            _ => Family::Characters,
        };
        let has_letters = self.cells.iter().any(|&it| it.is_ascii_alphabetic() && !is_blank(it));
        let is_in_letters = has_letters && misfits(Family::Letters) <= misfits(digits);
        if is_in_letters { Family::Letters } else { digits }
    }

    pub fn is_in_letters(&self) -> bool {
        self.family() == Family::Letters
    }

    /// The positions of the cells that are neither blanks nor symbols.
    pub fn strangers(&self, settings: &Reader) -> impl Iterator<Item = usize> {
        let given = settings.symbols_of(self.size);
        let family = self.family();
        (0..self.cells.len()).filter(move |&at| match given {
            Some(symbols) => symbols.digit(self.cells[at]).is_none(),
            None => !family.has(self.cells[at], self.size),
        })
    }

    pub fn is_sound(&self, settings: &Reader) -> bool {
        self.strangers(settings).next().is_none()
    }

    /// Whether it is meant as digits, even if a few cells are at fault.
    pub fn is_mostly_sound(&self, settings: &Reader) -> bool {
        10 * self.strangers(settings).count() <= self.cells.len()
    }

    /// The message about a cell that is a stranger, and is shown as `quoted`.
    pub fn stranger_fault(&self, quoted: &str, settings: &Reader) -> String {
        let symbols =
            settings.symbols_of(self.size).cloned().unwrap_or_else(|| self.counted_from(1));
        format!("{quoted} is neither a blank nor one of {}", symbols.span())
    }

    /// Whether it has no blank. A `0` may be a symbol, but then only once in each row.
    pub fn is_finished(&self) -> bool {
        let zeros = self.cells.iter().filter(|&&cell| cell == b'0').count();
        let is_symbol = |&cell: &CellCode| {
            cell != 0 && !is_blank(cell)
                || cell == b'0'
                || self.size >= 24 && cell.is_ascii_alphabetic()
        };
        self.cells.iter().all(is_symbol) && (zeros == 0 || self.size > 9 && zeros == self.size)
    }

    /// Whether the cells are labels that lie in patches. A puzzle's equal digits never touch.
    pub fn is_map(&self) -> bool {
        let size = self.size;
        let cells = &self.cells;
        let touches = |&at: &usize| {
            let sideways =
                [(at % size > 0).then(|| at - 1), ((at + 1) % size > 0).then_some(at + 1)];
            let mut near = sideways.into_iter().chain([at.checked_sub(size), Some(at + size)]);
            near.any(|other| other.and_then(|other| cells.get(other)) == Some(&cells[at]))
        };
        // A label that is all over the grid is a blank of some other kind.
        let mut areas = [0; 256];
        cells.iter().for_each(|&cell| areas[usize::from(cell)] += 1);
        let is_label =
            |cell: CellCode| cell > 0 && !is_blank(cell) && areas[usize::from(cell)] <= 3 * size;
        let labelled = (0..cells.len()).filter(|&at| is_label(cells[at]));
        cells.windows(2).any(|pair| pair[0] == pair[1] && is_label(pair[0]))
            && 2 * labelled.filter(touches).count() >= cells.len()
    }

    /// Whether lines of 16 cells, taken as the first rows of a 16×16 grid, repeat a digit in a
    /// row or a column. Then they are no such rows.
    pub fn cannot_be_large(cells: &[CellCode]) -> bool {
        let digit = |&cell: &CellCode| if is_blank(cell) { 0 } else { cell % 16 + 1 };
        let mut digits = Vec::from_iter(cells.iter().map(digit));
        digits.resize(256, 0);
        let grid = Shape::without_boxes(16).and_then(|shape| Grid::new(shape, digits).ok());
        grid.is_some_and(|grid| grid.clash().is_some())
    }

    fn counted_from(&self, first: u8) -> Symbols {
        let symbols = match self.family() {
            Family::Numbers => Symbols::numbers_from(first.into(), self.size),
            Family::Characters => Symbols::characters((b'0' + first).into(), self.size),
            Family::Letters => Symbols::characters('A', self.size),
        };
        let givens = || self.cells.iter().filter(|&&cell| !is_blank(cell));
        let lower = givens().filter(|cell| cell.is_ascii_lowercase()).count();
        let upper = givens().filter(|cell| cell.is_ascii_uppercase()).count();
        if lower > upper { symbols.in_lower_case() } else { symbols }
    }

    /// The symbols of a puzzle. The error says why they could start at `0` or at `1`.
    pub fn symbols(&self) -> Result<Symbols, Message> {
        let size = self.size;
        let from_one = self.counted_from(1);
        let from_zero = self.counted_from(0);
        let digits = self.cells.iter().filter_map(|&cell| from_one.digit(cell));
        let givens = digits.fold(0_u32, |set, digit| set | 1 << digit) >> 1;
        let has_highest = givens >> (size - 1) == 1;
        let zeros = |row: &[CellCode]| row.iter().filter(|&&cell| cell == b'0').count();
        let rows_with = |least| self.cells.chunks(size).filter(|row| zeros(row) >= least).count();
        let zero_fits = rows_with(1) > 4 * rows_with(2);
        let other_blank = self.cells.iter().any(|&cell| from_zero.digit(cell) == Some(0));
        // Digits up to 9 and separated numbers start at 1 by custom; 16 characters start either way.
        let is_customary = size <= 9 || from_one.need_separating();
        let doubt = match (rows_with(1) > 0, has_highest) {
            _ if self.is_in_letters() => return Ok(from_one),
            (false, false) if !is_customary && givens.count_ones() as usize == size - 1 => {
                "one symbol is never given"
            }
            (true, false) if zero_fits && other_blank && size > 9 => return Ok(from_zero),
            (true, false) if zero_fits && (other_blank || size > 9) => ZERO_IN_DOUBT,
            (true, false) if !is_customary && givens != 0 => ZERO_IN_DOUBT,
            (true, true) if zero_fits && other_blank && size > 9 => ZERO_IN_DOUBT,
            _ => return Ok(from_one),
        };
        let choice = |it: &Symbols| Setting::Symbols.is(&*it.span().replace(" to ", "-"));
        Err(message!("{}; say {} or {}", doubt, choice(&from_one), choice(&from_zero)))
    }
}

const ZERO_IN_DOUBT: &str = "`0` could be a blank or a symbol";
