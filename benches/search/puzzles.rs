//! Seeded puzzles for the library's models.

use dlx_puzzles::pairs::{Board, Content};
use dlx_puzzles::sudoku::{Grid, Shape, Solver, Verdict};
use fastrand::Rng;

/// Puzzles with one solution, and no given to spare.
pub fn minimal_sudoku(count: usize, seed: u64) -> Vec<Grid> {
    let mut rng = Rng::with_seed(seed);
    let mut solver = Solver::new(Shape::CLASSIC);
    let grid = |digits: &[u8]| Grid::new(Shape::CLASSIC, digits).unwrap();
    let mut make = || {
        let mut digits = random_solution(&mut solver, &mut rng);
        let mut cells: Vec<_> = (0..digits.len()).collect();
        rng.shuffle(&mut cells);
        for cell in cells {
            let digit = std::mem::take(&mut digits[cell]);
            if !matches!(solver.unique(&grid(&digits)).unwrap(), Verdict::Unique(_)) {
                digits[cell] = digit;
            }
        }
        grid(&digits)
    };
    (0..count).map(|_| make()).collect()
}

/// Each cell gets the first digit of a shuffle that leaves a solution. Taking the solver's own
/// completion instead would change the puzzles whenever its branching changed.
fn random_solution(solver: &mut Solver, rng: &mut Rng) -> Vec<u8> {
    let mut digits = vec![0; 81];
    for cell in 0..digits.len() {
        let mut candidates: Vec<_> = (1..=9).collect();
        rng.shuffle(&mut candidates);
        for digit in candidates {
            digits[cell] = digit;
            if solver.first(&Grid::new(Shape::CLASSIC, &*digits).unwrap()).unwrap().is_some() {
                break;
            }
        }
    }
    digits
}

/// Every number forgotten. `opens` chooses, wherever the scan may, whether a cell is unmarked.
pub fn forgotten_pairs(size: usize, mut opens: impl FnMut() -> bool) -> Board {
    let mut cells = vec![Content::Forgotten; size * size];
    let mut unmarked = 0;
    for step in 0..cells.len() {
        let marked = step - unmarked;
        if marked == unmarked || (2 * unmarked < cells.len() && opens()) {
            cells[step % size * size + step / size] = Content::Unmarked;
            unmarked += 1;
        }
    }
    Board::new(size, cells).unwrap()
}
