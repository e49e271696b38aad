//! What a solution must satisfy, beside keeping the givens.

use super::{Cell, Shape};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The rules of a puzzle: those of plain Sudoku, and any mix of diagonals, jigsaw regions, killer
/// cages and pencilmarks. It is cheap to clone. A [`Grid`](super::Grid) carries its rules.
///
/// ```
/// use dlx_puzzles::sudoku::{Cell, Grid, Rules, Shape, Solver};
///
/// let shape = Shape::of_size(4).unwrap();
/// let [corner, beside] = [0, 1].map(|column| Cell { row: 0, column });
/// let rules = Rules::new(shape)
///     .with_diagonals()
///     .with_cage(7, &[corner, beside])?
///     .with_candidates(corner, &[1, 3])?;
/// let puzzle = Grid::with_rules(rules, [0; 16])?;
/// assert_eq!(Solver::new(shape).count(&puzzle)?, 4_u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    shape: Shape,
    /// None for plain Sudoku, so that its grids cost nothing more.
    variant: Option<Arc<ExtraRules>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct ExtraRules {
    diagonals: bool,
    /// The region of each cell, numbered in the order in which they start. Empty for boxes.
    regions: Vec<u8>,
    cages: Vec<Cage>,
    /// For each cell, bit d is set if digit d is ruled out. Empty without pencilmarks.
    excluded: Vec<u32>,
}

/// Cells whose digits differ, and add up to a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cage {
    pub sum: u32,
    /// By rising position in the grid.
    pub cells: Vec<usize>,
}

/// Why a rule cannot be added to [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The map has not one label for each cell.
    #[error("the map of regions has {found} cells, not {expected}")]
    MapSize {
        /// The cells of the grid.
        expected: usize,
        /// The labels that were given.
        found: usize,
    },
    /// A region has not as many cells as a row.
    #[error("region {label} has {found} {}, not {expected}", cells(*.found))]
    RegionSize {
        /// The region, as the map calls it.
        label: String,
        /// The size of the grid.
        expected: usize,
        /// The cells of the region.
        found: usize,
    },
    /// The grid has no such cell.
    #[error("the grid has no {0}")]
    Outside(Cell),
    /// This cell would be in two cages, or twice in one.
    #[error("{0} is in a cage already")]
    CagedTwice(Cell),
    /// A cage has no cells, or more than there are digits.
    #[error("a cage has 1 to {most} cells, not {found}")]
    CageSize {
        /// The size of the grid.
        most: usize,
        /// The cells of the cage.
        found: usize,
    },
    /// No different digits add up to a cage's sum.
    #[error(
        "a cage of {size} {} adds up to between {} and {}, not {sum}",
        cells(*.size), .possible.start(), .possible.end()
    )]
    CageSum {
        /// The cells of the cage.
        size: usize,
        /// The sums that such a cage can have.
        possible: RangeInclusive<u32>,
        /// The sum that was given.
        sum: u32,
    },
    /// A candidate is 0, or above the grid's size.
    #[error("the candidate {0} is no digit of the grid")]
    NoDigit(u8),
}

fn cells(count: usize) -> &'static str {
    if count == 1 { "cell" } else { "cells" }
}

/// The sums of `count` different digits. Every sum from the least to the greatest can be made.
pub(super) fn sums_of(count: u32, digits: RangeInclusive<u32>) -> RangeInclusive<u32> {
    let steps = count * count.saturating_sub(1) / 2;
    count * digits.start() + steps..=(count * digits.end()).saturating_sub(steps)
}

impl Rules {
    /// Plain Sudoku: each row, column and box holds each digit once.
    #[inline]
    pub fn new(shape: Shape) -> Self {
        Self { shape, variant: None }
    }

    /// Each of the two long diagonals holds each digit once too.
    #[must_use]
    pub fn with_diagonals(mut self) -> Self {
        self.edit().diagonals = true;
        self
    }

    /// Regions take the place of the boxes. `map` has a label for each cell, row by row, and the
    /// cells of one label are a region. They need not hang together.
    ///
    /// # Errors
    /// If the map or a region has the wrong number of cells.
    pub fn with_regions(mut self, map: &[impl PartialEq + Display]) -> Result<Self, RuleError> {
        let size = self.shape.size();
        if map.len() != size * size {
            return Err(RuleError::MapSize { expected: size * size, found: map.len() });
        }
        let mut labels = Vec::new();
        for label in map {
            let found = map.iter().filter(|&other| other == label).count();
            if found != size {
                let label = label.to_string();
                return Err(RuleError::RegionSize { label, expected: size, found });
            } else if !labels.contains(&label) {
                labels.push(label);
            }
        }
        let region = |label| labels.iter().take_while(|&&other| other != label).count() as u8;
        self.edit().regions = map.iter().map(region).collect();
        Ok(self)
    }

    /// The digits in `cells` differ, and add up to `sum`. Cages need not fill the grid.
    ///
    /// # Errors
    /// If a cell is outside the grid or in a cage already, or if no digits make the sum.
    pub fn with_cage(mut self, sum: u32, cells: &[Cell]) -> Result<Self, RuleError> {
        let most = self.shape.size();
        if !(1..=most).contains(&cells.len()) {
            return Err(RuleError::CageSize { most, found: cells.len() });
        }
        let mut cage = Cage { sum, cells: Vec::new() };
        for &cell in cells {
            let position = self.position(cell)?;
            if self.cages().iter().chain([&cage]).any(|cage| cage.cells.contains(&position)) {
                return Err(RuleError::CagedTwice(cell));
            }
            cage.cells.push(position);
        }
        let possible = sums_of(cells.len() as u32, 1..=most as u32);
        if !possible.contains(&sum) {
            return Err(RuleError::CageSum { size: cells.len(), possible, sum });
        }
        cage.cells.sort_unstable();
        self.edit().cages.push(cage);
        Ok(self)
    }

