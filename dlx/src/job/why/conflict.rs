//! The answer to "why is there no solution?"

use crate::problem::ItemId;

/// Items whose rules cannot all hold, even if those of all other items are lifted; see
/// [`Solver::why`](crate::Solver::why).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub(super) items: Vec<ItemId>,
    pub(super) shortage: Option<Shortage>,
}

impl Conflict {
    /// By rising id. There are none if the assumptions clash by themselves.
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }

    /// A counting argument among these items, if one was found.
    pub fn shortage(&self) -> Option<&Shortage> {
        self.shortage.as_ref()
    }
}

/// Some items need more than the options can give them, within the upper bounds of some others.
///
/// Each unit of an item counts as much as the item's weight, which is most often 1. Options that are
/// assumed taken do not count: the figures are of what is left after them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage {
    /// The items that need too much, by rising id, each with its weight.
    pub needs: Vec<(ItemId, u64)>,
    /// The items that limit the options. There are none if the options are simply too few.
    pub gives: Vec<(ItemId, u64)>,
    /// The least that `needs` must get together.
    pub needed: u64,
    /// The most that they can get, which is less.
    pub given: u64,
}
