//! What every search of one problem needs to know about it, worked out once.

use crate::bitset;
use crate::problem::{ItemId, Matrix};
use crate::technique::frontier::{self, Sweep};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Plan {
    pub matrix: Arc<Matrix>,
    /// The primary items that an option may cover, in the order that breaks ties in branching.
    pub order: Vec<ItemId>,
    /// Whether a sweep in that order has a narrow frontier; unknown until [`Self::for_counting`].
    pub is_narrow: Option<bool>,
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
    /// The most primary items in one option.
    pub most_primaries: usize,
    #[cfg(test)]
    pub eager: bool,
}

impl Plan {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        let is_open = |&item: &ItemId| matrix.is_primary(item) && matrix.bounds(item).1 > 0;
        let order: Vec<_> = matrix.items().filter(is_open).collect();
        let mut usable = vec![0; bitset::words_for(matrix.option_count())];
        let (mut has_pairs, mut most_primaries) = (false, 0);
        for option in matrix.options() {
            let mut items = matrix.items_of(option);
            let primaries = items.clone().filter(|&item| matrix.is_primary(item)).count();
            most_primaries = most_primaries.max(primaries);
            if primaries > 0 && items.clone().all(|item| matrix.bounds(item).1 > 0) {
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
            rank: ranks(&matrix, &order),
            is_narrow: None,
            matrix,
            order,
            usable,
            has_pairs,
            most_primaries,
            #[cfg(test)]
            eager: false,
        }
    }

    /// The plan with the order that suits the memo. Other searches would not repay finding it.
    pub fn for_counting(&self) -> Self {
        let Sweep { order, is_narrow } = frontier::narrowest(&self.matrix, self.order.clone());
        let is_narrow = is_narrow || self.is_eager() && self.usable_count.is_multiple_of(3);
        Self {
            rank: ranks(&self.matrix, &order),
            order,
            is_narrow: Some(is_narrow),
            ..self.clone()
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

fn ranks(matrix: &Matrix, order: &[ItemId]) -> Vec<u32> {
    let mut rank = vec![u32::MAX; matrix.item_count()];
    for (place, item) in order.iter().enumerate() {
        rank[item.index()] = place as u32;
    }
    rank
}
