//! The symmetries of a puzzle: those of its board that take solutions to solutions.

use super::motion::Motion;
use super::placements::{PieceKind, Placement};
use super::{Puzzle, Shape};

/// A turn or a reflection of the board, with the exchange of pieces that goes with it: a
/// reflection takes a piece that cannot be flipped into its mirror image to its twin.
#[derive(Debug)]
pub(super) struct BoardSymmetry<'p> {
    puzzle: &'p Puzzle,
    /// The image of each of the board's cells, by position.
    cells: Vec<usize>,
    /// The image of each kind.
    kinds: Vec<usize>,
}

impl<'p> BoardSymmetry<'p> {
    pub(super) fn identity(puzzle: &'p Puzzle) -> Self {
        let cells = (0..puzzle.board().cells().len()).collect();
        Self { puzzle, cells, kinds: (0..puzzle.kinds.len()).collect() }
    }

    /// The puzzle's whole group, the identity first. Motions that move the cells alike, as a flip
    /// and a reflection of a flat board do, are one symmetry.
    pub(super) fn group(puzzle: &'p Puzzle) -> Vec<Self> {
        let board = puzzle.board().cornered();
        let mut group = Vec::<Self>::new();
        for motion in Motion::all() {
            let images =
                board.cells().iter().map(|&cell| board.position(motion.cell(cell, &board)));
            let Some(cells) = images.collect::<Option<Vec<_>>>() else { continue };
            if group.iter().any(|known| known.cells == cells) {
                continue;
            }
            let twins = puzzle.kinds.iter().map(|kind| twin(kind, motion, &puzzle.kinds));
            if let Some(kinds) = twins.collect() {
                group.extend(Some(Self { puzzle, cells, kinds }).filter(Self::keeps_placed_pieces));
            }
        }
        group
    }

    pub(super) fn is_identity(&self) -> bool {
        self.cells.is_sorted() && self.kinds.is_sorted()
    }

    fn keeps_placed_pieces(&self) -> bool {
        let is_placed = |image| self.puzzle.is_placed(image);
        self.puzzle.placed.iter().all(|placed| self.image(placed.placement).is_some_and(is_placed))
    }

    pub(super) fn cell(&self, cell: usize) -> usize {
        self.cells[cell]
    }

    pub(super) fn kind(&self, kind: usize) -> usize {
        self.kinds[kind]
    }

    /// The least of the cells that repeating the symmetry takes `cell` to.
    pub(super) fn first_of_orbit(&self, cell: usize) -> usize {
        let others = std::iter::successors(Some(self.cells[cell]), |&at| Some(self.cells[at]));
        others.take_while(|&at| at != cell).fold(cell, usize::min)
    }

    pub(super) fn placement(&self, placement: Placement) -> Placement {
        let placements = &self.puzzle.placements;
        if placements.cells(placement).all(|cell| self.cells[cell] == cell)
            && self.kinds[placements.kind(placement)] == placements.kind(placement)
        {
            return placement;
        }
        self.image(placement).expect("a symmetry preserves the placements")
    }

    fn image(&self, placement: Placement) -> Option<Placement> {
        let placements = &self.puzzle.placements;
        let cells = placements.cells(placement).map(|cell| self.cells[cell]);
        placements.find(self.kinds[placements.kind(placement)], cells)
    }

    /// The placements that repeating the symmetry takes `start` to, itself first.
    pub(super) fn orbit(&self, start: Placement) -> Vec<Placement> {
        let next = |&at: &Placement| Some(self.placement(at)).filter(|&image| image != start);
        std::iter::successors(Some(start), next).collect()
    }
}

/// The kind whose placements are the images of `kind`'s, if there is one with the same stock.
fn twin(kind: &PieceKind, motion: Motion, kinds: &[PieceKind]) -> Option<usize> {
    let mut images: Vec<Shape> = kind.orientations.iter().map(|o| motion.shape(o)).collect();
    images.sort_unstable();
    kinds.iter().position(|other| {
        other.stock == kind.stock && other.is_gap() == kind.is_gap() && other.orientations == images
    })
}
