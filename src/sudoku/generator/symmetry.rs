//! The patterns in which givens may stand.

/// Which cells are given together, or else blank together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Each cell goes by itself.
    #[default]
    None,
    /// The pattern looks the same upside down, as in most newspapers.
    HalfTurn,
    /// It looks the same after a quarter turn.
    QuarterTurn,
    /// Its left mirrors its right.
    Mirror,
    /// Its top mirrors its bottom.
    Flip,
    /// It is mirrored in the diagonal from the top left.
    Diagonal,
}

impl Symmetry {
    /// The cells that go with the one at `position`, starting with itself.
    pub(super) fn orbit(self, position: usize, size: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(position), move |&cell| {
            let row = cell / size;
            let column = cell % size;
            let last = size - 1;
            let (row, column) = match self {
                Self::None => (row, column),
                Self::HalfTurn => (last - row, last - column),
                Self::QuarterTurn => (column, last - row),
                Self::Mirror => (row, last - column),
                Self::Flip => (last - row, column),
                Self::Diagonal => (column, row),
            };
            Some(row * size + column).filter(|&next| next != position)
        })
    }
}
