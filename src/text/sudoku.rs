//! Sudoku in every layout that `dlx sudoku` reads.
//!
//! ```
//! use dlx_puzzles::sudoku::Solver;
//! use dlx_puzzles::text::sudoku::{Reader, Written};
//!
//! let file = Reader::new().read("small.txt", "1.....2..3.....4\n".as_bytes())?;
//! let Written { grid, symbols, .. } = &file.puzzles[0];
//! let solution = Solver::new(grid.shape()).first(grid)?.unwrap();
//! assert_eq!(symbols.line(&solution), "1243342143122134");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::format::sudoku::svg::{self, Drawing};
use crate::format::sudoku::{self, Answer, Doubt, Entry, Hints, Puzzle, Style};
use crate::format::text::{Encoding, InputError, Lines};
use crate::sudoku::{Grid, Rules, Shape, Solver};
use std::io::Read;
use std::sync::Arc;

/// Nothing can stop a reader, so it searches no further than this to see if a title matters.
const MOST_NODES: u64 = 1_000_000;

/// How digits are written. The grids of one file share it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(Arc<sudoku::Symbols>);

impl Symbols {
    /// The numbers from 1 to `size`, which is at most [`Shape::MAX_SIZE`].
    pub fn numbers(size: usize) -> Self {
        Self(Arc::new(sudoku::Symbols::numbers(1, size)))
    }

    /// The symbols that `--symbols` means by `text`, such as `A-P`.
    ///
    /// # Errors
    /// With the cause, if it names none.
    pub fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(|symbols| Self(Arc::new(symbols)))
    }

    /// The text that [`parse`](Self::parse) takes for them; `None` for the numbers from 1.
    pub fn spelling(&self) -> Option<String> {
        let symbols = &*self.0;
        let size = self.size();
        (*symbols != sudoku::Symbols::numbers(1, size)).then(|| match symbols.need_separating() {
            true => format!("{}-{}", symbols.name(1), symbols.name(size as u8)),
            false => (1..=size as u8).map(|digit| symbols.name(digit)).collect(),
        })
    }

    /// How many there are.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The symbol of a digit, which counts from 1.
    pub fn name(&self, digit: u8) -> &str {
        self.0.name(digit)
    }

    /// The digits of a grid of this size, on one line.
    pub fn line(&self, grid: &Grid) -> String {
        self.text(grid, Style::Line)
    }

    /// The digits of a grid of this size, drawn in boxes.
    pub fn boxed(&self, grid: &Grid) -> String {
        self.text(grid, Style::Boxed)
    }

    /// An SVG picture of `puzzle`, with the other digits of `filled` in a lighter type.
    pub fn svg(&self, puzzle: &Grid, filled: &Grid) -> String {
        svg::sheet(&[Drawing::new(puzzle, Some(filled), &self.0)])
    }

    fn text(&self, grid: &Grid, style: Style) -> String {
        let bytes = style.answer(&Answer::Solved(grid.clone()), &self.0);
        String::from_utf8_lossy(bytes.trim_ascii_end()).into_owned()
    }
}

/// A puzzle as a file gave it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Its givens and rules.
    pub grid: Grid,
    /// How its digits were written.
    pub symbols: Symbols,
}

/// What a file holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SudokuFile {
    /// The puzzles, in their order.
    pub puzzles: Vec<Written>,
    /// What was odd in the file, each with its place.
    pub warnings: Vec<InputError>,
}

impl SudokuFile {
    fn push(&mut self, puzzle: Puzzle) {
        let symbols = match self.puzzles.last() {
            Some(last) if *last.symbols.0 == *puzzle.symbols() => last.symbols.clone(),
            _ => Symbols(Arc::new(puzzle.symbols().clone())),
        };
        self.puzzles.push(Written { grid: puzzle.grid, symbols });
    }
}

/// How to read Sudoku files. Its settings are the command's `--size`, `--box`, `--symbols` and
/// `--encoding`, and messages call them so.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    hints: Hints,
    encoding: Encoding,
}

impl Reader {
    /// Takes the size, the boxes and the symbols from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of rows.
    #[must_use]
    pub fn size(mut self, size: usize) -> Self {
        self.hints.size = Some(size);
        self
    }

    /// The shape of the boxes.
    #[must_use]
    pub fn boxes(mut self, boxes: Shape) -> Self {
        self.hints.boxes = Some(boxes);
        self
    }

