//! What every search of one problem needs to know about it, worked out once.

use crate::bitset;
use crate::problem::{ItemId, Matrix};
use crate::technique::frontier;
use std::sync::Arc;

pub(crate) struct Plan {
    pub matrix: Arc<Matrix>,
    /// The primary items that an option may cover, in the order that breaks ties in branching.
    pub order: Vec<ItemId>,
    /// Each such item's place in `order`.
    pub rank: Vec<u32>,
    /// The options that have a primary item, and none whose upper bound is 0.
    pub usable: Vec<u64>,
    pub usable_count: usize,
    /// Whether any primary item is needed other than exactly once.
    pub bounded: bool,
    /// Whether any option is two items that are each needed exactly once.
    pub has_pairs: bool,
    /// Entries in an average option.
    pub mean_length: f32,
    #[cfg(test)]
    pub eager: bool,
}

impl Plan {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        let is_open = |&item: &ItemId| matrix.is_primary(item) && matrix.bounds(item).1 > 0;
        let order = frontier::narrowest_order(&matrix, matrix.items().filter(is_open).collect());
        let mut rank = vec![u32::MAX; matrix.item_count()];
        for (place, item) in order.iter().enumerate() {
            rank[item.index()] = place as u32;
        }

        let mut usable = vec![0; bitset::words_for(matrix.option_count())];
        let mut has_pairs = false;
        for option in matrix.options() {
            let mut items = matrix.items_of(option);
            if items.clone().any(|item| matrix.is_primary(item))
                && items.clone().all(|item| matrix.bounds(item).1 > 0)
            {
                bitset::insert(&mut usable, option.index());
                has_pairs = has_pairs
                    || matrix.span(option).len() == 2
                        && items.all(|item| matrix.bounds(item) == (1, 1));
            }
        }

        Self {
            bounded: order.iter().any(|&item| matrix.bounds(item) != (1, 1)),
            mean_length: matrix.entries.len() as f32 / matrix.option_count().max(1) as f32,
            usable_count: bitset::len(&usable),
            matrix,
            order,
            rank,
            usable,
            has_pairs,
            #[cfg(test)]
            eager: false,
        }
    }

    /// Whether to use every technique at every chance, however little it pays. Tests do, since
    /// problems small enough for brute force would otherwise meet few of them.
    #[inline(always)]
    pub fn is_eager(&self) -> bool {
        #[cfg(test)]
        return self.eager;
        #[cfg(not(test))]
        false
    }
}
