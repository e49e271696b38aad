//! What every search of one problem needs to know about it, worked out once.

use crate::bitset;
use crate::problem::{ItemId, Matrix};
use crate::tuning::Tuning;
use std::sync::Arc;

/// Beyond this many entries, finding a sweep, a tree decomposition or symmetry would take too much
/// time and memory.
const MOST_ANALYSED_ENTRIES: usize = 1_000_000;

#[derive(Clone)]
pub(crate) struct Plan {
    pub matrix: Arc<Matrix>,
    pub tuning: Tuning,
    /// The primary items that an option may cover, in the order that breaks ties in branching.
    pub order: Vec<ItemId>,
    /// Whether that differs from the problem's own order. A problem has at most one other order, so
    /// this flag identifies it in the memo's keys.
    pub is_reordered: bool,
    /// Each such item's place in `order`.
    pub rank: Vec<u32>,
    /// A bitset of the options that have a primary item, and fit the upper bound of each item.
    pub usable: Vec<u64>,
    pub usable_count: usize,
    /// Whether there are multiplicities: some primary item is needed other than exactly once.
    pub bounded: bool,
    /// Whether any item has weights or a soft rule's tariff. Only the links can then hold the
    /// residue.
    pub has_weighted_sums: bool,
    /// Whether any option consists of two items that are each needed exactly once, as in a
    /// matching.
    pub has_pairs: bool,
    /// Entries in an average option.
    pub mean_length: f32,
    /// Primary items in an average option.
    pub mean_primaries: f32,
    /// The most primary items in one option.
    pub most_primaries: usize,
    /// No solution has more options than this.
    pub most_taken: usize,
}

impl Plan {
    pub fn new(matrix: Arc<Matrix>, tuning: Tuning) -> Self {
        let is_open = |&item: &ItemId| matrix.is_primary(item) && matrix.bounds(item).1 > 0;
        let order: Vec<_> = matrix.items().filter(is_open).collect();
        let has_weighted_sums = !matrix.weights.is_empty() || !matrix.tariffs.is_empty();
        let bounded = has_weighted_sums || order.iter().any(|&item| matrix.bounds(item) != (1, 1));
        let is_plain = !bounded && order.len() == matrix.item_count();
        let mut usable = vec![0; bitset::words_for(matrix.option_count())];
        let mut has_pairs = false;
        let mut most_primaries = 0;
        let mut all_primaries = 0;
        let lengths = || matrix.starts.windows(2).map(|span| span[1] - span[0]);
        // In plain exact cover every option is usable, so the options' lengths are all that is
        // needed.
        let is_plain = is_plain && lengths().min() != Some(0);
        if is_plain {
            bitset::fill_below(&mut usable, matrix.option_count());
            has_pairs = lengths().any(|length| length == 2);
            most_primaries = lengths().max().unwrap_or(0) as usize;
            all_primaries = matrix.entries.len();
        }
        for option in matrix.options().take_while(|_| !is_plain) {
            let items = || matrix.items_of(option);
            let length = matrix.span(option).len();
            let primaries = items().filter(|&it| matrix.is_primary(it)).count();
            most_primaries = most_primaries.max(primaries);
            all_primaries += primaries;
            if primaries > 0
                && matrix.uses_of(option).all(|(item, weight)| matrix.bounds(item).1 >= weight)
            {
                bitset::insert(&mut usable, option.index());
                has_pairs =
                    has_pairs || length == 2 && items().all(|item| matrix.bounds(item) == (1, 1));
            }
        }
        let mean = |total: usize| total as f32 / matrix.option_count().max(1) as f32;
        let room: u64 = order.iter().map(|&item| u64::from(matrix.bounds(item).1)).sum();
        Self {
            mean_length: mean(matrix.entries.len()),
            mean_primaries: mean(all_primaries),
            most_taken: room.min(matrix.option_count() as u64) as usize,
            usable_count: bitset::len(&usable),
            rank: ranks(&matrix, &order),
            is_reordered: false,
            matrix,
            tuning,
            order,
            usable,
            bounded,
            has_weighted_sums,
            has_pairs,
            most_primaries,
        }
    }

    /// Whether it is worth analysing the problem's structure.
    pub fn is_small_enough_to_analyse(&self) -> bool {
        self.matrix.entries.len() <= MOST_ANALYSED_ENTRIES
    }

    /// The same plan, with its items in another order.
    pub fn with_order(&self, order: Vec<ItemId>) -> Self {
        Self { rank: ranks(&self.matrix, &order), order, is_reordered: true, ..self.clone() }
    }
}

fn ranks(matrix: &Matrix, order: &[ItemId]) -> Vec<u32> {
    let mut rank = vec![u32::MAX; matrix.item_count()];
    for (place, item) in order.iter().enumerate() {
        rank[item.index()] = place as u32;
    }
    rank
}
