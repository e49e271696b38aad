//! The matrix by items.

use super::Matrix;
use crate::adjacency::Adjacency;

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

    /// How many options each item has.
    pub fn column_lengths(&self) -> Vec<u32> {
        let mut lengths = vec![0; self.item_count()];
        self.entries.iter().for_each(|&entry| lengths[self.resolve(entry).0.index()] += 1);
        lengths
    }
}
