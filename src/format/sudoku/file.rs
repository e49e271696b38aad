//! Reading a whole file at once, for a caller that wants every puzzle or none.

use super::{Doubt, Entries, Entry, Puzzle, Reader};
use crate::format::text::{InputError, Lines};
use crate::sudoku::{Grid, Rules, Shape, Solver};
use std::io::Read;

/// Nothing can stop a reader, so it searches no further than this to see if a title matters.
const MOST_NODES: u64 = 1_000_000;

/// What a file holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SudokuFile {
    /// The puzzles, in their order.
    pub puzzles: Vec<Puzzle>,
    /// What was odd in the file, each with its place.
    pub warnings: Vec<InputError>,
}

impl Reader {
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
        self.read_expecting(name, source, |rules| match self {
            Self { map_size: Some(_), .. } => None,
            Self { diagonal: true, .. } => Some(rules.with_diagonals()),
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
        if let Some(size) = self.sizes().find(|&size| Shape::without_boxes(size).is_none()) {
            let cause = format_args!("a grid has 2 to {} rows, not {size}", Shape::MAX_SIZE);
            return Err(InputError::new(name, cause));
        }
        if self.sizes().min() != self.sizes().max() {
            return Err(InputError::new(name, "the size, the box and the symbols disagree"));
        }
        let mut file = SudokuFile::default();
        let mut solver = None;
        for entry in Entries::new(Lines::new(name, source).encoded(self.encoding), self)? {
            match entry? {
                Entry::Puzzle(puzzle) => file.puzzles.push(puzzle),
                Entry::Doubtful(doubt) => {
                    let Doubt { puzzle, fault } = *doubt;
                    let solver = solver.get_or_insert_with(|| Solver::new(puzzle.grid.shape()));
                    let grid = change(puzzle.grid.rules().clone())
                        .and_then(|rules| Grid::with_rules(rules, puzzle.grid.digits()).ok());
                    if !grid.is_some_and(|grid| is_soon_proved_unique(solver, &grid)) {
                        return Err(fault);
                    }
                    file.puzzles.push(puzzle);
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
