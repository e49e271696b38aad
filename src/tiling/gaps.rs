//! The cells that solutions leave empty.
//!
//! A gap is a piece of one cell that has no name and comes in any number. So the area bounds the
//! gaps as it does any piece, and symmetry needs no case for them. Only the cover of a
//! [roomy](is_roomy) puzzle does without them.

use super::area::Stock;
use super::placements::{PieceKind, Placement};
use super::{Cell, Puzzle, Shape};
use dlx::{Problem, Solution};

impl PieceKind {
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

    /// The [cover](Self::cover) with costs, so that its cheapest solutions leave the fewest cells
    /// empty. Each empty cell costs 1, unless all solutions have equally many: then all may be free.
    pub fn fullest_cover(&self) -> Problem<Placement> {
        let mut puzzle = self.clone();
        // The area tells how few gaps there can be, and an item that counts them tells the search.
        for (counted, kind) in puzzle.counted.iter_mut().zip(&self.kinds) {
            *counted |= kind.is_gap() && kind.stock.min > 0;
        }
        let cover = puzzle.cover();
        let mut builder = cover.to_builder();
        for option in cover.options() {
            builder.set_cost(option, self.is_gap(*cover.value(option)).into());
        }
        builder.build().expect("no total is above the board's area")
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
pub(super) fn is_roomy(
    board: &Shape,
    kinds: &[PieceKind],
    unplaced: &[Stock],
    open_area: u64,
) -> bool {
    let Some(gap) = kinds.iter().position(PieceKind::is_gap) else { return false };
    let pieces = &unplaced[..gap];
    let gaps = unplaced[gap];
    let copies: u64 = pieces.iter().map(|stock| stock.max).sum();
    let length = board.extent().into_iter().fold(1, usize::max) as u64;
    let sweep_saves = (length / 2).max(2).saturating_pow(copies as u32);
    // On a tighter board, it is the count of the gaps that ends hopeless branches early.
    4 * gaps.min >= open_area
        && copies > 0
        && pieces.iter().all(|stock| stock.min == stock.max)
        && sweep_saves <= 4 * open_area * open_area
}
