//! How a search pays for breaking soft rules.
//!
//! A problem's own matrix has only the hard bounds, which is all that a count needs. A search with
//! costs uses the *priced* matrix. That has a [`Tariff`] for each soft rule, and some *fines*:
//! options without items, whose costs are the price of 1, 2, 4, … units.
//!
//! No search branches on a fine. When an item's last option is decided, the kernel takes the fines
//! that add up to its penalty. So a solution still costs the sum of its options, and the memo,
//! independent parts and checkpoints need not know of penalties.

use super::ids::{ItemId, OptionId};
use super::matrix::Matrix;
use super::soft::{Breach, SoftRule, Tariff, bits};
use std::sync::Arc;

impl Matrix {
    pub fn soft_rule(&self, item: ItemId) -> Option<&SoftRule> {
        Some(&self.soft[self.soft.binary_search_by_key(&item, |rule| rule.item).ok()?])
    }

    /// The place of the item's tariff.
    #[inline]
    pub fn find_tariff(&self, item: ItemId) -> Option<usize> {
        self.tariffs.binary_search_by_key(&item, |tariff| tariff.item).ok()
    }

    /// The item's tariff, and the sum that the item has been given if `room` is what it has left.
    #[inline]
    pub fn tariff(&self, item: ItemId, room: u32) -> Option<(&Tariff, u32)> {
        Some((&self.tariffs[self.find_tariff(item)?], self.bounds(item).1 - room))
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

    /// The matrix for a search with costs. Checkpoints name its fines by number, so their order
    /// must never change.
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
            let min = if most[0] > 0 { rule.min } else { least };
            let max = if most[1] > 0 { rule.max } else { highest };
            let first_fine = priced.option_count() as u32;
            for (price, most) in prices.into_iter().zip(most) {
                (0..bits(most)).for_each(|bit| priced.end_option(Some(price << bit)));
            }
            if most != [0, 0] {
                priced.tariffs.push(Tariff { item: rule.item, min, max, prices, most, first_fine });
            }
        }
        Arc::new(priced)
    }
}
