//! The cells that solutions leave empty.
//!
//! A gap is a piece of one cell that has no name and comes in any number. So the area bounds the
//! gaps as it does any piece, and symmetry needs no case for them. Only the cover of a
//! [roomy](is_roomy) puzzle does without them.

use super::area::Stock;
use super::cover::cover;
use super::placements::{Kind, Placement};
use super::symmetry::Symmetry;
use super::{Cell, Puzzle, Shape};
use dlx::{BigUint, Outcome, SearchError, Solution, Solver};

/// Where gaps are uncovered, a count by option keeps each solution apart, so only so many fit.
const MOST_RECORDED: f64 = 1e7;

/// What the gaps are in a cover, if there may be any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gaps {
    /// Options of one cell.
    Options,
    /// Secondary items that no option covers. This needs a roomy puzzle.
    Uncovered,
}

impl Kind {
    /// The gaps of a board of this area. They come last among the kinds.
    pub(super) fn gap(area: u64) -> Self {
        let orientations = vec![Shape::unchecked(vec![Cell::default()])];
        Self { pieces: Vec::new(), orientations, stock: Stock { size: 1, min: 0, max: area } }
    }

    pub(super) fn is_gap(&self) -> bool {
        self.pieces.is_empty()
    }
}

impl Puzzle {
    /// The cells that one of this puzzle's solutions leaves empty, in rising order.
    ///
    /// # Panics
    /// It may panic if the solution is of another puzzle.
    pub fn gaps(&self, solution: &Solution<Placement>) -> Vec<Cell> {
        let mut is_empty = vec![true; self.board().cells().len()];
        for &placement in solution.values().filter(|&&placement| !self.is_gap(placement)) {
            self.placements.cells(placement).for_each(|cell| is_empty[cell] = false);
        }
        let cells = self.board().cells().iter().zip(is_empty);
        cells.filter(|&(_, is_empty)| is_empty).map(|(&cell, _)| cell).collect()
    }

    /// For each of the board's [cells](Shape::cells), how many solutions leave it empty. If the
    /// search is stopped, nothing. It [resets](Solver::reset) `solver`, whose threads, limits and
    /// stop flag apply.
    ///
    /// # Errors
    /// Those of [`Solver::count_by_option`].
    pub fn count_by_cell(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let is_few = self.is_roomy && self.choices_of_placements() <= MOST_RECORDED;
        self.count_by_cell_with(if is_few { Gaps::Uncovered } else { Gaps::Options }, solver)
    }

    pub(super) fn count_by_cell_with(
        &self,
        gaps: Gaps,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let problem = cover(self, self.placements.all(), &Symmetry::identity(self), gaps);
        solver.reset(&problem);
        let Some(by_option) = solver.count_by_option()?.finished() else {
            return Ok(Outcome::Stopped { so_far: Vec::new() });
        };
        let mut by_cell = vec![BigUint::ZERO; self.board().cells().len()];
        for (option, count) in problem.options().zip(&by_option) {
            let placement = *problem.value(option);
            if gaps == Gaps::Uncovered || self.is_gap(placement) {
                self.placements.cells(placement).for_each(|cell| by_cell[cell] += count);
            }
        }
        if gaps == Gaps::Uncovered {
            // Those were the solutions that fill each cell. All solutions have equally many pieces.
            let pieces = self.kinds.iter().filter(|kind| !kind.is_gap()).map(|kind| kind.stock.max);
            let solutions = by_option.iter().sum::<BigUint>() / pieces.sum::<u64>();
            by_cell.iter_mut().for_each(|count| *count = &solutions - &*count);
        }
        Ok(Outcome::Finished(by_cell))
    }

    /// The solutions that there would be if the pieces could overlap.
    fn choices_of_placements(&self) -> f64 {
        let mut choices = 1.0;
        for (at, kind) in self.kinds.iter().enumerate().filter(|(_, kind)| !kind.is_gap()) {
            let placements = self.placements.of_kind(at).len() as f64;
            choices *= (1..=kind.stock.max).map(|copy| placements / copy as f64).product::<f64>();
        }
        choices
    }

    /// How the cover of the solutions that `symmetry` leaves unchanged is best made.
    pub(super) fn gaps_under(&self, symmetry: &Symmetry) -> Gaps {
        // The ties of a symmetric cover hold only where every cell has to be covered.
        if self.is_roomy && symmetry.is_identity() { Gaps::Uncovered } else { Gaps::Options }
    }

    pub(super) fn is_gap(&self, placement: Placement) -> bool {
        self.kinds[self.placements.kind(placement)].is_gap()
    }
}

/// Whether a few pieces, each with a fixed count, have so much room that they are best placed one
/// by one, with the cells as secondary items. `unplaced` has a stock for each kind.
///
/// With gaps as options, a search sweeps the board, and meets each choice of the pieces that cross
/// its front at each cell. That is about one in `length / 2` of each piece's placements. Placing
/// the pieces meets every choice of them, but only once, and counts the last piece's ways at once.
pub(super) fn is_roomy(board: &Shape, kinds: &[Kind], unplaced: &[Stock], open_area: u64) -> bool {
    let Some(gap) = kinds.iter().position(Kind::is_gap) else { return false };
    let (pieces, gaps) = (&unplaced[..gap], unplaced[gap]);
    let copies: u64 = pieces.iter().map(|stock| stock.max).sum();
    let length = board.extent().into_iter().fold(1, usize::max) as u64;
    let sweep_saves = (length / 2).max(2).saturating_pow(copies as u32);
    // On a tighter board, it is the count of the gaps that ends hopeless branches early.
    4 * gaps.min >= open_area
        && copies > 0
        && pieces.iter().all(|stock| stock.min == stock.max)
        && sweep_saves <= 4 * open_area * open_area
}
