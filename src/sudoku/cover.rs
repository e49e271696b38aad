//! Sudoku as exact cover.
//!
//! Each cell is filled once, and each row, column and box holds each digit once: 4N² items. An
//! option puts one digit in one cell, and option number `cell * N + digit - 1` is that one.

use super::{Cell, Grid, Shape};
use dlx::{Builder, ItemId, OptionId, Problem};
use std::sync::{Mutex, PoisonError};

impl Shape {
    /// The cover of the empty grid. It is built once for each shape, and shared.
    ///
    /// Its items are named like `r1c2` (a cell), `r1d5`, `c2d5` and `b1d5` (digit 5 in a row, a
    /// column and a box). The options go cell by cell, and in each cell digit by digit.
    pub fn cover(self) -> Problem {
        static BUILT: Mutex<Vec<(Shape, Problem)>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cover)) = built.iter().find(|(shape, _)| *shape == self) {
            return cover.clone();
        }
        let mut builder = Problem::builder();
        let items = Items::declare(&mut builder, self);
        for (cell, digit) in placements(self) {
            builder.option().items(items.of(cell, digit)).add().expect("the four items differ");
        }
        let cover = builder.build().expect("the names differ, and the cover is small");
        built.push((self, cover.clone()));
        cover
    }
}

impl Grid {
    /// The options of [`Shape::cover`] that place this grid's digits.
    pub fn givens(&self) -> Vec<OptionId> {
        let mut givens = Vec::new();
        self.write_givens(&self.shape.cover(), &mut givens);
        givens
    }

    pub(super) fn write_givens(&self, cover: &Problem, givens: &mut Vec<OptionId>) {
        let size = self.shape.size();
        givens.clear();
        // A mask of the filled cells spares a mispredicted branch for each cell.
        for (chunk, digits) in self.digits.chunks(64).enumerate() {
            let mut filled =
                digits.iter().rfold(0, |mask, &digit| mask << 1 | u64::from(digit > 0));
            while filled != 0 {
                let offset = filled.trailing_zeros() as usize;
                let first_option = (64 * chunk + offset) * size;
                givens.extend(cover.option(first_option + usize::from(digits[offset]) - 1));
                filled &= filled - 1;
            }
        }
    }

    /// The grid that these options fill, in part or in whole.
    pub(super) fn filled_by(shape: Shape, options: &[OptionId]) -> Self {
        let size = shape.size() as u32;
        let mut digits = vec![0; shape.size().pow(2)];
        for option in options.iter().map(|option| option.index() as u32) {
            // A repair's further options come after the placements, and fill nothing.
            if let Some(digit) = digits.get_mut((option / size) as usize) {
                *digit = (option % size + 1) as u8;
            }
        }
        Self { shape, digits }
    }
}

/// Every digit in every cell, in the order of the options.
pub(super) fn placements(shape: Shape) -> impl Iterator<Item = (Cell, u8)> {
    let size = shape.size();
    (0..size.pow(3)).map(move |option| (shape.cell(option / size), (option % size + 1) as u8))
}

/// The four N×N tables of items.
pub(super) struct Items {
    shape: Shape,
    tables: [Vec<ItemId>; 4],
}

impl Items {
    pub(super) fn declare(builder: &mut Builder, shape: Shape) -> Self {
        let size = shape.size();
        let tables = [('r', 'c'), ('r', 'd'), ('c', 'd'), ('b', 'd')].map(|(major, minor)| {
            let name = |index| format!("{major}{}{minor}{}", index / size + 1, index % size + 1);
            (0..size * size).map(|index| builder.primary(name(index))).collect()
        });
        Self { shape, tables }
    }

    /// The items that `digit` covers when it stands in `cell`.
    pub(super) fn of(&self, cell: Cell, digit: u8) -> [ItemId; 4] {
        let [cells, rows, columns, boxes] = &self.tables;
        let (size, digit) = (self.shape.size(), usize::from(digit) - 1);
        [
            cells[cell.row * size + cell.column],
            rows[cell.row * size + digit],
            columns[cell.column * size + digit],
            boxes[self.shape.box_of(cell) * size + digit],
        ]
    }
}
