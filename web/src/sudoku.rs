//! The Sudoku tab: one puzzle's solution, and what is forced if it has several.

use crate::fault::Fault;
use crate::search;
use crate::update::{self, Update, status};
use dlx_puzzles::sudoku::{Generator, Grid, Rules, Shape, Solver, Symmetry, Verdict};
use dlx_puzzles::text::sudoku::{Reader, Symbols};
use std::io::Cursor;

pub fn solve(text: String) -> Result<(), Fault> {
    let file = Reader::new().read("the puzzle", Cursor::new(text))?;
    file.warnings.iter().for_each(update::warn);
    let puzzle = match &file.puzzles[..] {
        [puzzle] => puzzle,
        puzzles => return Err(format!("give one puzzle; this text has {}", puzzles.len()).into()),
    };
    let grid = &puzzle.grid;
    let symbols = puzzle.symbols();
    let is_plain = *grid.rules() == Rules::new(Shape::CLASSIC) && symbols.spelling().is_none();
    Update::Givens { digits: is_plain.then(|| grid.digits().into()) }.post();
    let draw = |caption, filled: &Grid| {
        Update::Picture {
            caption,
            svg: symbols.svg(grid, filled),
            words: symbols.line(filled),
            is_preview: false,
        }
        .post();
    };
    let mut solver = Solver::new(grid.shape());
    search::configure(solver.engine());
    match solver.unique(grid)? {
        Verdict::Unsolvable => {
            let cause = puzzle.plain_fault().map(|cause| format!(": {cause}"));
            status(format!("No solution{}", cause.unwrap_or_default()));
        }
        Verdict::Unique(solution) => {
            status("The solution is unique, so every cell is forced");
            draw("The solution", &solution);
        }
        Verdict::Multiple([first, _]) => {
            status("There are several solutions");
            draw("One of the solutions", &first);
            solver.deduce(grid)?.inspect(|forced| draw("The cells that are forced", forced));
        }
    }
    Ok(())
}

pub fn generate(seed: u64) -> Result<(), Fault> {
    let generator = Generator::new(Rules::new(Shape::CLASSIC)).with_symmetry(Symmetry::HalfTurn);
    let made = generator.generate(&mut Solver::new(Shape::CLASSIC), seed, 0)?;
    let text = Symbols::numbers(Shape::CLASSIC.size()).line(&made.puzzle);
    Update::Generated { text: text.clone() }.post();
    solve(text)
}
