//! The settings that decide what an input leaves open.

use super::symbols::Symbols;
use crate::format::text::Encoding;
use crate::sudoku::Shape;

/// The sizes that are recognised without a setting.
const SIZES: [usize; 7] = [9, 4, 6, 8, 12, 16, 25];

/// How to read Sudoku files. The size, the boxes and the symbols must agree.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) size: Option<usize>,
    pub(super) boxes: Option<Shape>,
    pub(super) symbols: Option<Symbols>,
    /// The size of the map of regions that every puzzle will be given.
    pub(super) map_size: Option<usize>,
    /// Every puzzle will be given the diagonals.
    pub(super) diagonal: bool,
    /// Every puzzle will be given cages.
    pub(super) cages: bool,
    pub(super) encoding: Encoding,
}

impl Reader {
    /// Takes the size, the boxes and the symbols from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of rows.
    #[must_use]
    pub fn size(mut self, size: usize) -> Self {
        self.size = Some(size);
        self
    }

    /// The shape of the boxes.
    #[must_use]
    pub fn boxes(mut self, boxes: Shape) -> Self {
        self.boxes = Some(boxes);
        self
    }

    /// How the digits are written.
    #[must_use]
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        self.symbols = Some(symbols);
        self
    }

    /// Says whether the caller will give every puzzle the diagonals, so that a title may name them.
    #[must_use]
    pub fn expect_diagonals(mut self, are_expected: bool) -> Self {
        self.diagonal = are_expected;
        self
    }

    /// Says whether the caller will give every puzzle cages, so that a title may call it a killer.
    #[must_use]
    pub fn expect_cages(mut self, are_expected: bool) -> Self {
        self.cages = are_expected;
        self
    }

    /// Says that the caller will give every puzzle regions of this size, so that a title may name them.
    #[must_use]
    pub fn expect_regions(mut self, size: usize) -> Self {
        self.map_size = Some(size);
        self.size.get_or_insert(size);
        self
    }

    /// The encoding of a file that has no byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The number of rows that each given setting implies: the size, the boxes and the symbols.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + use<> {
        let symbols = self.symbols.as_ref().map(Symbols::size);
        [self.size, self.boxes.map(Shape::size), symbols].into_iter().flatten()
    }

    /// Whether a grid may have this size without a map: the one that was given, or a usual one.
    pub(super) fn expects(&self, size: usize) -> bool {
        self.given_size().map_or(SIZES.contains(&size), |given| given == size)
    }

    /// The expected size of a grid that has about so many cells.
    pub(super) fn size_near(&self, cells: usize) -> Option<usize> {
        let is_near = |size: usize| 8 * cells.abs_diff(size * size) <= size * size;
        (4..=Shape::MAX_SIZE).find(|&size| self.expects(size) && is_near(size))
    }

    pub(super) fn check_size(&self, size: usize) -> Result<(), String> {
        let other = self.given_size().filter(|&given| given != size);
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

    pub(super) fn given_size(&self) -> Option<usize> {
        self.sizes().next()
    }
}
