//! Sudoku from text and back, and a grid taken apart.

use crate::format::sudoku::svg::{self, Drawing};
use crate::format::sudoku::{self, Answer, Entry, Hints, Reader, Style};
use crate::format::text::{InputError, Lines};
use crate::sudoku::{Cell, Grid, Rules, Shape};
use std::io::Read;
use std::sync::Arc;

/// How digits are written. The grids of one file share it.
#[derive(Clone)]
pub struct Symbols(Arc<sudoku::Symbols>);

impl Symbols {
    /// The numbers from 1.
    pub fn numbers(size: usize) -> Self {
        Self(Arc::new(sudoku::Symbols::numbers(1, size)))
    }

    /// The symbols that `--symbols` means by `text`.
    pub fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(|symbols| Self(Arc::new(symbols)))
    }

    /// The text that [`parse`](Self::parse) takes for them; `None` for the numbers from 1.
    pub fn spelling(&self) -> Option<String> {
        let (symbols, size) = (&*self.0, self.size());
        (*symbols != sudoku::Symbols::numbers(1, size)).then(|| match symbols.need_separating() {
            true => format!("{}-{}", symbols.name(1), symbols.name(size as u8)),
            false => (1..=size as u8).map(|digit| symbols.name(digit)).collect(),
        })
    }

    /// How many there are.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The symbol of a digit.
    pub fn name(&self, digit: u8) -> &str {
        self.0.name(digit)
    }
}

/// A grid with the symbols that it was written in.
pub type Written = (Grid, Symbols);

/// The puzzles of a file, which messages call `name`, and its warnings. A damaged puzzle is an error.
pub fn read(
    name: &str,
    source: impl Read + Send + 'static,
    (size, boxes, symbols): (Option<usize>, Option<Shape>, Option<Symbols>),
) -> Result<(Vec<Written>, Vec<String>), InputError> {
    let symbols = symbols.map(|symbols| Arc::unwrap_or_clone(symbols.0));
    let hints = Hints { size, boxes, symbols, ..Hints::default() };
    if hints.sizes().min() != hints.sizes().max() {
        return Err(InputError::new(name, "the size, the box and the symbols disagree"));
    }
    let (mut puzzles, mut warnings) = (Vec::<Written>::new(), Vec::new());
    for entry in Reader::new(Lines::new(name, source), &hints)? {
        match entry? {
            Entry::Puzzle(puzzle) => {
                let shared = puzzles.last().map(|it| &it.1).filter(|it| *it.0 == *puzzle.symbols());
                let symbols =
                    shared.cloned().unwrap_or_else(|| Symbols(Arc::new(puzzle.symbols().clone())));
                puzzles.push((puzzle.grid, symbols));
            }
            Entry::Damaged(error) => return Err(error),
            Entry::Warning(warning) => warnings.push(warning.to_string()),
            Entry::Pause => {}
        }
    }
    Ok((puzzles, warnings))
}

/// The digits on one line, or else drawn in boxes.
pub fn text(grid: &Grid, symbols: &Symbols, on_one_line: bool) -> String {
    let style = if on_one_line { Style::Line } else { Style::Boxed };
    let bytes = style.answer(&Answer::Solved(grid.clone()), &symbols.0);
    String::from_utf8_lossy(bytes.trim_ascii_end()).into_owned()
}

/// An SVG picture of `puzzle`, with the other digits of `filled` in a lighter type.
pub fn svg(puzzle: &Grid, filled: &Grid, symbols: &Symbols) -> String {
    svg::sheet(&[Drawing::new(puzzle, Some(filled), &symbols.0)])
}

/// Whether there are diagonals; each cell's region; the cages; and the cells that have pencilmarks.
pub type Variant = (bool, Option<Vec<u8>>, Vec<(u32, Vec<Cell>)>, Vec<(Cell, Vec<u8>)>);

/// All that was added to the plain rules.
pub fn variant(rules: &Rules) -> Variant {
    let size = rules.shape().size();
    let cell = |position: &usize| Cell { row: position / size, column: position % size };
    let cages = rules.cages().iter().map(|cage| (cage.sum, cage.cells.iter().map(cell).collect()));
    let candidates = |position| {
        (cell(&position), (1..=size as u8).filter(|&it| rules.allows(position, it)).collect())
    };
    let marked = if rules.has_pencilmarks() { 0..size * size } else { 0..0 };
    let regions = rules.regions().map(<[u8]>::to_vec);
    (rules.has_diagonals(), regions, cages.collect(), marked.map(candidates).collect())
}
