//! Every way to put a piece on the board, with equal pieces gathered into one kind.

use super::area::Stock;
use super::shape::cells_within;
use super::{Cell, Piece, PuzzleError, Shape, limits};

/// One way to put a piece on the board: the value that each option of
/// [`Puzzle::cover`](super::Puzzle::cover) carries. [`Puzzle::tiles`](super::Puzzle::tiles)
/// says which piece and which cells. Where gaps are allowed, it may stand for one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement(pub(super) usize);

/// Pieces that have the same placements, and so are not told apart.
#[derive(Clone, Debug)]
pub(super) struct PieceKind {
    /// Positions among the puzzle's pieces, rising. Only the gaps have none.
    pub(super) pieces: Vec<usize>,
    /// The orientations that fit somewhere, rising. They determine the placements.
    pub(super) orientations: Vec<Shape>,
    pub(super) stock: Stock,
}

/// Gathers the pieces that may be used and fit somewhere on `board`, which is in the corner.
/// A piece is used at least as often as it is placed in advance.
pub(super) fn kinds(
    board: &Shape,
    pieces: &[Piece],
    copies_placed: &[u32],
) -> Result<Vec<PieceKind>, PuzzleError> {
    let mut kinds = Vec::<PieceKind>::new();
    let mut budget = limits::MAX_PLACED_CELLS;
    for (position, piece) in pieces.iter().enumerate().filter(|(_, piece)| *piece.times.end() > 0) {
        let size = piece.shape().cells().len();
        let mut orientations = piece.orientations();
        for orientation in &orientations {
            let shifts: usize = room_to_shift(board, orientation).iter().product();
            budget = budget.checked_sub(shifts * size).ok_or(PuzzleError::TooManyPlacements)?;
        }
        orientations.retain(|orientation| fits(board, orientation).next().is_some());
        let min = copies_placed[position].max(*piece.times.start()).into();
        let max = (*piece.times.end()).into();
        if let Some(kind) = kinds.iter_mut().find(|kind| kind.orientations == orientations) {
            kind.pieces.push(position);
            kind.stock.min += min;
            kind.stock.max += max;
        } else if !orientations.is_empty() {
            let stock = Stock { size: size as u64, min, max };
            kinds.push(PieceKind { pieces: vec![position], orientations, stock });
        }
    }
    Ok(kinds)
}

fn room_to_shift(board: &Shape, orientation: &Shape) -> [usize; 3] {
    [0, 1, 2].map(|axis| (board.extent()[axis] + 1).saturating_sub(orientation.extent()[axis]))
}

/// For each place where `orientation` fits, the positions of the board's cells under it, rising.
fn fits(board: &Shape, orientation: &Shape) -> impl Iterator<Item = Box<[u32]>> {
    cells_within(room_to_shift(board, orientation)).filter_map(|shift| {
        let under = |cell: &Cell| {
            let shifted = Cell::from_axes([0, 1, 2].map(|a| cell.axes()[a] + shift.axes()[a]));
            board.position(shifted).map(|position| position as u32)
        };
        orientation.cells().iter().map(under).collect()
    })
}

/// The table that a [`Placement`] points into.
#[derive(Clone, Debug)]
pub(super) struct Placements {
    /// A kind and the positions of its cells on the board, in rising order throughout.
    table: Vec<(usize, Box<[u32]>)>,
}

impl Placements {
    pub(super) fn new(board: &Shape, kinds: &[PieceKind]) -> Self {
        let mut table = Vec::new();
        for (kind, PieceKind { orientations, .. }) in kinds.iter().enumerate() {
            let places = orientations.iter().flat_map(|orientation| fits(board, orientation));
            table.extend(places.map(|cells| (kind, cells)));
        }
        table.sort_unstable();
        Self { table }
    }

    /// Keeps only these placements, which are rising. Each then goes by its position among them.
    pub(super) fn keep(&mut self, kept: &[Placement]) {
        self.table = kept.iter().map(|kept| std::mem::take(&mut self.table[kept.0])).collect();
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Placement> + use<> {
        (0..self.table.len()).map(Placement)
    }

    pub(super) fn of_kind(&self, kind: usize) -> impl ExactSizeIterator<Item = Placement> + use<> {
        let start_of = |kind| self.table.partition_point(|entry| entry.0 < kind);
        (start_of(kind)..start_of(kind + 1)).map(Placement)
    }

    pub(super) fn kind(&self, placement: Placement) -> usize {
        self.table[placement.0].0
    }

    pub(super) fn cells(&self, placement: Placement) -> impl Iterator<Item = usize> {
        self.table[placement.0].1.iter().map(|&cell| cell as usize)
    }

    pub(super) fn find(
        &self,
        kind: usize,
        cells: impl Iterator<Item = usize>,
    ) -> Option<Placement> {
        let mut cells: Box<[u32]> = cells.map(|cell| cell as u32).collect();
        cells.sort_unstable();
        self.table.binary_search(&(kind, cells)).ok().map(Placement)
    }
}