    /// How the digits are written.
    #[must_use]
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        self.hints.symbols = Some(Arc::unwrap_or_clone(symbols.0));
        self
    }

    /// Says whether the caller will give every puzzle the diagonals, so that a title may name them.
    #[must_use]
    pub fn expect_diagonals(mut self, are_expected: bool) -> Self {
        self.hints.diagonal = are_expected;
        self
    }

    /// Says whether the caller will give every puzzle cages, so that a title may call it a killer.
    #[must_use]
    pub fn expect_cages(mut self, are_expected: bool) -> Self {
        self.hints.cages = are_expected;
        self
    }

    /// Says that the caller will give every puzzle regions of this size, so that a title may name them.
    #[must_use]
    pub fn expect_regions(mut self, size: usize) -> Self {
        self.hints.map_size = Some(size);
        self.hints.size.get_or_insert(size);
        self
    }

    /// The encoding of a file that has no byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Reads `source` to its end. Messages call it `name`.
    ///
    /// A title that seems to name a further rule, such as `Anti-knight`, is passed over for each
    /// puzzle that a short search shows to have exactly one solution.
    ///
    /// # Errors
    /// If the settings disagree, the source cannot be read, or any puzzle is damaged.
    pub fn read(
        &self,
        name: &str,
        source: impl Read + Send + 'static,
    ) -> Result<SudokuFile, InputError> {
        self.read_expecting(name, source, |rules| match self.hints {
            Hints { map_size: Some(_), .. } => None,
            Hints { diagonal: true, .. } => Some(rules.with_diagonals()),
            _ => Some(rules),
        })
    }

    /// The same, for a caller that will change each puzzle's rules as `change` does. Those rules
    /// decide whether it has exactly one solution; with `None`, it is taken not to.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_expecting(
        &self,
        name: &str,
        source: impl Read + Send + 'static,
        change: impl Fn(Rules) -> Option<Rules>,
    ) -> Result<SudokuFile, InputError> {
        let Self { hints, encoding } = self;
        if let Some(size) = hints.sizes().find(|&size| Shape::without_boxes(size).is_none()) {
            let cause = format_args!("a grid has 2 to {} rows, not {size}", Shape::MAX_SIZE);
            return Err(InputError::new(name, cause));
        }
        if hints.sizes().min() != hints.sizes().max() {
            return Err(InputError::new(name, "the size, the box and the symbols disagree"));
        }
        let mut file = SudokuFile::default();
        let mut solver = None;
        for entry in sudoku::Reader::new(Lines::new(name, source).encoded(*encoding), hints)? {
            match entry? {
                Entry::Puzzle(puzzle) => file.push(puzzle),
                Entry::Doubtful(doubt) => {
                    let Doubt { puzzle, fault } = *doubt;
                    let solver = solver.get_or_insert_with(|| Solver::new(puzzle.grid.shape()));
                    let grid = change(puzzle.grid.rules().clone())
                        .and_then(|rules| Grid::with_rules(rules, puzzle.grid.digits()).ok());
                    if !grid.is_some_and(|grid| is_soon_proved_unique(solver, &grid)) {
                        return Err(fault);
                    }
                    file.push(puzzle);
                }
                Entry::Damaged(error) => return Err(error),
                Entry::Warning(warning) => file.warnings.push(warning),
                Entry::Pause => {}
            }
        }
        Ok(file)
    }
}

fn is_soon_proved_unique(solver: &mut Solver, grid: &Grid) -> bool {
    solver.engine().set_node_limit(Some(MOST_NODES));
    matches!(solver.count_up_to(grid, 2), Ok(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reader: &Reader, line: &str) -> Result<usize, String> {
        let text = std::io::Cursor::new(format!("Greater Manchester Evening News\n{line}\n"));
        reader.read("news", text).map(|file| file.puzzles.len()).map_err(|it| it.to_string())
    }

    #[test]
    fn a_title_matters_unless_the_expected_rules_leave_one_solution() {
        let is_refused = |reader, line| {
            read(reader, line).is_err_and(|it| it.starts_with("news: line 1: `Greater"))
        };
        let plain = Reader::new();
        assert_eq!(read(&plain, "1.....2..3.....4"), Ok(1));
        assert!(is_refused(&plain, "123434.........."));
        assert_eq!(read(&Reader::new().expect_diagonals(true), "123434.........."), Ok(1));
        assert!(is_refused(&Reader::new().expect_regions(4), "1.....2..3.....4"));
    }
}
