//! The cells that solutions leave empty.
//!
//! A gap is a piece of one cell that has no name and comes in any number. So the area bounds the
//! gaps as it does any piece, and symmetry needs no case for them.

use super::area::Stock;
use super::placements::{Kind, Placement};
use super::{Cell, Puzzle, Shape};
use dlx::{BigUint, Outcome, SearchError, Solution, Solver};

impl Kind {
    /// The gaps of a board of this area.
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
        let gaps = solution.values().filter_map(|&placement| self.gap_of(placement));
        let mut gaps: Vec<_> = gaps.map(|at| self.board().cells()[at]).collect();
        gaps.sort_unstable();
        gaps
    }

    /// For each of the board's [cells](Shape::cells), how many solutions leave it empty. If the
    /// search is stopped, nothing. `solver` is one of [`Self::cover`], and its assumptions hold.
    ///
    /// # Errors
    /// Those of [`Solver::count_by_option`].
    ///
    /// # Panics
    /// It may panic if the solver is of another puzzle.
    pub fn count_by_cell(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let Some(by_option) = solver.count_by_option()?.finished() else {
            return Ok(Outcome::Stopped { so_far: Vec::new() });
        };
        let problem = solver.problem();
        let mut by_cell = vec![BigUint::ZERO; self.board().cells().len()];
        for (option, count) in problem.options().zip(by_option) {
            if let Some(cell) = self.gap_of(*problem.value(option)) {
                by_cell[cell] = count;
            }
        }
        Ok(Outcome::Finished(by_cell))
    }

    /// The position of the cell that `placement` leaves empty, if it is a gap.
    fn gap_of(&self, placement: Placement) -> Option<usize> {
        let is_gap = self.kinds[self.placements.kind(placement)].is_gap();
        self.placements.cells(placement).next().filter(|_| is_gap)
    }
}
