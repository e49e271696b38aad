//! The answer to "why is there no solution?"

use crate::problem::ItemId;

/// Items whose rules cannot all hold, even if those of all other items are lifted; see
/// [`Solver::why`](crate::Solver::why).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub(super) items: Vec<ItemId>,
    pub(super) argument: Option<Argument>,
}

/// A proof that a person can check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    Shortage(Shortage),
    Parity(Parity),
}

impl Argument {
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        let terms: [&[_]; 2] = match self {
            Self::Shortage(shortage) => [&shortage.needs, &shortage.gives],
            Self::Parity(parity) => [&parity.points, &[]],
        };
        terms.into_iter().flatten().map(|term| term.0)
    }
}

impl Conflict {
    /// By rising id. There are none if the assumptions clash by themselves.
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }

    /// A counting argument among these items, if one was found.
    pub fn shortage(&self) -> Option<&Shortage> {
        if let Some(Argument::Shortage(shortage)) = &self.argument { Some(shortage) } else { None }
    }

    /// An argument by parity among these items, if one was found and no counting argument was.
    pub fn parity(&self) -> Option<&Parity> {
        if let Some(Argument::Parity(parity)) = &self.argument { Some(parity) } else { None }
    }
}

/// Some items need more than the options can give them, within the upper bounds of some others.
///
/// Each unit of an item counts as much as the item's multiplier, which is most often 1. Options
/// that are assumed taken do not count: the figures are of what is left after them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage {
    /// The items that need too much, by rising id, each with its multiplier.
    pub needs: Vec<(ItemId, u64)>,
    /// The items that limit the options. There are none if the options are simply too few.
    pub gives: Vec<(ItemId, u64)>,
    /// The least that `needs` must get together.
    pub needed: u64,
    /// The most that they can get, which is less.
    pub given: u64,
}

/// Some items are given points, such that every option scores a multiple of some number, but the
/// total that the items need is not a multiple of it.
///
/// Options that are assumed taken do not count: the figures are of what is left after them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parity {
    /// That number, which is 2 or 3.
    pub modulus: u64,
    /// The items by rising id, each with the points for one of its units. Modulo 2 they all have 1.
    pub points: Vec<(ItemId, u64)>,
    /// The points that they need together.
    pub needed: u64,
}
