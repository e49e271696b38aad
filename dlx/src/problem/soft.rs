//! Soft rules, and the matrix in which a search pays for breaking them.
//!
//! A problem's own matrix has only the bounds that cannot be broken, which is all that a count needs.
//! A search with costs gets a [`Tariff`] for each rule, and some *fines*: options without items, whose
//! costs are the price of 1, 2, 4, … units. No search branches on a fine. When an item's last option is
//! decided, the kernel takes the fines that add up to its penalty. So a solution still costs the sum of
//! its options, and the memo, parts and checkpoints need not know of penalties.

use super::{ItemId, ItemKind, Matrix, OptionId};
use std::sync::Arc;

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

    /// The price of each of those units. A hard side has none to pay.
    pub fn prices(&self) -> [u64; 2] {
        [self.penalties.below, self.penalties.above].map(Option::unwrap_or_default)
    }
}

/// A soft rule as a search sees it.
#[derive(Clone, Copy)]
pub(crate) struct Tariff {
    pub item: ItemId,
    /// Each unit below and above these has its price. A side that costs nothing has its hard bound here.
    pub min: u32,
    pub max: u32,
    pub prices: [u64; 2],
    /// The most units that can be paid for on each side.
    pub most: [u32; 2],
    first_fine: u32,
}

fn bits(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

impl Tariff {
    /// The fines that add up to the penalty for this sum. One that breaks a hard bound has none.
    pub fn fines(&self, sum: u32) -> impl Iterator<Item = OptionId> + use<> {
        let (first, units) = match sum < self.min {
            true => (self.first_fine, (self.min - sum).min(self.most[0])),
            false => (
                self.first_fine + bits(self.most[0]),
                sum.saturating_sub(self.max).min(self.most[1]),
            ),
        };
        (0..bits(units))
            .filter(move |bit| units >> bit & 1 == 1)
            .map(move |bit| OptionId(first + bit))
    }
}

impl Matrix {
    pub fn soft_rule(&self, item: ItemId) -> Option<&SoftRule> {
        Some(&self.soft[self.soft.binary_search_by_key(&item, |rule| rule.item).ok()?])
    }

    /// The place of the item's tariff.
    #[inline]
    pub fn find_tariff(&self, item: ItemId) -> Option<usize> {
        self.tariffs.binary_search_by_key(&item, |tariff| tariff.item).ok()
    }

    /// The tariff of an item that has so much room left, and the sum that it has had.
    #[inline]
    pub fn tariff(&self, item: ItemId, room: u32) -> Option<(&Tariff, u32)> {
        Some((&self.tariffs[self.find_tariff(item)?], self.bounds(item).1 - room))
    }

    #[inline]
    pub fn is_fine(&self, option: OptionId) -> bool {
        self.tariffs.first().is_some_and(|first| option.0 >= first.first_fine)
    }

    /// What the options give each item.
    pub fn sums(&self, options: impl Iterator<Item = OptionId>) -> Vec<u32> {
        let mut sums = vec![0u32; self.item_count()];
        options
            .flat_map(|it| self.uses_of(it))
            .for_each(|(item, weight)| sums[item.index()] += weight);
        sums
    }

    pub fn breaches(&self, options: &[OptionId]) -> Vec<Breach> {
        let sums =
            if self.soft.is_empty() { Vec::new() } else { self.sums(options.iter().copied()) };
        let breach = |&SoftRule { item, min, max, .. }: &SoftRule| {
            let sum = sums[item.index()];
            let units = sum.abs_diff(sum.clamp(min, max));
            (units > 0).then_some(Breach { item, sum, units, is_below: sum < min })
        };
        self.soft.iter().filter_map(breach).collect()
    }

    /// What a solution's breaches cost.
    pub fn penalty(&self, options: &[OptionId]) -> u64 {
        let cost = |breach: Breach| {
            let prices = self.soft_rule(breach.item).expect("it is broken").prices();
            prices[usize::from(!breach.is_below)] * u64::from(breach.units)
        };
        self.breaches(options).into_iter().map(cost).sum()
    }

    /// A solution with just the fines that are due.
    pub fn with_fines(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut all: Vec<_> = options.iter().copied().filter(|&it| !self.is_fine(it)).collect();
        if !self.tariffs.is_empty() {
            let sums = self.sums(all.iter().copied());
            all.extend(
                self.tariffs.iter().flat_map(|tariff| tariff.fines(sums[tariff.item.index()])),
            );
        }
        all
    }

    /// The matrix for a search with costs. Checkpoints hold its fines, so their order must never change.
    pub fn priced(self: &Arc<Self>) -> Arc<Self> {
        if self.soft.is_empty() {
            return Arc::clone(self);
        }
        let mut priced = Self { soft: Vec::new(), ..Self::clone(self) };
        let supplies = self.sums(self.options());
        for rule in &self.soft {
            let prices = rule.prices();
            let units = rule.most_units(supplies[rule.item.index()]);
            let most = [0, 1].map(|side| if prices[side] > 0 { units[side] } else { 0 });
            let (least, highest) = self.bounds(rule.item);
            let (min, max) = (
                if most[0] > 0 { rule.min } else { least },
                if most[1] > 0 { rule.max } else { highest },
            );
            let first_fine = priced.option_count() as u32;
            for (price, most) in prices.into_iter().zip(most) {
                (0..bits(most)).for_each(|bit| priced.end_option(Some(price << bit)));
            }
            priced.tariffs.extend((most != [0, 0]).then_some(Tariff {
                item: rule.item,
                min,
                max,
                prices,
                most,
                first_fine,
            }));
        }
        Arc::new(priced)
    }
}
