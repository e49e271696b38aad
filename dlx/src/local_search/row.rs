//! What a row's sum must keep to, and what it costs.

use crate::problem::{OptionId, Tariff};

/// The hard constraint on a row's sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Constraint {
    /// The sum lies between these.
    Bounds { least: u32, most: u32 },
    /// The row of an item with colours. Its violation is the number of pairs of its chosen options
    /// that disagree. This row counts all pairs, and is followed by a row for each colour.
    Pairs { colours: u32 },
    /// The row of one colour, which subtracts the pairs that agree on it.
    Colour { item_row: u32 },
}

impl Constraint {
    /// The change in the violation if the sum rises by one.
    #[inline(always)]
    pub fn rise(self, sum: u32) -> i64 {
        match self {
            Self::Bounds { least, most } => i64::from(sum >= most) - i64::from(sum < least),
            Self::Pairs { .. } => sum.into(),
            Self::Colour { .. } => -i64::from(sum),
        }
    }

    /// The change in the violation if the sum falls by one.
    #[inline(always)]
    pub fn fall(self, sum: u32) -> i64 {
        sum.checked_sub(1).map_or(0, |below| -self.rise(below))
    }

    /// How far a sum is outside the bounds.
    #[inline(always)]
    pub fn distance(self, sum: u32) -> i64 {
        let Self::Bounds { least, most } = self else { return 0 };
        (least.saturating_sub(sum) + sum.saturating_sub(most)).into()
    }

    /// The row that holds the violation of the whole constraint, given this row's number.
    #[inline(always)]
    pub fn head(self, row: u32) -> u32 {
        if let Self::Colour { item_row } = self { item_row } else { row }
    }
}

/// What a row's sum costs.
pub(super) enum SumCost {
    Fillers(Fillers),
    /// A soft rule's tariff, and what the options that are already taken give its item.
    Tariff(Tariff, u32),
}

impl SumCost {
    #[inline]
    pub fn cost(&self, sum: u32) -> i128 {
        match self {
            Self::Fillers(fillers) => fillers.totals[fillers.taken(sum)],
            Self::Tariff(Tariff { min, max, prices, .. }, fixed) => {
                let short = min.saturating_sub(fixed + sum);
                let over = (fixed + sum).saturating_sub(*max);
                i128::from(prices[0]) * i128::from(short) + i128::from(prices[1]) * i128::from(over)
            }
        }
    }
}

/// Options that no other item constrains, so that they can make up one item's sum whatever else is
/// taken. They act as slack variables, and turn a part of the item's bounds into a cost.
pub(super) struct Fillers {
    /// The item's own bounds, which hold with the fillers counted in.
    pub need: u32,
    pub room: u32,
    /// The cheapest first, each with its cost.
    pub options: Vec<(OptionId, i128)>,
    /// The prefix sums of their costs.
    totals: Vec<i128>,
    /// How many have a negative cost.
    gains: u32,
}

impl Fillers {
    pub fn new(need: u32, room: u32, mut options: Vec<(OptionId, i128)>) -> Self {
        options.sort_unstable_by_key(|&(option, cost)| (cost, option));
        let mut totals = vec![0];
        options.iter().for_each(|(_, cost)| totals.push(totals[totals.len() - 1] + cost));
        let gains = options.partition_point(|(_, cost)| *cost < 0) as u32;
        Self { need, room, options, totals, gains }
    }

    /// How many of them it is cheapest to take, if the other options give `sum`.
    #[inline]
    pub fn taken(&self, sum: u32) -> usize {
        let wanted =
            self.gains.max(self.need.saturating_sub(sum)).min(self.room.saturating_sub(sum));
        self.options.len().min(wanted as usize)
    }
}
