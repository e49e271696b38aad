//! A rule, as a function of one sum.

use crate::problem::{OptionId, Tariff};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// The sum lies between these.
    Bounds {
        least: u32,
        most: u32,
    },
    /// An item with colours is broken once for each pair of its options that disagree. Its own row
    /// counts all pairs, and the rows of its colours, which follow it, take off those that agree.
    Pairs {
        colours: u32,
    },
    Colour {
        item_row: u32,
    },
}

impl Rule {
    /// How much more it is broken if its sum rises by one.
    #[inline(always)]
    pub fn rise(self, sum: u32) -> i64 {
        match self {
            Self::Bounds { least, most } => i64::from(sum >= most) - i64::from(sum < least),
            Self::Pairs { .. } => sum.into(),
            Self::Colour { .. } => -i64::from(sum),
        }
    }

    /// The same if it falls by one.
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

    /// The row that stands for the whole rule, given this row's number.
    #[inline(always)]
    pub fn head(self, row: u32) -> u32 {
        if let Self::Colour { item_row } = self { item_row } else { row }
    }
}

/// What a row's sum costs.
pub(super) enum Price {
    Fillers(Fillers),
    /// With the sum of the options that every solution has.
    Tariff(Tariff, u32),
}

impl Price {
    #[inline]
    pub fn cost(&self, sum: u32) -> i128 {
        match self {
            Self::Fillers(fillers) => fillers.totals[fillers.taken(sum)],
            Self::Tariff(Tariff { min, max, prices, .. }, fixed) => {
                i128::from(prices[0]) * i128::from(min.saturating_sub(fixed + sum))
                    + i128::from(prices[1]) * i128::from((fixed + sum).saturating_sub(*max))
            }
        }
    }
}

/// The options that have no other item, and so can make up one item's sum whatever else is taken.
/// They turn a part of its bounds into a price.
pub(super) struct Fillers {
    /// The item's own bounds, which hold with the fillers counted in.
    pub need: u32,
    pub room: u32,
    /// The cheapest first, each with its cost.
    pub options: Vec<(OptionId, i128)>,
    /// What the first so many cost together, and how many cost less than nothing.
    totals: Vec<i128>,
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

    /// How many of them are best taken beside this sum of other options.
    #[inline]
    pub fn taken(&self, sum: u32) -> usize {
        let wanted =
            self.gains.max(self.need.saturating_sub(sum)).min(self.room.saturating_sub(sum));
        self.options.len().min(wanted as usize)
    }
}
