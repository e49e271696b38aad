//! The flags that settle what an input leaves open.

use super::symbols::Symbols;
use crate::sudoku::Shape;

/// The sizes that are recognised without a flag.
const SIZES: [usize; 7] = [9, 4, 6, 8, 12, 16, 25];

/// What the user has said about the input. The first three must agree on the size.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub size: Option<usize>,
    pub boxes: Option<Shape>,
    pub symbols: Option<Symbols>,
    /// The size of the map of regions that every puzzle will be given.
    pub map_size: Option<usize>,
    /// Every puzzle will be given the diagonals.
    pub diagonal: bool,
    /// Every puzzle will be given cages.
    pub cages: bool,
}

impl Hints {
    /// The size according to each hint that was given.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + use<> {
        let symbols = self.symbols.as_ref().map(Symbols::size);
        [self.size, self.boxes.map(Shape::size), symbols].into_iter().flatten()
    }

    /// Whether a grid may have this size without a map: the one that was given, or a usual one.
    pub(super) fn expects(&self, size: usize) -> bool {
        self.size().map_or(SIZES.contains(&size), |given| given == size)
    }

    /// The expected size of a grid that has about so many cells.
    pub(super) fn size_near(&self, cells: usize) -> Option<usize> {
        let is_near = |size: usize| 8 * cells.abs_diff(size * size) <= size * size;
        (4..=Shape::MAX_SIZE).find(|&size| self.expects(size) && is_near(size))
    }

    pub(super) fn check_size(&self, size: usize) -> Result<(), String> {
        let other = self.size().filter(|&given| given != size);
        other
            .map_or(Ok(()), |given| Err(format!("expected size {given}, but this has size {size}")))
    }

    /// The symbols that were given, if they are of this size.
    pub(super) fn symbols_of(&self, size: usize) -> Option<&Symbols> {
        self.symbols.as_ref().filter(|symbols| symbols.size() == size)
    }

    /// The boxes that were given, if they are of this size, or else the usual ones.
    pub(super) fn shape(&self, size: usize) -> Shape {
        let given = self.boxes.filter(|boxes| boxes.size() == size);
        given
            .or_else(|| Shape::any_of_size(size))
            .expect("no reader tries a size beyond the limits")
    }

    pub(super) fn size(&self) -> Option<usize> {
        self.sizes().next()
    }
}
