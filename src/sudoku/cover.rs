//! Sudoku as exact cover.
//!
//! Each cell is filled once, and each row, column and box holds each digit once: 4N² items. An
//! option puts one digit in one cell, and option number `cell * N + digit - 1` is that one.
//! Regions replace the boxes, diagonals add 2N items, and `cages` adds items and further options.

use super::cages::Cages;
use super::{Grid, Rules, Shape};
use dlx::{BuildError, Builder, ItemId, OptionId, Problem};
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
        let cover = build(&Rules::new(self), |_, _| true);
        built.push((self, cover.clone()));
        cover
    }
}

impl Rules {
    /// The cover of the empty grid without its pencilmarks, which are assumptions like the givens.
    pub(super) fn cover(&self) -> Problem {
        match self.shares_cover_with(&Self::new(self.shape())) {
            true => self.shape().cover(),
            false => build(self, |_, _| true),
        }
    }

    /// Lists the placements in `cover` that the pencilmarks rule out.
    pub(super) fn write_ruled_out(&self, cover: &Problem, ruled_out: &mut Vec<OptionId>) {
        ruled_out.clear();
        if self.has_pencilmarks() {
            let all = placements(self.shape()).zip(cover.options());
            let barred = all.filter(|&((cell, digit), _)| !self.allows(cell, digit));
            ruled_out.extend(barred.map(|(_, option)| option));
        }
    }
}

impl Grid {
    /// The whole puzzle as a cover problem, with its rules, and with only those placements that the
    /// givens and the pencilmarks allow. Its solutions and the puzzle's match one to one.
    pub fn cover(&self) -> Problem {
        let agrees = |cell: usize, digit| [0, digit].contains(&self.digits[cell]);
        build(&self.rules, |cell, digit| agrees(cell, digit) && self.rules.allows(cell, digit))
    }

    /// The options of [`Shape::cover`] that place this grid's digits.
    pub fn givens(&self) -> Vec<OptionId> {
        let mut givens = Vec::new();
        self.write_givens(&self.shape().cover(), &mut givens);
        givens
    }

    pub(super) fn write_givens(&self, cover: &Problem, givens: &mut Vec<OptionId>) {
        let size = self.shape().size();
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
    pub(super) fn filled_by(rules: &Rules, options: &[OptionId]) -> Self {
        let size = rules.shape().size() as u32;
        let mut digits = vec![0; size.pow(2) as usize];
        // Multiplying by this divides a placement's number by the size, and is quicker.
        let reciprocal = u64::from(u32::MAX / size) + 1;
        // The options of cages and of a repair come after the placements, and fill nothing.
        let numbers = options.iter().map(|option| option.index() as u32);
        for option in numbers.filter(|&option| option < size.pow(3)) {
            let cell = ((u64::from(option) * reciprocal) >> u32::BITS) as u32;
            digits[cell as usize] = (option - cell * size + 1) as u8;
        }
        Self { rules: rules.clone(), digits }
    }
}

fn build(rules: &Rules, keeps: impl Fn(usize, u8) -> bool) -> Problem {
    let try_build = || -> Result<_, BuildError> {
        let mut builder = Problem::builder();
        let items = CoverItems::declare(&mut builder, rules);
        for (cell, digit) in placements(rules.shape()).filter(|&(cell, digit)| keeps(cell, digit)) {
            builder.option().items(items.of(cell, digit)).add()?;
        }
        items.cages.add_options(&mut builder)?;
        builder.build()
    };
    try_build().expect("the names differ, no option has an item twice, and the cover is small")
}

/// Every digit in every cell, which goes by its position, in the order of the options.
pub(super) fn placements(shape: Shape) -> impl Iterator<Item = (usize, u8)> {
    let size = shape.size();
    (0..size.pow(3)).map(move |option| (option / size, (option % size + 1) as u8))
}

/// The items of a cover.
pub(super) struct CoverItems<'r> {
    rules: &'r Rules,
    cells: Vec<ItemId>,
    /// House by house, and in each house digit by digit.
    houses: Vec<ItemId>,
    pub cages: Cages,
}

impl<'r> CoverItems<'r> {
    pub(super) fn declare(builder: &mut Builder, rules: &'r Rules) -> Self {
        let size = rules.shape().size();
        let mut table = |major: char, count: usize, minor: char| -> Vec<_> {
            let name = |index| format!("{major}{}{minor}{}", index / size + 1, index % size + 1);
            (0..count * size).map(|index| builder.primary(name(index))).collect()
        };
        let cells = table('r', size, 'c');
        let diagonals = if rules.has_diagonals() { 2 } else { 0 };
        let kinds = [('r', size), ('c', size), ('b', size), ('x', diagonals)];
        let houses = kinds.into_iter().flat_map(|(kind, count)| table(kind, count, 'd')).collect();
        Self { rules, cells, houses, cages: Cages::declare(builder, rules) }
    }

    /// The items that `digit` covers when it stands in `cell`.
    pub(super) fn of(&self, cell: usize, digit: u8) -> impl Iterator<Item = ItemId> {
        let size = self.rules.shape().size();
        let digit = usize::from(digit) - 1;
        let houses = self.rules.houses_of(cell).map(move |house| self.houses[house * size + digit]);
        let cages = self.cages.of(cell * size + digit).iter().copied();
        [self.cells[cell]].into_iter().chain(houses).chain(cages)
    }
}