    /// A pencilmark: `cell` holds one of `digits`.
    ///
    /// # Errors
    /// If the grid has no such cell, or no such digit.
    pub fn with_candidates(mut self, cell: Cell, digits: &[u8]) -> Result<Self, RuleError> {
        let size = self.shape.size();
        let position = self.position(cell)?;
        let mut others = (2 << size) - 2;
        for &digit in digits {
            if !(1..=size).contains(&digit.into()) {
                return Err(RuleError::NoDigit(digit));
            }
            others &= !(1 << digit);
        }
        let excluded = &mut self.edit().excluded;
        excluded.resize(size * size, 0);
        excluded[position] |= others;
        Ok(self)
    }

    /// The shape of the grid.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    fn edit(&mut self) -> &mut ExtraRules {
        Arc::make_mut(self.variant.get_or_insert_default())
    }

    fn position(&self, cell: Cell) -> Result<usize, RuleError> {
        let size = self.shape.size();
        let is_inside = cell.row < size && cell.column < size;
        is_inside.then(|| cell.row * size + cell.column).ok_or(RuleError::Outside(cell))
    }

    /// The sum and the cells of each cage.
    pub fn cage_sums(&self) -> impl Iterator<Item = (u32, Vec<Cell>)> {
        let size = self.shape().size();
        let cell = move |position: &usize| Cell { row: position / size, column: position % size };
        self.cages().iter().map(move |cage| (cage.sum, cage.cells.iter().map(cell).collect()))
    }

    /// The digits that pencilmarks allow in a cell. `None` if no cell has any, or it is off the grid.
    pub fn candidates(&self, cell: Cell) -> Option<Vec<u8>> {
        let size = self.shape().size();
        let allows = |&digit: &u8| self.allows(cell.row * size + cell.column, digit);
        let is_marked = self.has_pencilmarks() && cell.row.max(cell.column) < size;
        is_marked.then(|| (1..=size as u8).filter(allows).collect())
    }

    /// Whether each of the two long diagonals holds each digit once.
    pub fn has_diagonals(&self) -> bool {
        self.variant.as_ref().is_some_and(|variant| variant.diagonals)
    }

    /// The number of each cell's region, row by row, if regions take the place of boxes.
    pub fn regions(&self) -> Option<&[u8]> {
        self.variant.as_ref().map(|variant| &variant.regions[..]).filter(|map| !map.is_empty())
    }

    /// The region or the box that holds `cell`.
    pub(crate) fn region_of(&self, cell: Cell) -> usize {
        match self.regions() {
            Some(map) => map[cell.row * self.shape.size() + cell.column].into(),
            None => self.shape.box_of(cell),
        }
    }

    pub(crate) fn cages(&self) -> &[Cage] {
        self.variant.as_ref().map_or(&[], |variant| &variant.cages)
    }

    #[inline]
    pub(crate) fn has_pencilmarks(&self) -> bool {
        self.variant.as_ref().is_some_and(|variant| !variant.excluded.is_empty())
    }

    /// Whether the pencilmarks, if any, let the cell at `position` hold `digit`.
    pub(crate) fn allows(&self, position: usize, digit: u8) -> bool {
        let excluded = self.variant.as_ref().and_then(|variant| variant.excluded.get(position));
        excluded.is_none_or(|excluded| excluded & 1 << digit == 0)
    }

    /// Whether the two differ in their pencilmarks at most, which are no part of a cover.
    pub(super) fn shares_cover_with(&self, other: &Self) -> bool {
        (self.shape, self.has_diagonals(), self.regions(), self.cages())
            == (other.shape, other.has_diagonals(), other.regions(), other.cages())
    }

    /// Whether `cell` is on the falling diagonal and on the rising one, where those count.
    pub(super) fn diagonals_of(&self, Cell { row, column }: Cell) -> [bool; 2] {
        [row == column, row + column + 1 == self.shape.size()].map(|is| is && self.has_diagonals())
    }

    /// The sets of cells that hold each digit once: the rows, the columns, the regions or boxes,
    /// and any diagonals, in that order. Each has its cells by rising position.
    pub(super) fn houses(&self) -> Vec<Vec<usize>> {
        let size = self.shape.size();
        let mut houses = vec![Vec::new(); 3 * size + 2 * usize::from(self.has_diagonals())];
        for position in 0..size * size {
            self.houses_of(position).for_each(|house| houses[house].push(position));
        }
        houses
    }

    /// Which of the [`houses`](Self::houses) hold the cell at `position`.
    pub(super) fn houses_of(&self, position: usize) -> impl Iterator<Item = usize> + use<> {
        let size = self.shape.size();
        let cell = self.shape.cell(position);
        let diagonals = (3 * size..).zip(self.diagonals_of(cell));
        [cell.row, size + cell.column, 2 * size + self.region_of(cell)]
            .into_iter()
            .chain(diagonals.filter_map(|(house, holds)| holds.then_some(house)))
    }
}
