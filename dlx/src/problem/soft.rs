//! Soft rules: bounds that a solution may break at a price. `fines.rs` says how a search pays it.

use super::ids::{ItemId, OptionId};
use super::kind::ItemKind;

/// What each unit beyond an item's bounds costs; see [`Builder::soften`](crate::Builder::soften).
/// A side without a price is hard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Penalties<P = u64> {
    /// The price of each unit below the lower bound.
    pub below: Option<P>,
    /// The price of each unit above the upper bound.
    pub above: Option<P>,
}

/// A soft rule that a solution breaks; see [`Solution::breaches`](crate::Solution::breaches).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breach {
    /// The item whose bounds are broken.
    pub item: ItemId,
    /// What the solution gives it.
    pub sum: u32,
    /// How far that is outside its bounds.
    pub units: u32,
    /// Whether it is below them, and not above.
    pub is_below: bool,
}

/// An item's bounds as they were declared, with the prices of breaking them.
#[derive(Clone, Copy)]
pub(crate) struct SoftRule {
    pub item: ItemId,
    pub min: u32,
    pub max: u32,
    pub penalties: Penalties,
}

impl SoftRule {
    /// The item's kind with only its hard bounds.
    pub fn hard_kind(&self) -> ItemKind {
        let Penalties { below, above } = self.penalties;
        ItemKind::Primary {
            min: below.map_or(self.min, |_| 0),
            max: above.map_or(self.max, |_| u32::MAX),
        }
    }

    /// The most units below the bounds and above them, if the item's options give `supply` in all.
    pub fn most_units(&self, supply: u32) -> [u32; 2] {
        [self.min, supply.saturating_sub(self.max)]
    }

    /// The price of a unit below the bounds and of one above them. It is 0 on a hard side.
    pub fn prices(&self) -> [u64; 2] {
        [self.penalties.below, self.penalties.above].map(Option::unwrap_or_default)
    }
}

/// A soft rule as a search sees it.
#[derive(Clone, Copy)]
pub(crate) struct Tariff {
    pub item: ItemId,
    /// The sums from `min` to `max` are free. A side without a price has its hard bound here.
    pub min: u32,
    pub max: u32,
    /// The price of a unit below `min`, and of one above `max`.
    pub prices: [u64; 2],
    /// The most units that can be paid for on each side.
    pub most: [u32; 2],
    /// The first of its fines. Those for a shortfall come before those for an excess.
    pub(super) first_fine: u32,
}

/// The bits that a number takes, which is how many fines it takes to pay for so many units.
pub(super) fn bits(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

impl Tariff {
    /// The fines that add up to the penalty for this sum. Breaking a hard bound incurs none.
    pub fn fines(&self, sum: u32) -> impl Iterator<Item = OptionId> + use<> {
        let is_short = sum < self.min;
        let first = if is_short { self.first_fine } else { self.first_fine + bits(self.most[0]) };
        let units = match is_short {
            true => (self.min - sum).min(self.most[0]),
            false => sum.saturating_sub(self.max).min(self.most[1]),
        };
        (0..bits(units))
            .filter(move |bit| units >> bit & 1 == 1)
            .map(move |bit| OptionId(first + bit))
    }
}
