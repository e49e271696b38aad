//! Literals. A variable says that an option is taken, or that an item has some colour.

/// Twice the variable's number, plus 1 if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(pub u32);

impl Literal {
    #[inline(always)]
    pub fn of(variable: u32) -> Self {
        Self(2 * variable)
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
