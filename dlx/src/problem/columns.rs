//! The matrix by items, and figures about each item's column.

use super::matrix::Matrix;
use crate::adjacency::Adjacency;

/// An item with a very high upper bound is sized as if it took at most this many options, since its
/// sum rarely has that many different values.
const MOST_USES: u32 = 15;

impl Matrix {
    /// The options of each item, rising.
    pub fn columns(&self) -> Adjacency {
        let mut columns = Adjacency::default();
        let uses = self.options().flat_map(|it| self.items_of(it).map(move |item| (item.0, it.0)));
        columns.rebuild(self.item_count(), uses);
        columns
    }

    /// The highest weight of each item, or nothing if the matrix has no weights.
    pub fn heaviest(&self) -> Vec<u32> {
        let mut heaviest = vec![1; if self.weights.is_empty() { 0 } else { self.item_count() }];
        for (&entry, &weight) in self.entries.iter().zip(&self.weights) {
            let known = &mut heaviest[self.resolve(entry).0.index()];
            *known = weight.max(*known);
        }
        heaviest
    }

    /// For each item, about the bits that it takes to say how far it is covered.
    pub fn bits_of_items(&self) -> impl Iterator<Item = u32> {
        let mut colours = vec![0u32; self.item_count()];
        self.tints.iter().for_each(|(item, _)| colours[item.index()] += 1);
        let heaviest = self.heaviest();
        let supplies = self.sums(self.options());
        self.items().map(move |item| {
            let most = heaviest
                .get(item.index())
                .map_or(MOST_USES, |weight| weight.saturating_mul(MOST_USES));
            // If there is room for every option, then all sums that meet the need are alike.
            let (need, room) = self.bounds(item);
            let is_roomy =
                room > 1 && room >= supplies[item.index()] && self.find_tariff(item).is_none();
            let highest = if is_roomy { need } else { room };
            let highest = highest.min(most).max(colours[item.index()].saturating_sub(1));
            u32::BITS - highest.leading_zeros()
        })
    }

    /// How many options each item has.
    pub fn column_lengths(&self) -> Vec<u32> {
        let mut lengths = vec![0; self.item_count()];
        self.entries.iter().for_each(|&entry| lengths[self.resolve(entry).0.index()] += 1);
        lengths
    }
}
