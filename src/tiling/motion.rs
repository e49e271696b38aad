//! The 48 ways to turn or mirror the grid onto itself.

use super::{Cell, Shape};

const ROW: usize = 0;
const COLUMN: usize = 1;
const LAYER: usize = 2;

/// Axis `a` of a cell's image is its axis `source[a]`, backwards if `reversed[a]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    source: [usize; 3],
    reversed: [bool; 3],
}

impl Motion {
    pub(super) const IDENTITY: Self = Self { source: [ROW, COLUMN, LAYER], reversed: [false; 3] };
    /// Over from left to right, like the page of a book.
    pub(super) const FLIP: Self = Self { reversed: [false, true, true], ..Self::IDENTITY };

    /// Every motion, the identity first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        orders.into_iter().flat_map(|source| {
            (0..8).map(move |bits| Self { source, reversed: [1, 2, 4].map(|bit| bits & bit != 0) })
        })
    }

    /// Whether a solid thing can be moved so. The other motions give mirror images.
    pub(super) fn is_rotation(self) -> bool {
        let odd_order = (self.source[0] + 1) % 3 != self.source[1];
        let odd_reversals = self.reversed[0] ^ self.reversed[1] ^ self.reversed[2];
        odd_order == odd_reversals
    }

    pub(super) fn keeps_same_side_up(self) -> bool {
        self.source[LAYER] == LAYER && !self.reversed[LAYER]
    }

    /// Where a cell of `shape` goes, if the shape's box stays in the corner.
    pub(super) fn cell(self, cell: Cell, shape: &Shape) -> Cell {
        Cell::from_axes([ROW, COLUMN, LAYER].map(|axis| {
            let source = self.source[axis];
            let along = cell.axes()[source];
            if self.reversed[axis] { shape.extent()[source] - 1 - along } else { along }
        }))
    }

    /// The image of a shape that is in the corner, again in the corner.
    pub(super) fn shape(self, shape: &Shape) -> Shape {
        Shape::unchecked(shape.cells().iter().map(|&cell| self.cell(cell, shape)).collect())
    }
}
