//! The cells that solutions leave empty.
//!
//! A gap is a piece of one cell that has no name and comes in any number. So the area bounds the
//! gaps as it does any piece, and symmetry needs no case for them.

use super::area::Stock;
use super::placements::{Kind, Placement};
use super::{Cell, Puzzle, Shape};
use dlx::Solution;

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

    /// The position of the cell that `placement` leaves empty, if it is a gap.
    fn gap_of(&self, placement: Placement) -> Option<usize> {
        let is_gap = self.kinds[self.placements.kind(placement)].is_gap();
        self.placements.cells(placement).next().filter(|_| is_gap)
    }
}
