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
    /// The size of the last map of regions, which need not be a usual one.
    pub map_size: Option<usize>,
}

impl Hints {
    /// The size according to each hint that was given.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + use<> {
        let symbols = self.symbols.as_ref().map(Symbols::size);
        [self.size, self.boxes.map(Shape::size), symbols].into_iter().flatten()
    }

    /// The sizes that a grid may have: the one that was given, or else the usual ones.
    pub(super) fn candidate_sizes(&self) -> impl Iterator<Item = usize> + use<> {
        let given = self.size();
        let open = SIZES.into_iter().chain(self.map_size.filter(|size| !SIZES.contains(size)));
        given.into_iter().chain(open.filter(move |_| given.is_none()))
    }

    /// The boxes that were given, if they are of this size, or else the usual ones.
    pub(super) fn shape(&self, size: usize) -> Shape {
        let given = self.boxes.filter(|boxes| boxes.size() == size);
        given.or(Shape::any_of_size(size)).expect("no reader tries a size beyond the limits")
    }

    pub(super) fn size(&self) -> Option<usize> {
        self.sizes().next()
    }
}
