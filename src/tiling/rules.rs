//! What a puzzle may ask beyond filling a bare board: gaps, and pieces that are already placed.

use super::area::Stock;
use super::placements::{PieceKind, Placement, Placements};
use super::{Cell, Piece, PuzzleError, Shape};
use std::collections::HashSet;

/// The rules for [`Puzzle::with_rules`](super::Puzzle::with_rules). New ones ask that the bare
/// board be filled.
///
/// ```
/// use dlx_puzzles::tiling::{Cell, Piece, Puzzle, Rules, Shape};
///
/// let dominoes = Piece::new("D", Shape::cuboid(1, 2, 1)?)?.times(2..=2);
/// let rules = Rules::new().with_gaps().place("D", [Cell::new(0, 0, 0), Cell::new(0, 1, 0)]);
/// let puzzle = Puzzle::with_rules(Shape::cuboid(1, 5, 1)?, [dominoes], &rules)?;
///
/// let mut gaps: Vec<_> = puzzle.cover().solutions().map(|it| puzzle.gaps(&it)).collect();
/// gaps.sort();
/// assert_eq!(gaps, [[Cell::new(0, 2, 0)], [Cell::new(0, 4, 0)]]);
/// # Ok::<(), dlx_puzzles::tiling::PuzzleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub(super) gaps: bool,
    placed: Vec<(String, Vec<Cell>)>,
}

/// A piece that is on the board in every solution.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub(super) placement: Placement,
    /// Its position among the puzzle's pieces.
    pub(super) piece: usize,
}

impl Rules {
    /// No gaps, and no piece placed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets any cells stay empty. Each piece still keeps to its count.
    #[must_use]
    pub fn with_gaps(self) -> Self {
        Self { gaps: true, ..self }
    }

    /// Puts one copy of the piece of this name on these cells of the board, in every solution. It
    /// is one of the piece's count.
    #[must_use]
    pub fn place(mut self, name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.placed.push((name.into(), cells.into_iter().collect()));
        self
    }

    /// For each placed copy, its position among `pieces`.
    pub(super) fn placed_pieces(&self, pieces: &[Piece]) -> Result<Vec<usize>, PuzzleError> {
        let mut copies = vec![0; pieces.len()];
        let find = |(at, (name, _)): (usize, &(String, _))| {
            let piece = pieces.iter().position(|piece| piece.name() == name);
            let piece = piece.ok_or_else(|| PuzzleError::UnknownPiece(name.clone(), at))?;
            copies[piece] += 1;
            match copies[piece] <= *pieces[piece].times.end() {
                true => Ok(piece),
                false => Err(PuzzleError::PlacedTooOften(name.clone(), at)),
            }
        };
        self.placed.iter().enumerate().map(find).collect()
    }

    /// Finds each placed copy among `placements`, given its piece from [`Self::placed_pieces`].
    pub(super) fn locate(
        &self,
        board: &Shape,
        pieces: &[usize],
        kinds: &[PieceKind],
        placements: &Placements,
    ) -> Result<Vec<Placed>, PuzzleError> {
        let mut taken = vec![false; board.cells().len()];
        let locate = |(at, ((name, cells), &piece)): (usize, (&(String, Vec<Cell>), _))| {
            let kind = kinds.iter().position(|kind| kind.pieces.contains(&piece));
            let under: Option<Vec<_>> = cells.iter().map(|&cell| board.position(cell)).collect();
            let found =
                kind.zip(under).and_then(|(kind, it)| placements.find(kind, it.into_iter()));
            let placement = found.ok_or_else(|| PuzzleError::Misplaced(name.clone(), at))?;
            match placements.cells(placement).any(|cell| std::mem::replace(&mut taken[cell], true))
            {
                true => Err(PuzzleError::Overlap(name.clone(), at)),
                false => Ok(Placed { placement, piece }),
            }
        };
        self.placed.iter().zip(pieces).enumerate().map(locate).collect()
    }
}

/// Drops the placements that `placed` leaves no room or no stock for, and sorts it.
pub(super) fn make_way(placed: &mut [Placed], unplaced: &[Stock], placements: &mut Placements) {
    if placed.is_empty() {
        return;
    }
    let taken: HashSet<_> = placed.iter().flat_map(|it| placements.cells(it.placement)).collect();
    let is_open = |&placement: &Placement| {
        unplaced[placements.kind(placement)].max > 0
            && !placements.cells(placement).any(|cell| taken.contains(&cell))
    };
    let mut kept: Vec<_> = placements.all().filter(is_open).collect();
    kept.extend(placed.iter().map(|it| it.placement));
    kept.sort_unstable();
    placements.keep(&kept);
    for Placed { placement, .. } in &mut *placed {
        *placement = Placement(kept.partition_point(|kept| kept < placement));
    }
    placed.sort_unstable_by_key(|it| it.placement);
}
